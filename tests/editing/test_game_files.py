"""`doit game`."""

import io
import os
import struct
import zipfile

import numpy as np
import pytest
from PIL import Image
from support import cob, glbs, levels, stages
from support.project import Project, image, tree

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import res
from pipeline.games.meteor.formats.pak import write_entries
from pipeline.games.meteor.install import collision
from pipeline.games.meteor.sample import props
from pipeline.games.meteor.sample.studio import ALPHA, Paint
from pipeline.games.shapes import box

RESOURCES = res.write([res.Resource(res.STAGE, 1, "湖", "SN01", {11: 1})]).replace(bytes(4), b"\xcc" * 4, 1)


def arena(*paints):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), paint) for paint in paints or [Paint(None)]])
    studio.dummy("D_user01", (0, 0, 1), name="user01")
    return studio


def entries_of(path):
    with zipfile.ZipFile(path) as pak:
        return {entry.orig_filename.encode("cp437"): pak.read(entry) for entry in pak.infolist()}


def stages_in(project):
    records = res.read((project.out / "game/Meteor.res").read_bytes(), "f", None)
    return [(record.id, record.model) for record in records if record.category == res.STAGE]


def test_the_games_files_build_the_same_level(edited, built, project):
    assert tree(edited.out / "game").keys() == {
        "Level/sn14.wp",
        *(f"sn14/sn14.{it}" for it in ("cob", "des", "gmb")),
        "sn14.pak",
    }
    assert not project.must_build("level:15", mod=edited.out / "game").warnings
    assert levels.changed(levels.snapshot(project.out, 15), levels.snapshot(built.out, 15)) == set()
    assert entries_of(edited.out / "game/sn14.pak") == entries_of(edited.raw / "sn14.pak")


@pytest.mark.windows
def test_it_says_what_to_do_and_leaves_the_game_alone(edited, sample_files):
    said = "\n".join(edited.result.notes).replace(os.sep, "/")
    assert "Back up these files of the game, where it has them: Level/sn14.wp, sn14.pak, sn14/sn14.cob" in said
    assert f"Copy these from {edited.out.as_posix()}/game to the same places" in said
    assert "Delete the game's sn14/sn14.pvb" in said
    assert tree(edited.raw) == sample_files


def test_the_files_have_what_only_the_game_needs(edited):
    meshes, described = glbs.game_files(edited.out / "game", "sn14")
    triangles, blocking = cob.triangles_and_blocking(meshes, described)
    totals = (
        len(meshes.objects),
        len(described.entries) - len(meshes.objects),
        sum(len(it.vertices) for it in meshes.objects),
    )
    assert struct.pack("<4i", *totals, len(triangles)) in (edited.out / "game/sn14/sn14.gmb").read_bytes()
    normals = np.concatenate([mesh.faces["normal"] for mesh in meshes.objects])
    by_winding = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    assert np.einsum("ij,ij->i", normals, by_winding) == pytest.approx(np.linalg.norm(by_winding, axis=1), rel=1e-5)
    lines = (edited.out / "game/sn14/sn14.des").read_bytes().split(b"\r\n")
    assert [line[:1] for line in lines[:3]] == [b"#", b"#", b"S"] and b"    ObjectType=camerabox" in lines

    grid = cob.Cob((edited.out / "game/sn14/sn14.cob").read_bytes())
    assert [*grid.low, *grid.high] == pytest.approx([-700, -700, -200, 700, 700, 500], abs=0.01)
    assert (grid.counts, grid.size.tolist()) == ([15, 15, 8], [100] * 3)
    assert grid.faces == set(blocking) and grid.missed(triangles, blocking, 20) == []


def test_a_triangle_is_only_in_the_cells_that_it_overlaps_and_the_outer_cells_have_no_end():
    grid = collision.grid_for(np.array([(0, 0, 0), (300, 300, 10)]), [], [], "f")
    sloped, far_away = [(10, 10, 5), (380, 10, 5), (10, 380, 5)], [(-9e3, 150, 9e3), (-9e3, 250, 9e3), (-8e3, 150, 9e3)]
    cells, faces = collision.references(grid, np.array([sloped, far_away]), "f")
    assert sorted(cells[faces == 0]) == [0, 1, 2, 3, 4, 5, 6, 8, 9, 12]
    assert sorted(cells[faces == 1]) == [16 + 4, 16 + 8]


def test_without_a_camerabox_distant_scenery_does_not_enlarge_the_grid():
    grid = collision.grid_for([], np.array([(-50, -50, 0), (9e4, 50, 0)]), np.zeros((1, 3)), "f")
    assert (grid.low.tolist(), grid.high.tolist(), grid.counts.tolist()) == ([-50, -50, 0], [500, 50, 0], [7, 2, 2])
    with pytest.raises(BuildError, match="Put a smaller object called camerabox"):
        collision.grid_for(np.array([(0, 0, 0), (1e9, 1e9, 1e9)]), [], [], "f")


def test_a_stage_with_errors_is_refused(tmp_path):
    studio = arena()
    studio.dummies[0].position = [500, 0, 0]
    project = stages.game(tmp_path, studio)
    result = project.build("game")
    assert "`check:sn99` finds errors" in str(result.tally.errors[0])
    assert "spawn-no-floor" in [finding.code for finding in result.warnings]
    assert not (project.out / "game").exists()


def test_a_fans_gmc_becomes_a_playable_stage(tmp_path):
    studio = arena(Paint("Brick.bmp"), Paint("aleaf.jpg", ALPHA), Paint("f.ifl"), Paint("青砖.jpg"))
    studio.meshes.objects[0].faces["shader"][0] = 77
    see_through = {
        "aleaf.jpg": image("green"),
        "aleaf.png": image((80,) * 3, "PNG"),
        "f.ifl": b"; held\nf0.jpg 2\nf1.jpg",
    }
    images = (
        see_through
        | {"brick.png": image("red", "PNG")}
        | dict.fromkeys(["f0.jpg", "f1.jpg", "青砖.jpg"], image("blue"))
    )
    files = studio.files("Arena/Arena", as_text=True) | {f"Arena/{name}": data for name, data in images.items()}
    project = Project(tmp_path, files | {"Meteor.res": RESOURCES})
    project.must_build("game:arena")
    meshes, _ = glbs.game_files(project.out / "game", "arena")
    pak = {
        name.decode("gbk").removeprefix("arena/"): data
        for name, data in entries_of(project.out / "game/arena.pak").items()
    }
    brick, leaf, *others = meshes.textures
    assert others == ["f.ifl", "青砖.jpg"] and pak["青砖.jpg"] == images["青砖.jpg"]
    assert pak["f.ifl"] == b"f0.jpg\r\nf0.jpg\r\nf1.jpg\r\n"
    tgas = [Image.open(io.BytesIO(pak[name]), formats=["TGA"]).getpixel((0, 0)) for name in (brick, leaf)]
    assert brick.endswith(".tga") and tgas == [(255, 0, 0, 255), pytest.approx((0, 128, 0, 80), abs=2)]
    assert [(it.mode, it.blend) for it in meshes.shaders[:2]] == [("NORMAL", "DISABLE 1 0"), ("NORMAL", ALPHA)]
    assert meshes.objects[0].faces["shader"][0] == -1
    assert stages_in(project) == [(1, "SN01"), (2, "ARENA")] and (project.out / "game/arena/arena.pst").is_file()


@pytest.mark.windows
def test_a_replaced_pak_keeps_all_its_entries(tmp_path):
    old = {
        b"sn99/Used.JPG": image("red"),
        b"sn99/spare.txt": b"1",
        b"other/spare.txt": b"2",
        "sn99/旧.bmp".encode("gbk"): b"3",
    }
    project = stages.game(tmp_path, arena(Paint("used.jpg")))
    project.write("sn99.pak", write_entries(old))
    project.write("sn99/used.jpg", image("blue"))
    project.must_build("game")
    assert entries_of(project.out / "game/sn99.pak") == old | {b"sn99/Used.JPG": image("blue")}


def test_one_meteor_res_holds_every_new_stage_built_here(tmp_path):
    titled = glbs.changed(glbs.ordinary(), lambda it: it["scenes"][0].update(extras={"title": "新地图"}))
    project = Project(
        tmp_path, {"Meteor.res": RESOURCES} | {f"{it}/{it}.glb": titled for it in ("sn30", "cave", "sn31")}
    )
    project.write("sn32/sn32.glb", b"damaged")
    project.must_build("game:cave")
    assert "sn32" in project.errors("game:sn30", "game:sn32")
    assert stages_in(project) == [(1, "SN01"), (30, "SN30"), (31, "CAVE")]
    written = (project.out / "game/Meteor.res").read_bytes()
    assert written[:52] + written[54 : len(RESOURCES)] == RESOURCES[:52] + RESOURCES[54:]
    assert res.read(written, "f", None)[1] == res.Resource(5, 30, "新地图", "SN30", {11: 1, 12: 1, 1: 0})
    assert "sn30/glb_asphalt.tga" in zipfile.ZipFile(project.out / "game/sn30.pak").namelist()


def test_a_new_stages_script_starts_it_as_the_pipeline_does_without_one(tmp_path):
    studio = arena()
    for name, keys in (("D_BBox07", {}), ("D_Post", {}), ("D_Post", {}), ("D_Ghost", {"blockplayer": "no"})):
        studio.dummy(name, (5, 5, 0), model="BBox01", **keys)
    for team in "AB":
        studio.dummy(f"D_team{team}01", (0, 0, 1), name=f"team{team}01")
    library = b'InitBoxes(int last) { SetSceneItem("D_BBox07", "attribute", "collision", last == 65); }'
    game = props.models() | {"Meteor.res": RESOURCES, "PScriptLib/Def.h": b"int a;", "PScriptLib/box.pst": library}
    project = Project(tmp_path, game | studio.files("sn99/sn99"))
    project.must_build("game:sn99", "level:sn99")

    def blocking(level_id):
        placements = project.json(f"levels/{level_id}/level.json")["placements"]
        return [it["blocks"] for it in placements if "model" in it]

    assert blocking("sn99") == [True, True, True, False]
    for path, data in tree(project.out / "game").items():
        project.write(path, data + b"// Changed, so that it is run.\r\n" * path.endswith(".pst"))
    project.must_build("level:99")
    assert blocking(99) == [True, True, True, False]
    assert project.json("levels/99/level.json")["modes"] == ["free-for-all", "assassination", "team-deathmatch"]


def test_a_script_of_ours_is_written_again_and_one_of_the_users_is_copied(tmp_path):
    studio = arena()
    project = Project(tmp_path, props.models() | {"Meteor.res": RESOURCES} | studio.files("sn99/sn99"))
    project.must_build("game:sn99")
    studio.dummy("D_Post", (5, 5, 0), model="BBox01")
    for path, data in (tree(project.out / "game") | studio.files("sn99/sn99")).items():
        project.write(path, data)
    project.must_build("game:sn99")
    assert b'"D_Post", "attribute", "collision", 1' in (project.out / "game/sn99/sn99.pst").read_bytes()
    mod = Project(tmp_path / "mod", {"sn99/sn99.pst": b"Scene_OnInit() { }"})
    project.must_build("game:sn99", mod=mod.raw)
    assert (project.out / "game/sn99/sn99.pst").read_bytes() == b"Scene_OnInit() { }"


@pytest.mark.windows
def test_names_that_the_game_cannot_hold_are_changed(tmp_path):
    studio = arena()
    for name in ("a b😀", "城墙" * 10 + "1", "城墙" * 10 + "2"):
        studio.add(name, (0, 0, -9), [(box((0, 0, 0), (1, 1, 1)), Paint(None))])
    project = stages.game(tmp_path, studio)
    (warning,) = project.must_build("game").warnings
    meshes, described = glbs.game_files(project.out / "game", "sn99")
    names = ["Floor", "a_b", "城墙" * 6, "城墙" * 6 + "#2"]
    assert [it.name for it in meshes.objects] == [it.name for it in described.entries[:4]] == names
    assert '"a b😀" → a_b' in str(warning.message)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"note": 'x"\n}\nObject'}, 'cannot hold the key "note" of Floor'),
        ({"name": "n" * 32}, "of Floor. Use up to 31 bytes"),
    ],
)
def test_a_key_that_the_game_cannot_hold_is_refused(tmp_path, keys, message):
    glb = glbs.changed(glbs.ordinary(), lambda it: glbs.node(it, "Floor").update(extras={"properties": keys}))
    assert message in Project(tmp_path, {"sn30/sn30.glb": glb}).errors("game")
