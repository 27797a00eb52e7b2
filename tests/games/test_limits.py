"""Input past a limit is refused at once, and no name leads outside its folder."""

import os
import struct
import sys
import zlib

import numpy as np
import pytest
from support import stages
from support.project import Project, image, tree

from pipeline import limits, names
from pipeline.games.ballance.sample import game as ballance_sample
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import props, writers
from pipeline.games.meteor.sample.studio import Paint


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (900 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def huge_png(side):
    header = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0)
    return image((0, 0, 0), "PNG")[:12] + header + struct.pack(">I", zlib.crc32(header)) + image((0, 0, 0), "PNG")[33:]


def pak_claiming(size):
    pak = write_pak("sn99", {"x.jpg": bytes(1000)})
    return pak.replace(struct.pack("<I", 1000), struct.pack("<I", size))


DES = "SceneObjects {} DummeyObjects 0\n"
CASES = {
    "objects": ("sn99/sn99.gmb", b"GMDL V1.00" + struct.pack("<6i", 0, 0, 2**31 - 1, 0, 0, 0)),
    "vertices": ("sn99/sn99.gmb", b"GMDL V1.00" + struct.pack("<9i", 0, 0, 1, 0, 0, 0, 0, 2**31 - 1, 0)),
    "entries": ("sn99/sn99.des", DES.format(10**9).encode()),
    "image": ("sn99/x.jpg", huge_png(9000)),
    "image bomb": ("sn99/x.jpg", huge_png(60_000)),
    "unpacked": ("sn99.pak", pak_claiming(2**31)),
    "file": ("sn99/sn99.gmb", limits.FILE_BYTES + 1),
    "frames": ("sn99/x.ifl", b"x.jpg 999999999"),
    "effect": ("SFX/x.ef", b"PonEF V1.00" + struct.pack("<i", 2**31 - 1)),
    "waypoints": ("Level/sn99.wp", b"WayPoints 999999999"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory and time")
@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow
def test_refused_under_a_cap_on_memory_and_time(tmp_path, case):
    path, data = CASES[case]
    project = stages.one_square(tmp_path, "x.ifl" if case == "frames" else "x.jpg")
    project.write(path, b"" if isinstance(data, int) else data)
    if isinstance(data, int):
        os.truncate(project.raw / path, data)
    output = project.cli("-n", 1, "effect" if case == "effect" else "level", code=1, preexec_fn=capped)
    assert f"error: {path}" in output
    assert "past the limit" in output


def many_placements(root):
    model, stage = stages.unlit(), stages.unlit()
    for _ in range(3000):
        model.add("Part", (0, 0, 0), [(stages.square(), Paint(None))])
        stage.dummy("D", (0, 0, 0), model="big")
    return Project(root, stage.files("sn99/sn99") | model.files("cmodel/big"))


def many_entities(root):
    level = ballance_sample.Map()
    mesh = level.nmo.mesh("Big", np.random.rand(60_000, 3), np.zeros((60_000, 2)), np.arange(60_000).reshape(-1, 3))
    for _ in range(300):
        level.place("Copy", (0, 0, 0), mesh, "Phys_Floors")
    return Project(root, ballance_sample.generate() | {"3D Entities/Level/Level_01.NMO": level.save()})


def many_clips(root):
    model, stage = stages.unlit(), stages.unlit()
    for _ in range(50):
        model.add("Part", (0, 0, 0), [(stages.square(), Paint(None))])
    stage.dummy("D", (0, 0, 0), model="big")
    moves = {"cmodel/big.fmc": writers.write_fmc(np.ones((1, 50, 7))), "cmodel/big.pos": b"pose {}\n" * 99_000}
    return Project(root, stage.files("sn99/sn99") | model.files("cmodel/big") | moves)


def many_flip_books(root):
    studio = stages.unlit()
    for number in range(1000):
        studio.add("Falls", (0, 0, 0), [(stages.square(), Paint("x.ifl"))]).scroll = (number / 100 + 1, 0)
    return stages.game(root, studio, {"x.ifl": b"x.jpg 10000", "x.jpg": image((1, 2, 3))})


def padded_images(root):
    return stages.one_square(root, "0.jpg", {f"{n}.jpg": image((1, 2, 3)) + bytes(40 * 2**20) for n in range(8)})


def many_aliases(root):
    project = stages.one_square(root, Paint(None))
    entries = "".join(f"  '{'0' * n}1': *all\n" for n in range(300))
    project.settings.write_text(f"levels:\n  sn99: &all {{optional: yes, hide: [{'Square,' * 5000}]}}\n{entries}")
    return project


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory and time")
@pytest.mark.slow
@pytest.mark.parametrize(
    "make", [many_placements, many_entities, many_clips, many_flip_books, padded_images, many_aliases]
)
def test_counts_that_multiply_are_refused_under_the_cap(tmp_path, make):
    project = make(tmp_path)
    for words in (["-n", 1, "level", "probe"], ["check"]):
        assert "past the limit" in project.cli(*words, code=3 if make is many_aliases else 1, preexec_fn=capped)


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory and time")
@pytest.mark.slow
def test_many_hidden_names_and_many_looping_props_are_cheap(tmp_path):
    studio, names = stages.unlit(), [f"Thing{number}" for number in range(20_000)]
    for name in names:
        studio.dummy(name, (0, 0, 0), model="Trap01")
    project = Project(tmp_path, studio.files("sn99/sn99") | props.models())
    clips = ", ".join(f"{name}: 1" for name in names[10_000:])
    project.settings.write_text(f"levels: {{sn99: {{hide: [{', '.join(names[:10_000])}], clips: {{{clips}}}}}}}")
    project.cli("-n", 0, preexec_fn=capped)
    assert (project.out / "levels/sn99/level.bin").stat().st_size < 10_000


@pytest.mark.windows
def test_no_name_leads_outside_the_build(tmp_path):
    studio, nasty = stages.unlit(), ["../../../up.jpg", "..\\..\\back.jpg", "/root.jpg", "..", "a:b.jpg"]
    for name in nasty:
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(name))])
    studio.dummy("D", (0, 0, 0), model="../../sn99/sn99")
    project = stages.game(
        tmp_path / "a/b/c",
        studio,
        dict.fromkeys(nasty, image((1, 2, 3))),
        "levels: {sn99: {probes: {../../p: {size: 4}}}}",
    )
    project.write("FubenBase.txt", "Id\tgoodList\n../../../x\tsn99\n")
    before = tree(tmp_path)
    project.must_build("level", "texture")
    project.must_build("pack:sn99", object="../../../up.jpg")
    added = tree(tmp_path).keys() - before.keys()
    assert {path.split("/")[4] for path in added if path.startswith("a/b/c/build/")} == {
        ".state",
        ".requests.json",
        "index.json",
        "levels",
        "packs",
        "stages",
        "textures",
    }
    assert all(path.startswith("a/b/c/build/") for path in added)


@pytest.mark.parametrize("name", ["con.jpg", "CON .jpg", "conin$.jpg", "conout$", "com¹.x.png", "nul"])
@pytest.mark.windows
def test_windows_device_names_are_changed(name):
    assert names.file_name(name).startswith("_")


@pytest.mark.windows
def test_file_names_are_safe_and_stay_distinct():
    typed = ["a:b", "a?b", "a_b", "NUL.txt", ".", "..", "", "x" * 300, "x" * 301, "end.", "火" * 200]
    made = [names.file_name(name) for name in typed]
    assert len(set(made)) == len(typed)
    assert all(
        name.strip(". ") == name and 0 < len(name.encode()) < 200 and not set(name) & set(":?/") for name in made
    )
    assert not made[3].startswith("nul")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on memory and time")
@pytest.mark.slow
def test_one_long_word_in_the_settings_is_cheap(project):
    project.settings.write_text("a" * 900_000)
    assert "pipeline.yaml:1: Expected `key: value`" in project.cli(code=3, preexec_fn=capped)
