"""After any edits, damage and interruptions, a build gives the bytes of a clean one."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test
from support import stages
from support.project import Project, differing, image, tree

from pipeline.commands import progress
from pipeline.engine import digests
from pipeline.engine.build import Build
from pipeline.engine.forecast import forecast
from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.sample import props, writers
from pipeline.games.meteor.sample.studio import ALPHA, GLOW, Paint
from pipeline.tasks import goals, opening

pytestmark = pytest.mark.slow


IMAGES = ["amist.jpg", "amist.bmp", "f0.jpg", "f1.jpg", "wood.jpg"]
SETTINGS = [
    "",
    "mode: siege",
    "scale: 1",
    "shadow_strength: 0.5",
    "levels: {sn01: {hide: Mist, blend: {wood.jpg: shadow}, optional: yes}}",
    "levels: {sn01: {probes: {p: {size: 4}}, reflect: {Floor: {probe: p}}, clips: {D_Box: 1}, optional: yes}}",
]


def stage(name, shift):
    studio = stages.unlit()
    for label, paint in (
        ("Floor", Paint("wood.jpg")),
        ("Mist", Paint("amist.jpg", ALPHA)),
        ("Fire", Paint("f.ifl", GLOW)),
    ):
        studio.add(label, (shift, 0, len(label)), [(stages.square(), paint)])
    studio.dummy("D_Box", (shift, 5, 0), model="BBox01", ticket="1,6" if shift else "3,6")
    studio.dummy("D_Bun", (0, 5, 0), model="Item01" if shift % 2 else "Trap01")
    return studio.files(f"{name}/{name}")


@cache
def tiny_game():
    textures = {name: image((9, 99, 199), "BMP" if name.endswith("bmp") else "JPEG") for name in IMAGES}
    textures["f.ifl"] = b"f0.jpg\nf1.jpg"
    paks = {f"{pak}.pak": writers.write_pak(pak, textures) for pak in ("sn01", "sn02", "ctexture")}
    return props.models() | paks | stage("sn01", 0) | stage("sn02", 1)


class Interrupt(progress.Silent):
    def __init__(self, after):
        super().__init__()
        self.left = after

    def add_success(self, task):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt


class Builds(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.project = Project(tempfile.mkdtemp(), tiny_game())
        self.knows_its_files = True
        for path in self.project.raw.rglob("*"):
            os.utime(path, (1e9, 1e9))
        self.build([])

    def teardown(self):
        try:
            self.build([])
        finally:
            shutil.rmtree(self.project.root)

    def pick(self, folder, number):
        # The level table is absent, so one model stays, by which the folder is known as a game.
        files = sorted(path for path in folder.rglob("*") if path.is_file() and path.name not in ("lock", "Trap01.gmb"))
        return files[number % len(files)]

    @rule(
        place=st.sampled_from(["sn01.pak", "ctexture.pak", "sn01", "TexturePatch", "other"]),
        name=st.sampled_from(IMAGES),
        shade=st.integers(0, 3),
    )
    def paint(self, place, name, shade):
        data = image((shade * 60, 0, 0), "BMP" if shade % 2 else "JPEG") if shade else None
        if place.endswith(".pak") and (self.project.raw / place).exists():
            with suppress(Exception):  # It may have been damaged.
                self.project.repak(place[:-4], {name: data})
        elif data and not place.endswith(".pak"):
            self.project.write(f"{place}/{name}", data)

    @rule(frames=st.lists(st.sampled_from(["f0.jpg", "f1.jpg", "f2.jpg"]), min_size=1, max_size=3))
    def edit_flip_book(self, frames):
        self.project.write("sn01/f.ifl", "\n".join(frames))

    @rule(shift=st.integers(0, 3), name=st.sampled_from(["sn01", "sn02", "sn03"]))
    def edit_stage_keeping_size_and_mtime(self, shift, name):
        for path, data in (
            stage(name, shift) | {f"Level/{name}.wp": writers.write_wp([wp.Point([shift, 0, 0])])}
        ).items():
            self.project.write(path, data)
            os.utime(self.project.raw / path, (1e9, 1e9))

    @rule(number=st.integers(0, 99), how=st.sampled_from(["delete", "to unity", "shout", "cut"]))
    def disturb_source(self, number, how):
        path = self.pick(self.project.raw, number)
        if how == "delete":
            path.unlink()
        elif how == "cut":
            path.write_bytes(path.read_bytes()[:30])
        else:
            path.rename(path.with_name(path.name.upper() if how == "shout" else path.name + ".bytes"))

    @rule()
    def restore_sources(self):
        shutil.rmtree(self.project.raw)
        for path, data in tiny_game().items():
            self.project.write(path, data)

    @rule(text=st.sampled_from(SETTINGS))
    def change_settings(self, text):
        self.project.settings.write_text(text)

    @rule(number=st.integers(0, 99), how=st.sampled_from(["delete", "flip", "cut"]))
    def damage_output(self, number, how):
        path = self.pick(self.project.out, number)
        data = path.read_bytes()
        path.write_bytes(data[:-3] if how == "cut" else data[:-2] + b"?" + data[-1:])
        if how == "delete":
            path.unlink()
        # Without its records a build cannot know which leftovers are its own, and leaves them.
        self.knows_its_files &= not path.name.startswith("journal")

    @rule(after=st.integers(0, 6))
    def interrupted_build(self, after):
        with suppress(KeyboardInterrupt):
            self.project.build(reporter=Interrupt(after))

    @rule(words=st.sampled_from([[], ["level"], ["stage"]]))
    def build(self, words):
        with tempfile.TemporaryDirectory() as folder:
            clean, wanted = self.project.build(*words, build=folder), tree(folder)
        with opening.opened(self.project.config()) as ws:
            forecasts = forecast(ws.build, goals.with_index(ws, goals.steps_for(ws, words)))
        result, found = self.project.build(*words), tree(self.project.out)
        assert not {step.name for step, expected in forecasts.items() if expected.verdict == "fresh"} & {
            *result.tally.ran
        }
        assert not result.tally.tracebacks
        assert set(result.tally.errors) == set(clean.tally.errors)
        assert result.warnings == clean.warnings
        pruned = not words and result.succeeded and self.knows_its_files
        assert not differing(found if pruned else {path: found.get(path) for path in wanted}, wanted)


@pytest.fixture(autouse=True)
def believe_stamps_at_once(monkeypatch):
    """Or every file here would be too young for its stamp to count. Builds between edits outlast a clock tick."""
    monkeypatch.setattr(digests, "_CLOCK_TICK_NS", 12_000_000)


def test_a_build_is_always_what_a_clean_one_would_be():
    run_state_machine_as_test(
        Builds, settings=settings(max_examples=settings().max_examples // 3, stateful_step_count=14)
    )


def _blind_to(kind):
    causes = Build.causes
    return Build, "causes", lambda build, step: (cause for cause in causes(build, step) if cause[0] != kind)


@pytest.mark.parametrize(
    "sabotage",
    [
        (digests, "_status_stamp", lambda status: f"{status.st_size} {status.st_mtime_ns}"),
        *map(_blind_to, ("source", "argument", "damaged")),
    ],
    ids=["no ctime", "sources", "arguments", "outputs"],
)
def test_the_machine_catches_broken_freshness(monkeypatch, sabotage):
    monkeypatch.setattr(*sabotage)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(
            Builds,
            settings=settings(
                max_examples=1000, stateful_step_count=14, phases=[Phase.generate], report_multiple_bugs=False
            ),
        )
