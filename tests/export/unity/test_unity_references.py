"""Users' scenes refer to assets by GUID, and to objects by fileID. Neither may change."""

import pytest
from support import stages
from support.project import image
from support.unity import package_of

from pipeline.games.meteor.sample.studio import GLOW, Paint

pytestmark = pytest.mark.slow


def identities(package):
    """What each GUID and fileID leads to."""
    found = {guid: asset.path for guid, asset in package.by_guid.items()}
    for prefab in (asset for path, asset in package.by_path.items() if path.endswith(".prefab")):
        ids = {id(document.fields): file_id for file_id, document in prefab.documents.items()}
        for one in package.prefab(prefab.path).walk(inactive=True):
            place = f"{one.parent and one.parent.name}/{one.name}"
            found[f"{prefab.guid} {one.components['Transform']['m_GameObject']['fileID']}"] = place
            found |= {f"{prefab.guid} {ids[id(fields)]}": f"{place} {name}" for name, fields in one.components.items()}
    return found


def test_they_survive_a_repaint_and_a_change_of_mode(project):
    before = package_of(project, 15)
    project.repak("sn14", {"stone.jpg": image((1, 2, 3)), "fire1.jpg": image((4, 5, 6))})
    after = package_of(project, 15, mode="team-deathmatch")
    assert after.find("/stone.jpg").data != before.find("/stone.jpg").data
    assert after.prefab()["Modes/team-deathmatch"].active
    assert identities(after) == identities(before)


def test_a_texture_keeps_its_guid_when_it_is_saved_in_another_format(project):
    before = package_of(project, 15).find("/stone.jpg")
    project.repak("sn14", {"stone.jpg": image((1, 2, 3), "PNG")})
    assert package_of(project, 15).find("/stone.jpg.png").guid == before.guid


def test_they_survive_objects_that_are_inserted_before_the_others(tmp_path, sample_files):
    def built(inserts):
        studio = stages.unlit()
        if inserts:
            studio.add("New", (0, 0, 9), [(stages.square(), Paint("a.jpg", GLOW)), (stages.square(), Paint("b.jpg"))])
            studio.dummy("D_New", (0, 0, 9), model="Trap01")
        studio.add("House", (0, 0, 0), [(stages.square(), Paint("a.jpg"))])
        studio.add("River", (0, 0, 5), [(stages.square(), Paint("a.jpg"))]).scroll = (0.5 if inserts else 0.1, 0)
        studio.dummy("D_Box", (0, 0, 0), model="BBox01")
        game = stages.game(tmp_path, studio, {"a.jpg": image((1, 2, 3)), "b.jpg": image((3, 2, 1))})
        for path in (path for path in sample_files if path.startswith(("cmodel/", "ctexture"))):
            game.write(path, sample_files[path])
        return identities(package_of(game, "sn99"))

    assert built(inserts=False).items() < built(inserts=True).items()


def test_two_levels_share_assets_whatever_their_settings(project):
    project.write("FubenBase.txt", "Id\tName\tgoodList\n1\tOne\tsn14\n2\tTwo\tsn14")
    project.settings.write_text(
        "levels: {2: {shadow_strength: 0.5, hide: [Plinth], frames: {D_Trap01: 9},"
        " blend: {crate.jpg: additive, stone.jpg: mask},"
        " reflect: {D_Item01: {probe: centre}}, probes: {centre: {size: 8}}}}"
    )
    one, two = package_of(project, 1), package_of(project, 2)
    shared = one.by_path.keys() & two.by_path.keys()
    assert {path.rpartition("/")[2] for path in shared} >= {
        "Surface.shader",
        "bbox01.prefab",
        "Court.asset",
        "wood.jpg",
    }
    assert [path for path in shared if one.by_path[path] != two.by_path[path]] == []
    assert [guid for guid in one.by_guid.keys() & two.by_guid.keys() if one.by_guid[guid].path not in shared] == []
    assert two.prefab()["Common/D_BBox01/Body"].materials[0].properties["_DstBlend"] == 1
    assert two.prefab()["Stage/Shadow"].materials[0].properties["_Strength"] == 0.5
