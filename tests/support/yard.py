"""The yard is the sample game with two bare stages in place of its own. A page loads them in half the time."""

from pipeline.games.meteor.formats import ef, wp
from pipeline.games.meteor.sample import island, writers
from pipeline.games.meteor.sample.effects import keys
from pipeline.games.meteor.sample.studio import Paint
from pipeline.games.shapes import box
from support import stages
from support.project import Project


def block(studio, label, at, size=(20, 20, 20), /, **own):
    studio.add(label, at, [(box((0, 0, 0), size), Paint(None, tint=(0, 0, 0.3, 1)))], **own)


def _level_2():
    studio = stages.unlit()
    block(studio, "Floor", (0, 0, -5), (100, 100, 10))
    studio.dummy("D_user01", (0, 0, 4), name="user01", ticket="1")
    return studio.files("sn01/sn01")


def _level_15():
    """This stage has one of everything that the panel and the inspector know."""
    studio, unseen = stages.unlit(), {"visible": "0", "blockplayer": "no"}
    block(studio, "Floor", (0, 0, -5), (500, 500, 10))
    block(studio, "Box103", (100, 100, 10))
    block(studio, "Box10", (150, 100, 10))
    block(studio, "Wall", (0, 200, 30), (200, 10, 60), visible="0")
    for name, x in (("hell", -200), ("safe", -140), ("damage5", -80)):
        block(studio, f"Volume_{name}", (x, 120, 20), (40, 40, 40), name=name, **unseen)
    studio.dummy("D_user00", (0, -175, 4), 180, name="user00", ticket="1,6")
    for team, x in (("A", -125), ("B", 125)):
        studio.dummy(f"D_team{team}00", (x, -70, 4), 90 if x < 0 else -90, name=f"team{team}00", ticket="5")
    studio.dummy("D_BBox01", (-128, -150, 4), 12, model="BBox01")
    studio.dummy("D_wpBBox01", (-128, -150, 14), model="W0_0")
    studio.dummy("D_Item01", (0, 150, 14), model="Item01", blockplayer="no")
    studio.dummy("D_Trap01", (190, -90, 0), model="Trap01", name="damage20")
    return studio.files("sn14/sn14") | {"Level/sn14.wp": wp.write(island.waypoints())}


def project(root, sample_files):
    """Returns the yard as a project. Its level table also has a level 4, whose files are missing."""
    kept = {path: data for path, data in sample_files.items() if "sn01" not in path and "sn14" not in path}
    table = [(2, "Winter Terrace", "sn01"), (4, "Lost", "sn04"), (15, "Lantern Lake", "sn14")]
    own = {
        "FubenBase.txt": writers.write_table(table),
        "sn14/sn14.pst": sample_files["sn14/sn14.pst"],
        "SFX/Shout.ef": writers.write_ef([ef.Element("AUDIO", "A", keys([0, 1]), file="crackle.wav")]),
        "SFX/Void.ef": writers.write_ef([]),
    }
    return Project(root, kept | own | _level_2() | _level_15())
