"""Reading a stage's GLB, in memory: other programs' files, copies, and damage."""

import struct
from base64 import b64encode
from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import glbs
from support.glbs import add_node, changed, node, read

from pipeline.findings import BuildError
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.meteor import assets
from pipeline.io.sources import Source

ORDINARY = glbs.ordinary()


def mesh_called(contents, name):
    return next(mesh for mesh in contents.meshes.objects if mesh.name == name)


def triangles(mesh):
    return mesh.vertices["position"][mesh.faces["vertices"]]


def primitive(document, name="Floor"):
    return document["meshes"][node(document, name)["mesh"]]["primitives"][0]


def as_asset(glb):
    files = AssetFiles("stage", "sn30", {"glb": Source("raw", "sn30/sn30.glb")})
    return assets.read_asset(files, lambda _: glb, ReadOptions(0.05, None))


def test_nested_scaled_and_mirrored_nodes_are_put_in_place():
    corners = triangles(mesh_called(read(ORDINARY), "Big pillar"))
    assert [*corners.min((0, 1)), *corners.max((0, 1))] == pytest.approx([40, 20, 0, 80, 60, 80], abs=1e-3)
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (np.einsum("ij,ij->i", normals, corners.mean(axis=1) - (60, 40, 40)) > 0).all()


def test_a_mesh_without_colours_is_shaded_and_that_is_said():
    contents = read(ORDINARY)
    vertices = mesh_called(contents, "Big pillar").vertices
    shade_of = {tuple(normal.round()): colour.tolist() for _, normal, colour, _ in vertices}
    assert shade_of[0, 0, 1] == [255, 0, 0, 255]
    assert shade_of[0, 0, 1][0] > shade_of[1, 0, 0][0] > shade_of[-1, 0, 0][0] > shade_of[0, 0, -1][0] > 100
    (finding,) = contents.findings
    assert finding.code == "simple-shading" and "Floor" in str(finding.message) and "Big pillar" in str(finding.message)


def test_a_mesh_that_is_never_drawn_gets_no_advice_on_light():
    def with_bounds(gltf):
        next(node for node in gltf["nodes"] if node["name"] == "Floor")["name"] = "camerabox"

    (finding,) = read(changed(ORDINARY, with_bounds)).findings
    assert "Big pillar" in str(finding.message) and "camerabox" not in str(finding.message)


def test_an_unlit_material_is_not_shaded():
    unlit = changed(
        ORDINARY, lambda it: [own.update(extensions={"KHR_materials_unlit": {}}) for own in it["materials"]]
    )
    assert (mesh_called(read(unlit), "Floor").vertices["colour"] == 255).all()


def test_spawns_are_found_by_their_names_and_stand_upright():
    described = read(ORDINARY).described
    spawns = {entry.custom["name"]: entry for entry in described.entries[described.mesh_count :]}
    assert list(spawns) == ["user01", "teamA01"] and described.mesh_count == 2
    assert spawns["user01"].position == pytest.approx([-20, 0, 2], abs=1e-4)
    assert spawns["user01"].rotation == pytest.approx([0.5**0.5, 0, 0, 0.5**0.5])


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("CameraBox", {"objecttype": "camerabox"}),
        ("damage30.002", {"name": "damage30", "visible": "0", "blockplayer": "no"}),
        ("safeA", {"name": "safeA", "visible": "0", "blockplayer": "no"}),
        ("hello", {}),
    ],
)
def test_a_name_makes_a_volume(name, keys):
    entries = read(changed(ORDINARY, lambda it: node(it, "Floor").update(name=name))).described.entries
    assert next(entry.custom for entry in entries if entry.name == name) == keys


@pytest.mark.parametrize(
    ("alpha_mode", "shader"),
    [
        ("OPAQUE", ("NORMAL", "DISABLE 1 0")),
        ("MASK", ("COLORKEY", "DISABLE 1 0")),
        ("BLEND", ("ALPHACHANNEL", "ENABLE sa 1-sa")),
    ],
)
def test_an_alpha_mode_becomes_a_shader(alpha_mode, shader):
    contents = read(changed(ORDINARY, lambda it: [own.update(alphaMode=alpha_mode) for own in it["materials"]]))
    assert {(own.mode, own.blend) for own in contents.meshes.shaders} == {shader}


@pytest.mark.parametrize(("kind", "name"), [("PNG", "glb_asphalt.tga"), ("JPEG", "glb_asphalt.jpg")])
def test_an_image_gets_a_name_that_gives_it_no_mask(kind, name):
    contents = read(glbs.ordinary(kind))
    assert contents.meshes.textures == list(contents.images) == [name]


def test_a_texture_transform_moves_the_uvs():
    def transform(document):
        material = document["materials"][primitive(document)["material"]]
        moved = {"offset": [1, 0], "rotation": np.pi / 2, "scale": [2, 3]}
        material["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = {"KHR_texture_transform": moved}

    plain, moved = (mesh_called(read(it), "Floor").vertices["uv"] for it in (ORDINARY, changed(ORDINARY, transform)))
    u, v = plain[:, 0], 1 - plain[:, 1]
    assert moved == pytest.approx(np.stack([1 + 3 * v, 1 + 2 * u], axis=1), abs=1e-4)


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_fans_and_interleaved_and_sparse_arrays(mode, order):
    square = np.array([(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)], "<f4")[order]
    rows = np.pad(square, ((0, 0), (0, 1)), constant_values=9)
    rows[2] = 7
    data = rows.tobytes() + struct.pack("<I3f", 2, *square[2])
    sparse = {
        "count": 1,
        "indices": {"bufferView": 1, "componentType": 5125},
        "values": {"bufferView": 1, "byteOffset": 4},
    }
    document = {
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": mode}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse}],
        "bufferViews": [
            {"buffer": 0, "byteLength": 64, "byteStride": 16},
            {"buffer": 0, "byteOffset": 64, "byteLength": 16},
        ],
        "buffers": [{"uri": "data:application/octet-stream;base64," + b64encode(data).decode()}],
    }
    a, b, c = triangles(read(glbs.joined(document, b"")).meshes.objects[0]).transpose(1, 0, 2)
    assert np.cross(b - a, c - a).tolist() == [[0, 0, 400]] * 2


def scale_a_prop(document):
    add_node(document, name="D_Big", scale=[2, 2, 2], extras={"properties": {"model": "x"}})


def animate_the_group(document):
    document["animations"] = [{"channels": [{"target": {"node": document["nodes"].index(node(document, "Group"))}}]}]


@pytest.mark.parametrize(
    ("change", "code", "name"),
    [
        (scale_a_prop, "scaled-prop", "D_Big"),
        (lambda it: primitive(it).update(mode=1), "points-or-lines", "Floor"),
        (lambda it: node(it, "Floor").update(skin=0), "stays-at-rest", "Floor"),
        (animate_the_group, "stays-at-rest", "Group"),
    ],
)
def test_what_the_game_cannot_hold_names_the_object_and_the_remedy(change, code, name):
    (finding,) = (it for it in read(changed(ORDINARY, change)).findings if it.code == code)
    assert str(finding.message).endswith(f": {name}.") and str(finding.remedy)


def props_after(*props, stage="sn14"):
    """Each prop is its name in Blender, its name in the DES or None, and its x."""
    document = {"scenes": [{"nodes": []}], "nodes": []}
    for name, old, x in props:
        extras = {"properties": {"model": "BBox01"}} | ({"name": old, "entry": sum(old.encode())} if old else {})
        add_node(document, name=name, translation=[x, 0, 0], extras=extras)
    contents = read(glbs.joined(document, b""), stage)
    in_order = sorted(contents.described.entries, key=lambda entry: entry.position[0])
    return [entry.name for entry in in_order], [str(finding.message) for finding in contents.findings]


def test_a_copied_crate_gets_a_free_number_and_the_nearest_loot_the_same():
    assert props_after(
        ("D_BBox01", "D_BBox01", 0),
        ("D_wpBBox01", "D_wpBBox01", 0.1),
        ("D_itBBox02", "D_itBBox02", 1),  # Its crate was deleted.
        ("D_BBox01.001", "D_BBox01", 2),
        ("D_BBox01.002", "D_BBox01", 3),
        ("D_wpBBox01.001", "D_wpBBox01", 3.1),
        ("D_RJug07", "D_RJug07", 4),
        ("D_RJug07.001", "D_RJug07", 5),
        ("D_itRJug0702.001", "D_itRJug0702", 5.1),
        ("D_itRJug0702", "D_itRJug0702", 6),
        ("D_bbox01.005", None, 7),
    ) == (
        ["D_BBox01", "D_wpBBox01", "D_itBBox02", "D_BBox03", "D_BBox04", "D_wpBBox04", "D_RJug07", "D_RJug01",
         "D_itRJug0102", "D_itRJug0702", "D_BBox05"],
        [],
    )  # fmt: skip


def test_no_other_name_is_changed():
    props = [("D_Door01.001", "D_Door01", 0), ("D_Door01.002", "D_Door01", 1), ("Mine", "D_BBox01", 2), ("A#2", "A", 3)]
    assert props_after(*props) == (["D_Door01", "D_Door01.002", "Mine", "A"], [])


def test_crates_go_on_as_strong_ones_when_their_own_names_run_out():
    crates = [(f"D_BBox01.{number:03}", None, number) for number in range(67)]
    names, messages = props_after(*crates, ("D_itBBox01.001", None, 66.1))
    assert (names[64:], messages) == (["D_BBox65", "D_BBBox01", "D_BBBox02", "D_itBBBox02"], [])


def test_a_crate_that_the_script_cannot_know_gets_a_warning():
    names, (message,) = props_after(*((f"D_Jug01.{number:03}", None, number) for number in range(21)))
    assert names[:20] == [f"D_Jug{number:02}" for number in range(1, 21)]
    assert message.endswith("so these do not break: D_Jug01.020.")


def test_copied_and_deleted_waypoints():
    document = {"scenes": [{"nodes": []}], "nodes": []}
    for name, number, x in (("W5.001", 5, 3), ("W5", 5, 2), ("W0", 0, 0)):
        add_node(
            document,
            name=name,
            translation=[x, 0, 0],
            extras={"waypoint": {"number": number, "links": [{"to": 5 - number}, {"to": 3}]}},
        )
    points = read(glbs.joined(document, b"")).waypoints
    assert [[(link.target, link.length) for link in point.links] for point in points] == [
        [(1, 40)],
        [(0, 40)],
        [(0, 60)],
    ]


def many_copies(document):
    document["accessors"][primitive(document)["indices"]]["count"] = 3_000_000
    for _ in range(9):
        add_node(document, mesh=node(document, "Floor")["mesh"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda it: it["buffers"][0].update(uri="../../secret.bin"), 'refers to the file "../../secret.bin"'),
        (lambda it: it.update(images=[{"uri": "file:///secret.png"}]), 'refers to the file "file:///secret.png"'),
        (lambda it: it.update(extensionsRequired=["KHR_draco_mesh_compression"]), "without compression"),
        (lambda it: node(it, "Floor").update(children=[0]), "has two parents, or is its own parent"),
        (lambda it: node(it, "Floor").update(mesh=99), r"refers to meshes\[99\]"),
        (lambda it: node(it, "Floor").update(matrix=[1]), r"not valid glTF.*\$.nodes\[\d\].matrix"),
        (lambda it: node(it, "Floor").update(matrix=[1e9] * 16), '"Floor" is too large'),
        (lambda it: node(it, "Floor").update(extras={"properties": [1]}), 'custom property of "Floor"'),
        (lambda it: node(it, "Floor").update(extensions={"EXT_mesh_gpu_instancing": {}}), '"Floor" is stored as GPU'),
        (lambda it: it["accessors"][primitive(it)["attributes"]["POSITION"]].update(count=2), '"Floor" has a face'),
        (lambda it: it["accessors"][primitive(it)["indices"]].update(count=3000), "runs past the end"),
        (lambda it: it["bufferViews"][0].update(byteLength=10**6), "runs past the end"),
        (lambda it: it.update(nodes=[{}] * 100_001), "100,001 nodes is past the limit"),
        (many_copies, "triangles, counting every placed copy, is past the limit"),
    ],
)
def test_a_damaged_or_oversized_glb_gets_a_clear_error(change, message):
    with pytest.raises(BuildError, match=f"^f.glb: .*{message}"):
        read(changed(ORDINARY, change))


@pytest.mark.parametrize("data", [b"", b"{}", ORDINARY[:11], ORDINARY[:300], ORDINARY[:-1], bytes(99)], ids=len)
def test_a_file_that_is_cut_short_or_is_no_glb(data):
    with pytest.raises(BuildError, match=r"^f\.glb: "):
        read(data)


def test_a_vertex_that_is_no_number_names_its_object():
    document, data = glbs.split(ORDINARY)
    accessor = document["accessors"][primitive(document)["attributes"]["POSITION"]]
    start = document["bufferViews"][accessor["bufferView"]]["byteOffset"]
    with pytest.raises(BuildError, match='"Floor" has a vertex that is not a number'):
        as_asset(glbs.joined(document, data[:start] + struct.pack("<f", np.nan) + data[start + 4 :]))


def places_in(value, path=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    return [place for key, own in inner for place in ((*path, key), *places_in(own, (*path, key)))]


DOCUMENT, DATA = glbs.split(ORDINARY)
VALUES = [None, -1, 0, 1, 2, 3, 5, 5121, 5126, 10**7, 1e-30, 1e8, "", "VEC4", [], {}, [0]]


@settings(max_examples=max(settings().max_examples, 300))
@given(st.sampled_from(places_in(DOCUMENT)), st.sampled_from(VALUES))
def test_any_one_wrong_value_is_read_or_refused(place, value):
    owner = document = deepcopy(DOCUMENT)
    for key in place[:-1]:
        owner = owner[key]
    owner[place[-1]] = value
    try:
        asset = as_asset(glbs.joined(document, DATA))
    except BuildError as error:
        assert error.finding.file == "sn30/sn30.glb"
    else:
        assert np.isfinite(asset.geometry.positions).all()
