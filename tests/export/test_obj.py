import re

import numpy as np
import pytest
import trimesh
from support import stages
from support.gltf import Gltf
from support.project import Project, tree

from pipeline.findings import BuildError
from pipeline.games.meteor.sample.studio import Paint


def test_an_obj_has_the_triangles_and_textures_of_the_glb(project):
    project.must_build("pack:15", format="obj")
    folder = project.out / "packs/15.obj"
    project.must_build("pack:15", build=project.root / "other")
    glb = project.root / "other/packs/15.glb"
    maps = re.findall(r"(?m)^map_\w+ (.*)$", (folder / "15.mtl").read_text("ascii"))
    assert "sky.jpg" in maps and all((folder / name).is_file() for name in maps)

    gltf, groups = Gltf(glb), re.findall(r"(?m)^g (.*)$", (folder / "15.obj").read_text("ascii"))
    assert len(set(groups)) == len(groups) == len(gltf.with_role("static") + gltf.with_role("prop"))
    ours, drawn = trimesh.load_mesh(folder / "15.obj"), trimesh.load_scene(glb)
    drawn.delete_geometry([name for name in drawn.geometry if name.startswith("Heat")])
    assert ours.area == pytest.approx(drawn.to_mesh().area, rel=1e-5)
    assert ours.bounds == pytest.approx(drawn.bounds, abs=1e-4)


def test_an_image_is_the_same_way_up_as_in_the_glb(project):
    project.must_build("model:bbox01", "pack:model/bbox01", format="obj")
    text = (project.out / "packs/models/bbox01.obj/bbox01.obj").read_text()
    uvs = np.array([row.split() for row in re.findall(r"(?m)^vt (.*)$", text)], float)
    in_gltf = Gltf(project.out / "models/bbox01.gltf").attribute("Body", "TEXCOORD_0")
    assert uvs[: len(in_gltf)] == pytest.approx(in_gltf * (1, -1) + (0, 1))


def test_an_obj_keeps_the_normals_and_the_opacity(project):
    project.must_build("stage:sn14", "pack:15", format="obj", object="MirrorBall,Crown")
    folder = project.out / "packs/15/MirrorBall.obj"
    normals = np.array(
        [row.split() for row in re.findall(r"(?m)^vn (.*)$", (folder / "MirrorBall.obj").read_text())], float
    )
    in_gltf = Gltf(project.out / "stages/sn14.gltf").attribute("MirrorBall", "NORMAL")
    assert normals[: len(in_gltf)] == pytest.approx(in_gltf, abs=1e-5)
    assert "map_d kblossom.bmp.key.opacity.png" in (folder / "MirrorBall.mtl").read_text()


@pytest.mark.windows
def test_names_stay_names(tmp_path):
    studio = stages.unlit()
    for name in ("石 墙", "A", "a", "x #1"):
        studio.add(name, (0, 0, 0), [(stages.square(), Paint(None))])
    project = Project(tmp_path, studio.files("sn99/sn99"))
    project.must_build("pack:sn99", format="obj")
    groups = re.findall(r"(?m)^g (\S*)$", (project.out / "packs/sn99.obj/sn99.obj").read_text("ascii"))
    assert len({name.lower() for name in groups}) == 4


def test_a_pack_changes_its_format_and_keeps_it(project):
    project.must_build("pack:fighter/p0", format="obj")
    project.must_build()
    assert "packs/fighters/p0.obj/p0.obj" in tree(project.out)
    with pytest.raises(BuildError, match="Choose from glb, obj"):
        project.build("pack:fighter/p0", format="fbx")
