"""Every reader returns what was written, and meets any damage with a result or a message.

FUZZ_EXAMPLES=20000 turns these into a long fuzzing run with a new seed.
"""

import io
import json
import struct
import zipfile
import zlib
from functools import cache, partial

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image
from support import stages
from support.project import Project, image

from pipeline.engine.steps import Job
from pipeline.export.gltf import collision, writer
from pipeline.export.gltf.document import Document
from pipeline.findings import BuildError
from pipeline.games.ballance import rules, tables
from pipeline.games.ballance.formats import objects
from pipeline.games.ballance.sample import game as ballance
from pipeline.games.ballance.sample.models import models as ballance_models
from pipeline.games.ballance.sample.tables import table_files
from pipeline.games.ballance.sample.writer import Nmo
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.known import GAMES
from pipeline.games.meteor import levels, waypoints
from pipeline.games.meteor.formats import amb, bnc, des, ef, fmc, gmb, gmc, ifl, pos, res, skc, wp
from pipeline.games.meteor.formats.mesh import FACE, VERTEX, MeshFile, MeshObject, Shader
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import effects, fighter, island, props, scripts, writers
from pipeline.games.meteor.sample.studio import GLOW, Paint
from pipeline.games.meteor.start import script
from pipeline.games.meteor.start.items import Item, weather
from pipeline.io import images, text
from pipeline.io.files import Files
from pipeline.io.sources import Reader, Source
from pipeline.scene.arrays import dumps
from pipeline.scene.asset import loads
from pipeline.scene.compose import Assets, compose
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.textures import Surface
from pipeline.settings import loading

OPTIONS = ReadOptions(0.05, "gb18030")
NAME = st.from_regex(r"[A-Za-z木箱石墙]{2}[A-Za-z0-9_木箱 ]{0,6}[a-z0-9]", fullmatch=True)
NUMBER = st.integers(-(10**6), 10**6).map(lambda n: n / 8)


def as_text(data):
    return data.decode("gb18030").replace("\r", "")


@st.composite
def mesh_files(draw):
    found = []
    for name in draw(st.lists(NAME, max_size=3)):
        vertices, faces = np.zeros(draw(st.integers(0, 4)), VERTEX), np.zeros(draw(st.integers(0, 3)), FACE)
        vertices["position"] = draw(arrays(float, (len(vertices), 3), elements=NUMBER))
        vertices["colour"] = draw(arrays(np.uint8, (len(vertices), 4)))
        faces["vertices"] = draw(arrays(int, (len(faces), 3), elements=st.integers(0, 9)))
        found.append(MeshObject(name, vertices, faces))
    shaders = st.builds(Shader, st.integers(-1, 2), st.just("normal"), st.booleans(), st.just("enable s 1"))
    return MeshFile(draw(st.lists(NAME.map("{}.jpg".format), max_size=3)), draw(st.lists(shaders, max_size=3)), found)


@given(mesh_files())
def test_gmb_and_gmc_return_what_was_written(meshes):
    def plain(file):
        return file.textures, file.shaders, [(m.name, m.vertices.tobytes(), m.faces.tobytes()) for m in file.objects]

    assert plain(gmb.read(gmb.write(meshes), "f", "gb18030")) == plain(meshes)
    assert plain(gmc.read(as_text(writers.write_gmc(meshes)), "f")) == plain(meshes)


@given(
    st.lists(
        st.tuples(NAME, st.lists(NUMBER, min_size=3, max_size=3), st.dictionaries(NAME.map(str.lower), NAME)),
        max_size=4,
    )
)
def test_a_des_returns_what_was_written(rows):
    entries = [des.Entry(name, None, position, custom=keys) for name, position, keys in rows]
    found = des.read(as_text(des.write(entries[:1], entries[1:])), "f").entries
    assert [(entry.name, entry.position, entry.custom) for entry in found] == rows


@given(
    arrays(float, st.tuples(st.integers(1, 3), st.integers(1, 3), st.just(7)), elements=NUMBER),
    st.lists(st.tuples(*[st.integers(0, 99)] * 2)),
)
def test_fmc_and_pos_return_what_was_written(poses, clips):
    assert (fmc.read(as_text(writers.write_fmc(poses)), "f").poses == poses).all()
    assert [(span.start, span.end) for span in pos.read(as_text(writers.write_pos(*clips)), "f", [])] == clips


@given(
    st.lists(st.tuples(NAME.map("{}.jpg".format), st.integers(1, 3)), min_size=1),
    st.lists(st.lists(NUMBER, min_size=3, max_size=3)),
)
def test_ifl_and_wp_return_what_was_written(frames, places):
    listed = "; made by Max\n" + "\n".join(f"{name} {count}" for name, count in frames)
    assert ifl.read(listed, "f") == [name.lower() for name, count in frames for _ in range(count)]
    points = [wp.Point(place, 4) for place in places]
    assert wp.read(as_text(wp.write(points)), "f") == points


@given(
    st.lists(
        st.builds(
            res.Resource,
            st.sampled_from([2, 5]),
            st.integers(0, 99),
            NAME,
            st.just("m"),
            st.dictionaries(*[st.integers(0, 99)] * 2),
        )
    )
)
def test_res_returns_what_was_written(resources):
    assert res.read(res.write(resources), "f", "gb18030") == resources


@given(st.lists(arrays(float, (4, 3), elements=NUMBER), max_size=4), st.booleans())
def test_an_nmo_returns_what_was_written(matrices, compressed):
    nmo = Nmo()
    nmo.group("Group", [nmo.entity("Thing", matrix) for matrix in matrices])
    found = objects.read(nmo.save(compressed), "f", "gb18030").members("Group")
    assert [entity.matrix.tolist() for entity in found] == [matrix.tolist() for matrix in matrices]


@given(
    st.lists(
        st.tuples(
            st.sampled_from(list(ef.SIZES)), st.text("光環ab", max_size=5), st.lists(NUMBER, min_size=6, max_size=6)
        ),
        max_size=4,
    )
)
def test_an_effect_returns_what_was_written(rows):
    elements = [
        ef.Element(kind, name, effects.keys(values), at=name[:1], size=dict(zip(ef.SIZES[kind], values, strict=False)))
        for kind, name, values in rows
    ]
    elements.append(ef.Element("PARTICLE", "p", effects.keys([0]), particles=effects.sparks("光")))
    elements.append(ef.Element("AUDIO", "a", effects.keys([0]), file="a.wav", loops=True))

    def plain(own):
        return [vars(element) | {"keys": element.keys.tobytes()} for element in own]

    assert plain(ef.read(writers.write_ef(elements), "f", None)) == plain(elements)


@given(st.lists(st.tuples(NAME, st.lists(NUMBER, min_size=3, max_size=3)), min_size=2, max_size=5), st.integers(1, 3))
def test_a_fighter_s_files_return_what_was_written(rows, frames):
    joints = [bnc.Joint(name, 0, "b0", place) for name, place in rows]
    skeleton = bnc.read(as_text(writers.write_bnc(bnc.Skeleton(joints[:-1], joints[-1:]))), "f")
    assert [(joint.name, joint.position) for joint in skeleton.joints] == rows
    vertices = [[*place, 0.5, 0.25] for _, place in rows]
    skin = skc.Skin(
        "s", [skc.Material(f"{rows[0][0]}.tga", True, True)], vertices, [{0: 1}] * len(rows), [(0, 0, 1, 1)]
    )
    assert skc.read(as_text(writers.write_skc(skin)), "f", 1) == skin
    written = fighter.at_rest(skeleton, frames)
    assert (amb.read(writers.write_amb(written), "f").frames == written.frames).all()


def convert(game, kind, parts, name="f", **arguments):
    """Through to glTF, so that what a reader lets pass cannot break a writer either."""
    files = AssetFiles(kind, name, {part: Source("raw", part) for part in parts}, arguments)
    asset = loads(dumps(GAMES[game].read_asset(files, lambda source: parts[source.path], OPTIONS)))
    asset.surfaces = {key: Surface(material, None) for key, material in asset.summary().surfaces}
    drawn, solid = Document("f.gltf"), Document("c.gltf")
    writer.write_asset(drawn, compose(Assets(asset)))
    collision.write(solid, compose(Assets(asset)), OPTIONS.scale)
    for document in (drawn, solid):
        numbers = document.lists["accessors"] + [node | {"extras": 0, "name": 0} for node in document.lists["nodes"]]
        json.dumps(msgspec.to_builtins(numbers), allow_nan=False)
        document.as_gltf("f")


def resummed(data):
    """Or nearly every change would stop at the checksum."""
    end = 64 + int.from_bytes(data[28:32], "little") + int.from_bytes(data[32:36], "little")
    return data[:8] + struct.pack("<I", zlib.adler32(data[:8] + bytes(4) + data[12:end], 0)) + data[12:]


def read_nmo(data, kind="stage", name="f"):
    given = {
        "world": tables.World(),
        "floors": tables.RETAIL_FLOORS,
        "sky_scroll": (0, 0),
        "loose": None,
        "effects": [],
    }
    convert("ballance", kind, {"nmo": resummed(data)}, name, max_sectors=8, **given)
    rules.judge(objects.read(resummed(data), "f", "gb18030"), 8)


def read_image(data):
    images.as_gltf_jpeg(data, "f")
    images.png(images.decode(data, "f"))


def read_pak(data, folder):
    (folder / "f.pak").write_bytes(data)
    reader = Reader({"raw": str(folder)})
    try:
        for source in Files(reader, "gb18030").in_pak("f").values():
            reader.read(source)
    finally:
        reader.close()


def bzip2_pak():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as pak:
        pak.writestr(zipfile.ZipInfo("a.jpg"), bytes(99), zipfile.ZIP_BZIP2)
    return buffer.getvalue()


def read_settings(data, folder):
    (folder / "f.yaml").write_bytes(data)
    loading.load({"config": str(folder / "f.yaml")})


@cache
def subjects():
    """Each reader, with a whole file for it."""
    studio, source = stages.unlit(), Source("raw", "f")
    studio.add(
        "Flag",
        (1, 2, 3),
        [(stages.square(), Paint("a.jpg", GLOW))],
        30,
        animation="sin",
        deformsize="2",
        name="damage9",
    ).scroll = (0.1, 0)
    studio.dummy("D_A", (4, 5, 6), model="m", ticket="1,4")
    stage = {path[2:]: data for path, data in (studio.files("f") | studio.files("f", as_text=True)).items()}
    crate = {path[-3:]: data for path, data in props.models().items() if "BBox01" in path}
    figure = {"shared" if "Common" in path else path[-3:].lower(): data for path, data in fighter.files().items()}
    textured, ballance_tables = Nmo(), table_files(compressed=False)
    balls = {model.name: model.save(False) for model in ballance_models()}
    textured.bitmap_texture("a.bmp", Image.frombytes("RGBA", (2, 2), bytes(range(16))))
    textured.included_texture("b.png", b"image")

    def run(data):
        items = [Item(Node("D_BBox01", 0, "prop", Pose()), 2)]
        weather(script.run({"f": (text.decode(data, "f", None), "f")}, items, 1, []), 1)

    def read_table(name, data, _):
        files = ballance_tables | {name: resummed(data)}
        sources = {name: Source("raw", name) for name in files}
        tables.read_tables(Job({sources[name].key: data for name, data in files.items()}), sources, "gbk")

    def listing(resources=None, rows=None):
        levels.read_listing(Job({source.key: resources or rows}), resources and source, rows and source, "gb18030")

    return {
        "gmb": (stage["gmb"], lambda data, _: convert("meteor", "stage", {"gmb": data, "des": stage["des"]})),
        "gmc": (stage["gmc"], lambda data, _: convert("meteor", "model", {"gmc": data})),
        "des": (stage["des"], lambda data, _: convert("meteor", "stage", {"gmb": stage["gmb"], "des": data})),
        "fmc": (crate["fmc"], lambda data, _: convert("meteor", "model", crate | {"fmc": data})),
        "pos": (crate["pos"], lambda data, _: convert("meteor", "model", crate | {"pos": data})),
        "ef": (effects.files()["SFX/Embers.ef"], lambda data, _: convert("meteor", "effect", {"ef": data})),
        **{
            f"fighter's {part}": (
                figure[part],
                lambda data, _, part=part: convert("meteor", "fighter", figure | {part: data}),
            )
            for part in ("bnc", "skc", "amb", "pos", "shared")
        },
        "wp": (
            wp.write(island.waypoints()),
            lambda data, _: waypoints.graph(wp.read(text.decode(data, "f", "gbk"), "f"), 1),
        ),
        "ifl": (b"a.jpg 2\r\n; c\r\nb.bmp\r\n", lambda data, _: ifl.read(text.decode(data, "f", "gbk"), "f")),
        "res": (
            res.write([res.Resource(5, 1, "湖", "SN01", {11: 3})]),
            lambda data, _: listing(resources=data),
        ),
        "table": (writers.write_table([(1, "湖", "sn01")]), lambda data, _: listing(rows=data)),
        "level.json": (b'{"LevelData": {"1": {"Id": 1, "sceneItems": "sn01"}}}', lambda data, _: listing(rows=data)),
        "pst": (b"\n".join(scripts.files("f", True).values()).replace(b"#include", b"//"), lambda data, _: run(data)),
        "nmo": (ballance.Map().save(), lambda data, _: read_nmo(data)),
        "nmo's textures": (textured.save(False), lambda data, _: objects.read(resummed(data), "f", None)),
        "nmo's scripts": (balls["P_Modul_19"], lambda data, _: read_nmo(data, "model", "p_modul_19")),
        "nmo's flames": (balls["PC_TwoFlames"], lambda data, _: read_nmo(data, "effect", "next_flame")),
        **{name: (data, partial(read_table, name)) for name, data in ballance_tables.items()},
        **{
            kind: (image((9, 99, 199), kind), lambda data, _: read_image(data))
            for kind in ("JPEG", "BMP", "TGA", "PNG")
        },
        "pak": (write_pak("f", {"a.jpg": bytes(99), "b.ifl": b"a.jpg"}), read_pak),
        "bzip2 pak": (bzip2_pak(), read_pak),
        "settings": (Project.SAMPLE_SETTINGS.encode(), read_settings),
    }


NASTY = [
    b"",
    b"\xff\xff\xff\xff",
    b"\0\0\0\0",
    b"\xff\xff\x7f\x7f",
    b"\0\0\xc0\x7f",
    b"\1\0\x80\x7f",
    b"\1\0\0\0",
    b"\0\0\1\0",
]
NASTY += [b"nan", b"1e999", b"1e38", b"-1", b"0", b"9" * 30, b"{", b"}", b'"', b"\n", b"#", b"=", b" ", "²٣".encode()]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 2**20),
        st.sampled_from(NASTY) | st.binary(max_size=4),
        st.sampled_from([None, None, 0, 1, 5, 2**20]),
    ),
    min_size=1,
    max_size=4,
)


@pytest.mark.parametrize("reader", subjects())
@given(edits=EDITS)
def test_damage_gives_a_result_or_a_message_that_names_the_file(tmp_path, reader, edits):
    whole, read = subjects()[reader]
    data = bytearray(whole)
    for place, new, length in edits:
        start = place * 7919 % (len(data) + 1)
        data[start : start + (len(new) if length is None else length)] = new
    try:
        read(bytes(data), tmp_path)
    except BuildError as error:
        assert error.finding.file


@pytest.mark.parametrize("reader", subjects())
def test_the_whole_file_is_read_and_nonsense_is_not(tmp_path, reader):
    whole, read = subjects()[reader]
    read(whole, tmp_path)
    with pytest.raises(BuildError):
        read(b"pose start \x01" + whole[3:9], tmp_path)
