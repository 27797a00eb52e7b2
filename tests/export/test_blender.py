import shutil
import tomllib
import zipfile

import numpy as np
import pytest
import trimesh
from support import views
from support.gltf import Gltf
from support.project import CHECKOUT, Project

pytestmark = pytest.mark.slow
KINDS = ["model", "effect", "fighter"]
BAD_FILES = {
    "textures/sn14/stone.jpg": (None, "stone.jpg：No such file or directory。请保持整个构建目录完整"),
    "stages/sn14.bin": (b"short", "level.gltf 已损坏"),
    "levels/15/level.gltf": (b'{"asset": {"version": "2.0"}}', "不是 meteor-pipeline 构建的"),
    "levels/15/level.json": (b"[", "level.json 已损坏"),
}
"""For each file, what takes its place, and the message that follows."""


@pytest.fixture(scope="module")
def assets(tmp_path_factory, sample_files):
    game = Project(tmp_path_factory.mktemp("assets"), sample_files, Project.SAMPLE_SETTINGS)
    game.must_build(*KINDS)
    return {kind: max((game.out / f"{kind}s").glob("*.gltf")) for kind in KINDS}


@pytest.fixture(scope="module")
def imported(tmp_path_factory, blender, built, assets):
    """The scenes after importing the level, an asset of each kind, and the level with each bad file."""
    files = {"level": built.out / "levels/15/level.gltf", **assets}
    for path, (content, _) in BAD_FILES.items():
        build = shutil.copytree(built.out, tmp_path_factory.mktemp("bad") / "build")
        (build / path).unlink() if content is None else (build / path).write_bytes(content)
        files[path] = build / "levels/15/level.gltf"
    return blender.run("describe_each", files=files)


def photograph(blender, file, seen, folder, exact=False):
    """The saved file is opened without the extension, and may run no Python."""
    job = views.job(seen, folder)
    blender.run("save", file=file, blend=folder / "level.blend", exact=exact)
    blender.run("photograph", "--factory-startup", blend=folder / "level.blend", **job)
    return views.taken(job)


def test_the_extension_is_valid_and_has_our_version(blender, extension):
    blender.blender("--command", "extension", "validate", extension)
    manifest = tomllib.loads(zipfile.Path(extension, "blender_manifest.toml").read_text("utf-8"))
    assert manifest["version"] == tomllib.loads((CHECKOUT / "pyproject.toml").read_text("utf-8"))["project"]["version"]


@pytest.mark.parametrize(("exact", "mean", "patch"), [(False, 1.6, 9), (True, 1.2, 9)])
def test_the_sample_looks_as_in_the_viewer(blender, built, sample_in_viewer, tmp_path, exact, mean, patch):
    pictures = photograph(blender, built.out / "levels/15/level.gltf", views.OF_THE_SAMPLE, tmp_path, exact)
    views.assert_alike(pictures, sample_in_viewer, views.OF_THE_SAMPLE, mean, patch)


def test_a_pack_looks_the_same(blender, project, sample_in_viewer, tmp_path):
    project.must_build("pack:15")
    seen = dict(list(views.OF_THE_SAMPLE.items())[:3])
    pictures = photograph(blender, project.out / "packs/15.glb", seen, tmp_path, exact=True)
    views.assert_alike(pictures, sample_in_viewer[:3], seen, mean=1.5, patch=9)


@pytest.mark.parametrize(
    ("game", "level", "exact"),
    [("meteor", 15, False), ("meteor", 3, False), ("meteor", 23, True), ("ballance", 1, False)],
)
def test_a_real_level_looks_as_in_the_viewer(blender, browser, request, tmp_path, game, level, exact):
    built = request.getfixturevalue(f"real_{game}")
    seen = views.from_spawns(built.json(f"levels/{level}/level.json"))
    pictures = photograph(blender, built.out / f"levels/{level}/level.json", seen, tmp_path, exact)
    views.assert_alike(pictures, views.in_viewer(browser, built.out, level, seen), seen, mean=3.8, patch=12)


def test_the_scene_is_set_up(imported, built):
    found = imported["level"]
    manifest, hidden = built.json("levels/15/level.json"), found["hidden"]
    assert found["in_menu"]
    assert found["label"] == "流星蝴蝶剑关卡"
    assert found["view_transform"] == "Standard"
    assert found["clip_ends"] == [6600] * 2
    bodies = Gltf(built.out / "levels/15/collision.gltf").nodes
    assert hidden["Collision"].keys() == {str(node["extras"]["entry"]) for node in bodies}
    assert hidden["Spawns"].keys() == {str(spawn["entry"]) for spawn in manifest["spawns"] if "story" in spawn["modes"]}
    assert hidden["Volumes"].keys() == {str(volume["entry"]) for volume in manifest["volumes"]}
    for volume in (volume for volume in manifest["volumes"] if "parts" not in volume):
        bounds = volume["bounds"]["min"] + volume["bounds"]["max"]
        assert hidden["Volumes"][str(volume["entry"])] == pytest.approx(bounds, abs=1e-4)


def test_a_locked_collection_does_no_harm_and_colliders_follow_their_objects(blender, built, ballance):
    """The second level has a sky, for which nothing that Blender 6 removes may be used."""
    ballance.must_build("level:1")
    files = {"file": built.out / "levels/15/level.gltf", "file_with_sky": ballance.out / "levels/1/level.gltf"}
    found = blender.run("import_and_move", names=["Pavilion", "D_BBox01", "D_Trap01"], **files)
    assert (found["left_in_locked"], found["blank"]) == (0, [])
    assert {name.split("-")[0].split(".")[0] for name in found["moved"]} == {"Pavilion", "D_BBox01", "D_Trap01"}
    assert list(found["moved"].values()) == pytest.approx([3] * len(found["moved"]))
    assert found["sky_nodes"] > 10


@pytest.mark.parametrize("kind", KINDS)
def test_other_files_import_too(imported, assets, kind):
    found = imported[kind]
    assert found["triangles"] == pytest.approx(triangles_of(Gltf(assets[kind])), rel=0.01)
    assert found["image_widths"]
    assert all(found["image_widths"])


@pytest.mark.parametrize("path", BAD_FILES)
def test_a_bad_file_gives_a_message_and_leaves_the_scene_alone(imported, path):
    _, message = BAD_FILES[path]
    assert message in imported[path]["error"]
    assert imported[path]["objects"] == 0


def triangles_of(gltf):
    return sum(len(gltf.triangles(node)) for node in gltf.nodes if "mesh" in node)


@pytest.mark.parametrize("level", [15, 14, 9])
def test_a_real_level_imports_without_the_extension(blender, real_meteor, level):
    gltf = Gltf(real_meteor.out / f"levels/{level}/level.gltf")
    found = blender.run("import_plainly", "--factory-startup", file=gltf.path)
    assert found["entries"] == len(gltf.json["scenes"][0]["nodes"])
    assert found["triangles"] == pytest.approx(triangles_of(gltf), rel=0.01)  # Blender drops faces that repeat.
    assert all(found["image_widths"])


def test_an_obj_opens_textured_and_the_right_way_up(blender, data, tmp_path):
    """Each face is where the same object's GLB has it, and shows the same texel."""
    game = Project(tmp_path, raw=data / "meteor")
    game.must_build("pack:14", object="ian1633")
    expected = np.array(list(faces_of(game.out / "packs/14/ian1633.glb")))
    game.must_build("pack:14", object="ian1633", format="obj")
    (obj,) = (path for path in game.out.rglob("*.obj") if path.is_file())
    found = np.array(blender.run("import_plainly", "--factory-startup", file=obj)["faces"])
    assert len(found) == len(expected)
    distances = np.linalg.norm(found[:, None, :3] - expected[:, :3], axis=2)
    assert distances.min(axis=1).max() < 1e-3
    assert np.median(np.abs(found[:, 3:] - expected[distances.argmin(axis=1), 3:])) < 1


def faces_of(glb):
    """Each face's middle, and the colour of its texture there."""
    for mesh in trimesh.load(glb, process=False).dump():
        texture = np.asarray(mesh.visual.material.baseColorTexture.convert("RGB"))[::-1]
        places = (mesh.visual.uv[mesh.faces].mean(axis=1) % 1 * texture.shape[1::-1]).astype(int)
        yield from np.hstack([mesh.triangles_center, texture[places[:, 1], places[:, 0]]])
