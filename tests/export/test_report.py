"""What the report says. tests/viewer/test_report_page.py tries it in a browser."""

import html
import io
import re
from base64 import b64decode

import numpy as np
import pytest
from PIL import Image
from support.project import Project, image, tree

from pipeline.games.ballance.sample.game import Map
from pipeline.games.meteor.formats import ef
from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.effects import keys, sparks
from pipeline.games.meteor.sample.studio import ALPHA, Paint, Studio
from pipeline.games.shapes import box


class Page:
    def __init__(self, project):
        self.html = (project.out / "report/index.html").read_text("utf-8")

    def markup(self, name):
        return re.search(rf'<(article|section)[^>]* id="{re.escape(name)}".*?</\1>', self.html, re.DOTALL)[0]

    def text(self, name):
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", self.markup(name))).split())

    def picture(self, name):
        return np.asarray(Image.open(io.BytesIO(b64decode(re.search(r'base64,([^"]*)', self.markup(name))[1])))).astype(
            int
        )


@pytest.fixture(scope="module")
def reported(tmp_path_factory, sample_files):
    """The sample game with its report. Tests only look at it."""
    made = Project(tmp_path_factory.mktemp("reported"), sample_files, Project.SAMPLE_SETTINGS)
    made.must_build("report")
    return made


def test_a_damaged_weapon_stops_only_its_own_card(project):
    project.write("cmodel/Axe.gmb", b"junk")
    assert "cmodel/Axe.gmb" in project.errors("report")
    page = Page(project)
    assert re.search(r"cmodel/Axe.gmb: At offset 0.* model:axe \( it has no files \)$", page.text("failed"))
    assert "It failed, so there is no picture." in page.text("model:axe")
    assert page.picture("level:15").std() > 10


def test_it_says_what_was_kept_old_and_why(project):
    project.must_build("report")
    assert 'id="failed"' not in Page(project).html
    before = tree(project.out)
    project.write("sn14/sn14.gmb", b"")
    project.repak("ctexture", {"crate.jpg": image((9, 9, 9))})
    project.errors("report")
    assert [path for path, data in tree(project.out).items() if data != before[path]] == ["report/index.html"]
    page = Page(project)
    assert re.search(r"sn14/sn14.gmb: .* level:15 \( its old files were kept \)", page.text("failed"))
    for task in ("level:2", "model:bbox01"):
        assert f"{task} ( its old files were kept ) It was built, but not put in place, since level:15" in page.text(
            "failed"
        )
        assert "Not updated" in page.text(task)
    assert "Not updated" not in page.text("model:item01")


def test_it_is_written_when_the_level_table_is_damaged(project):
    project.write("Meteor.res", b"junk")
    project.errors("report")
    assert Page(project).text("failed").count("Meteor.res") == 1
    assert "models/bbox01.gltf" in Page(project).text("model:bbox01")


def test_every_warning_is_listed_once_with_who_asks(project):
    project.repak("ctexture", {"crate.jpg": None})
    project.replace("sn01/sn01.des", '"Trap01"', '"Trap0l"')
    project.write("Backup/old/sn14.des", b"")
    project.write("sn77/sn77.gmb", b"")
    warnings = project.must_build("report", strict=1).warnings
    page = Page(project)
    assert len(warnings) == page.markup("warnings").count("<li") == 4
    assert all(str(warning) in page.text("warnings") for warning in warnings)
    assert "[missing-texture:crate.jpg] Needed by: level:2 level:15 model:bbox01" in page.text("warnings")
    assert "strict=1" in page.text("failed")
    assert "sn77 · sn77 Its files are not all there. It needs sn77.des" in page.text("left-out")
    project.must_build("report", accept="missing-texture")
    assert "crate.jpg" not in Page(project).text("warnings")


def test_what_check_finds_is_shown_and_does_not_fail_the_build(project):
    project.replace("sn01/sn01.des", 'model="Trap01"', 'modle="Trap01"')
    project.replace("sn14/sn14.des", "ticket=5", "ticket=9")
    result = project.must_build("report", strict=1)
    assert result.succeeded
    page, (error, warning) = Page(project), project.check()
    assert f"{error['file']}:{error['line']}: {error['message']}" in page.text("errors")
    assert page.text("errors").endswith("Needed by: level:15")
    assert f"{warning['file']}:{warning['line']}: {warning['message']}" in page.text("warnings")
    assert page.text("level:15").endswith("Errors: 1")
    assert page.text("level:2").endswith("Warnings: 1")
    assert 'id="failed"' not in page.html
    project.must_build("report", accept="unknown-key")
    assert "There are none." in Page(project).text("warnings")


def test_a_ballance_map_that_cannot_be_finished_is_an_error(ballance):
    level = Map()
    del level.groups["PE_Levelende"]
    (path := ballance.root / "endless.nmo").write_bytes(level.save())
    ballance.must_build("report", map=path)
    assert "The level cannot be finished." in Page(ballance).text("errors")


def test_a_mod_s_unused_file_is_a_warning_of_the_page_and_of_the_build(project):
    (project.root / "mod/sn14").mkdir(parents=True)
    (project.root / "mod/sn14/stone.png").write_bytes(b"other")
    (warning,) = project.must_build("report", mod=project.root / "mod").warnings
    assert "the mod's sn14/stone.png" in str(warning.message)
    assert str(warning) in Page(project).text("warnings")


def test_a_card_names_its_sources_and_its_users(project):
    studio = Studio()
    studio.add("Bowl", (0, 0, 0), [(box((0, 0, 0), (9, 9, 9)), Paint(None))])
    studio.dummy("Fire", (0, 0, 9), effect="Embers")
    for path, data in studio.files("cmodel/Brazier").items():
        project.write(path, data)
    project.replace("pmodel/P0.POS", "link 0", "link 0   EffectID BoxHit")
    project.replace("sn01/sn01.des", '"Trap01"', '"Brazier"')
    project.must_build("report")
    page = Page(project)
    assert "cmodel/Brazier.gmb cmodel/Brazier.des → models/brazier.gltf" in page.text("model:brazier")
    assert "sn01/sn01.gmb sn01/sn01.des" in page.text("level:2")
    for task, users in {
        "model:brazier": "level:2",
        "model:bbox01": "level:2 level:15",
        "effect:embers": "level:2 level:15 model:brazier",
        "effect:boxbrk": "level:2 level:15",
        "effect:boxhit": "level:2 level:15 fighter:p0",
    }.items():
        assert page.text(task).endswith(f"Used by: {users}")


def listed_in(page, section):
    """Returns the name of each texture or sound, with the tasks that use it."""
    return re.findall(r"<h3>(.*?)</h3>|>((?:level|fighter):\w+)</a>", page.markup(section).partition('"grid')[2])


@pytest.mark.parametrize("was_built", [False, True])
def test_a_damaged_prop_takes_no_other_texture_sound_or_path_away(project, reported, was_built):
    if was_built:
        project.must_build("report")
    project.write("cmodel/Item01.gmb", b"junk")
    project.errors("report")
    page, whole = Page(project), Page(reported)
    assert set(listed_in(whole, "textures")) - set(listed_in(page, "textures")) <= {("gem.jpg", "")}
    assert listed_in(page, "sounds") == listed_in(whole, "sounds")
    assert re.search(r"could not be read, .*: model:item01 ", page.text("textures"))
    assert ("It is not in the build directory" in page.text("textures")) != was_built
    assert "→ levels/15/level.gltf meteor-pipeline pack:15 Not updated" in page.text("level:15")
    assert "cmodel/Item01.gmb cmodel/Item01.des → models/item01.gltf" in page.text("model:item01")
    assert "Used by: level:2 level:15" in page.text("model:item01")


def test_a_damaged_texture_is_listed_with_all_the_others(project, reported):
    project.repak("sn14", {"stone.jpg": b"junk"})
    project.errors("report")
    page = Page(project)
    assert listed_in(page, "textures") == listed_in(Page(reported), "textures")
    assert "sn14.pak/stone.jpg It could not be converted. Used by: level:15" in page.text("textures")


def test_figures_and_files_agree_with_the_build(reported):
    page, gltf = Page(reported), reported.json("levels/2/level.gltf")
    primitives = (p for node in gltf["nodes"] if "mesh" in node for p in gltf["meshes"][node["mesh"]]["primitives"])
    triangles = sum(gltf["accessors"][primitive["indices"]]["count"] for primitive in primitives) // 3
    assert f"triangles {triangles:,} " in page.text("level:2")
    assert f"images {len(gltf['images'])} " in page.text("level:2")
    for folder in ("textures", "sounds"):
        built = {path for path in tree(reported.out) if path.startswith(f"{folder}/")}
        assert set(re.findall(rf"\b{folder}/\S+", page.text(folder))) == built != set()
    size = "{} × {}".format(*Image.open(reported.out / "textures/ctexture/crate.jpg").size)
    assert re.search(
        rf"crate.jpg {size} \d+ kB ctexture.pak/crate.jpg → \S+ Used by: model:bbox01", page.text("textures")
    )
    assert "Used by: level:2 level:15 effect:boxbrk effect:boxhit effect:embers" in page.text("sounds")


def test_each_command_packs_its_card(project):
    project.write("cmodel/a $(b).gmb", (project.raw / "cmodel/Item01.gmb").read_bytes())
    project.must_build("report")
    commands = [html.unescape(command) for command in re.findall(r">meteor-pipeline (.*?)<", Page(project).html)]
    assert '"pack:model/a???b?"' in commands
    project.must_build(*(command.strip('"') for command in commands))
    assert len(list((project.out / "packs").rglob("*.glb"))) == len(commands) == 2 + 1 + 5 + 3


def test_blank_cards_say_why_and_an_effect_is_shown_at_its_best(project):
    turn, square = keys([0, 1]), {"width": 9, "height": 9}
    flash = keys([0, 0.5, 0.6, 0.7, 1], colour=(1, 0, 0), opacity=[0, 0, 1, 0, 0])
    for name, elements in {
        "empty": [],
        "sound": [ef.Element("AUDIO", "A", turn, file="crackle.wav")],
        "sparks": [ef.Element("PARTICLE", "P", turn, particles=sparks(""))],
        "flash": [ef.Element("BILLBOARD", "B", flash, blend=(3, 0, 0), size=square)],
    }.items():
        project.write(f"SFX/{name}.ef", writers.write_ef(elements))
    for name, paint, own in (
        ("unseen", Paint(None), {"visible": "0"}),
        ("clear", Paint(None, ALPHA, tint=(1, 1, 1, 0)), {}),
    ):
        studio = Studio()
        studio.add("Box", (0, 0, 0), [(box((0, 0, 0), (9, 9, 9)), paint)], **own)
        for path, data in studio.files(f"cmodel/{name}").items():
            project.write(path, data)
    project.must_build("report")
    page = Page(project)
    for task, why in {
        "effect:empty": "It has no elements",
        "effect:sound": "It has only sounds",
        "effect:sparks": "It has only particles",
        "model:unseen": "The game draws no part",
        "model:clear": "It is transparent",
    }.items():
        assert page.text(task).startswith(why)
    assert page.picture("effect:flash")[64, 64, 0] > 200


def test_ballance_s_cards_and_a_map_in_place_of_a_level(ballance):
    (path := ballance.root / "Level_01.NMO").write_bytes(Map().save())
    ballance.must_build("report", map=path)
    text = Page(ballance).text("level:1")
    assert "sectors 2 checkpoints 1" in text
    assert "loot" not in text
    assert "The map Level_01.NMO takes the place of the game's own level 1." in text
    ballance.must_build("report")
    assert "takes the place" in Page(ballance).text("level:1")
    ballance.must_build("report", map="")
    assert "takes the place" not in Page(ballance).text("level:1")


def test_a_refreshed_report_shows_a_fighter_as_it_was_asked_for(project):
    project.must_build("report")
    (name,) = (path.stem for path in (project.out / "fighters").glob("*.gltf"))
    unarmed = Page(project).text(f"fighter:{name}")
    project.must_build(f"fighter:{name}", weapon="W0_0", team="A")
    project.must_build()
    armed = Page(project).text(f"fighter:{name}")
    before, after = (int(re.search(r"triangles (\d+)", text)[1]) for text in (unarmed, armed))
    assert after > before


def test_a_pruned_level_leaves_the_report(project):
    project.must_build("report")
    (project.raw / "sn01/sn01.gmb").unlink()
    project.must_build()
    assert "level:2" not in Page(project).html
    assert "Winter Terrace" in Page(project).text("left-out")


@pytest.mark.slow
def test_the_real_game_s_warnings_are_those_of_the_build_and_of_check(data, project):
    project.raw = data / "meteor"
    warnings = project.must_build("report", workers=2).warnings
    page = Page(project)
    assert all(f"[{warning.label}]" in page.text("warnings") for warning in warnings)
    assert page.markup("warnings").count("<li") == len(project.check()) > len(warnings) > 0
    assert page.picture("fighter:p0").std() > 5
