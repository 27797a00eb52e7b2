"""After any edits, damage and interruptions, every output is whole, and a build gives the bytes of a clean one."""

import os
import pickle
import shutil
import tempfile
import time
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from support import stages
from support.project import Killed, Project, differing, failing_rename, image, tree
from support.wholeness import products
from xxhash import xxh3_128_digest

from pipeline.commands import progress
from pipeline.engine import stamps
from pipeline.engine.build import Build
from pipeline.engine.publishing import Publisher
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import wp
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import props
from pipeline.games.meteor.sample.studio import ALPHA, GLOW, Paint
from pipeline.games.sample_shapes import ball
from pipeline.requests.asking import Words
from pipeline.update import opening, update
from pipeline.update.schedule import Schedule
from pipeline.update.update import Update

pytestmark = pytest.mark.slow

SHARE = 15 if os.name == "nt" else 3
"""Each example builds many times, and files are slow on Windows."""
CLOCK_TICK = 0.012
"""Seconds."""

IMAGES = ["amist.jpg", "amist.bmp", "f0.jpg", "f1.jpg", "wood.jpg"]
SETTINGS = [
    "",
    "mode: siege",
    "scale: 1",
    "shadow_strength: 0.5",
    "levels: {sn01: {hide: Mist, blend: {wood.jpg: shadow}, optional: yes}}",
    "levels: {sn01: {probes: {p: {size: 4}}, reflect: {Floor: {probe: p}}, clips: {D_Box: 1}, optional: yes}}",
]


NOTHING_TYPED = {"scale": "", "mode": ""}
"""What a build remembers has a machine of its own."""
VARIABLES = st.sampled_from([{}, {"scale": 2}, {"mode": "escort"}])
PARTS = st.sampled_from(["level:sn01", "level:sn02", "model:bbox01", "stage:sn01", "pack:sn01", "texture:f0.jpg"]).map(
    str.split
)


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
    paks = {f"{pak}.pak": write_pak(pak, textures) for pak in ("sn01", "sn02", "ctexture")}
    return props.models() | paks | stage("sn01", 0) | stage("sn02", 1)


class Interrupt(progress.Silent):
    def __init__(self, after):
        super().__init__()
        self.left = after

    def add_success(self, task):
        self.left -= 1
        if self.left < 0:
            raise KeyboardInterrupt


class CleanBuild(NamedTuple):
    files: dict
    errors: set
    warnings: list


class CleanBuilds:
    """What a build from nothing gives in one folder. Examples meet the same sources often, so each is built once."""

    def __init__(self, root):
        self.root, self._known = root, {}

    def of(self, project, *words, **variables):
        """Returns None if the build is refused, as when no stage is left."""
        sources = {str(path): path.is_file() and path.read_bytes() for path in project.raw.rglob("*")}
        key = xxh3_128_digest(pickle.dumps((sorted(sources.items()), project.settings.read_text(), words, variables)))
        if key not in self._known:
            self._known[key] = None
            with tempfile.TemporaryDirectory() as folder, suppress(BuildError):
                result = project.build(*words, build=folder, **variables)
                self._known[key] = CleanBuild(tree(folder), set(result.tally.errors), result.warnings)
        return self._known[key]


class Builds(RuleBasedStateMachine):
    def __init__(self, clean_builds):
        super().__init__()
        self.project, self.clean_builds = Project(clean_builds.root, tiny_game()), clean_builds
        self.has_only_levels = True
        self.whole, self.damaged = set(), set()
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
        files = [path for path in folder.rglob("*") if path.is_file() and path.name not in ("lock", "Trap01.gmb")]
        # The store's names are random, so its files go by their size.
        files.sort(key=lambda path: (path.parent, path.stat().st_size if path.parent.name == "store" else 0, path.name))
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

    @rule(sides=st.integers(3, 5), words=st.none() | PARTS)
    def replace_a_model_that_levels_share(self, sides, words):
        studio = stages.unlit()
        studio.add("Body", (0, 0, 0), [(ball(9, sides * 2), Paint("f.ifl"))])
        for path, data in studio.files("cmodel/BBox01").items():
            self.project.write(path, data)
        if words:
            self.partial_build(words, {})

    @rule(
        frames=st.lists(st.sampled_from(["f0.jpg", "f1.jpg", "f2.jpg"]), min_size=1, max_size=3),
        folder=st.sampled_from(["sn01", "TexturePatch"]),
    )
    def edit_flip_book(self, frames, folder):
        self.project.write(f"{folder}/f.ifl", "\n".join(frames))

    @rule(shift=st.integers(0, 3), name=st.sampled_from(["sn01", "sn02", "sn03"]))
    def edit_stage_keeping_size_and_mtime(self, shift, name):
        for path, data in (stage(name, shift) | {f"Level/{name}.wp": wp.write([wp.Point([shift, 0, 0])])}).items():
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
        name = path.relative_to(self.project.out).as_posix()
        self.damaged.add((name, path.read_bytes() if path.exists() else None))
        # Without its inventory a build cannot know which leftovers are its own, and keeps them.
        self.has_only_levels &= not path.name.startswith(("inventory", ".requests"))

    @rule(after=st.integers(0, 12), variables=VARIABLES)
    def interrupted_build(self, after, variables):
        self.attempt([], variables, reporter=Interrupt(after))

    @rule(words=PARTS, variables=VARIABLES)
    def partial_build(self, words, variables):
        self.has_only_levels &= words[0].startswith("level")
        self.attempt(words, variables)

    @rule(after=st.integers(0, 12), how=st.sampled_from([OSError(28, "No space"), Killed]), variables=VARIABLES)
    def build_that_cannot_publish(self, after, how, variables):
        self.note_what_is_whole(variables)
        with failing_rename(after, how), suppress(BuildError, Killed):
            self.project.build(**NOTHING_TYPED | variables)
        with opening.opened(self.project.config()):  # As any next command does.
            pass

    def attempt(self, words, variables, **options):
        self.note_what_is_whole(variables)
        with suppress(KeyboardInterrupt, BuildError):
            result = self.project.build(*words, **NOTHING_TYPED | variables, **options)
            assert not result.tally.tracebacks
            assert result.succeeded or result.tally.errors or any("is gone" in reason for reason in result.unchanged)

    def note_what_is_whole(self, variables):
        """Each output as a clean build would make it now, in each mode that it may have been asked for in."""
        time.sleep(CLOCK_TICK)  # The build that follows must find the last edit old enough for its stamp to count.
        scale = {"scale": 2} if "scale" in variables else {}
        for mode in ({}, {"mode": "escort"}):
            for words in (["level", "pack"], ["model"], ["stage"]):
                if clean := self.clean_builds.of(self.project, *words, **scale, **mode):
                    self.whole.update(products(clean.files).values())
                if mode:
                    break

    @invariant()
    def every_output_is_wholly_old_or_wholly_new(self):
        for name, product in products(tree(self.project.out)).items():
            assert product in self.whole or product & self.damaged, name

    @rule(words=st.sampled_from([[], ["level"]]))
    def build(self, words):
        self.note_what_is_whole({})
        if not (clean := self.clean_builds.of(self.project, *words)):
            return
        with opening.opened(self.project.config(**NOTHING_TYPED)) as inputs:
            forecasts = Update(inputs, Words(words)).forecast()
        result, found = self.project.build(*words, **NOTHING_TYPED), tree(self.project.out)
        fresh = {step.name for step, expected in forecasts.items() if expected.verdict == "fresh"}
        assert not fresh & {*result.tally.ran}
        assert not result.tally.tracebacks
        assert set(result.tally.errors) >= clean.errors
        if not words and self.has_only_levels:
            assert set(result.tally.errors) == clean.errors
            assert result.warnings == clean.warnings
        if result.succeeded:
            pruned = not words and self.has_only_levels
            assert not differing(found if pruned else {path: found.get(path) for path in clean.files}, clean.files)


@pytest.fixture(autouse=True)
def believe_stamps_at_once(monkeypatch):
    """Or every file here would be too young for its stamp to count."""
    monkeypatch.setattr(stamps, "_CLOCK_TICK_NS", CLOCK_TICK * 1e9)


@pytest.fixture
def new_machine(tmp_path):
    return partial(Builds, CleanBuilds(tmp_path / "game"))


@pytest.mark.windows
def test_a_build_is_always_what_a_clean_one_would_be(new_machine):
    run_state_machine_as_test(
        new_machine, settings=settings(max_examples=settings().max_examples // SHARE, stateful_step_count=14)
    )


def _blind_to(kind):
    causes = Build.causes
    return Build, "causes", lambda *given: (cause for cause in causes(*given) if cause[0] != kind)


def _edit_a_stage(machine):
    for name in ("D_Bun", "D_Bum"):
        machine.project.replace("sn01/sn01.des", "D_Bun", name)
        os.utime(machine.project.raw / "sn01/sn01.des", (1e9, 1e9))
        machine.build([])


def _change_the_scale(machine):
    machine.change_settings("scale: 1")
    machine.build([])


def _damage_an_output(machine):
    (machine.project.out / "index.json").write_text("damaged")
    machine.build([])


def _replace_a_model_while_a_level_fails(machine):
    machine.project.write("sn02/sn02.gmb", b"half")
    machine.replace_a_model_that_levels_share(3, ["level:sn01"])


SABOTAGES = {
    "no ctime": (stamps, "_of_status", lambda status, _: f"{status.st_size} {status.st_mtime_ns}", _edit_a_stage),
    "sources": (*_blind_to("source"), _edit_a_stage),
    "arguments": (*_blind_to("argument"), _change_the_scale),
    "outputs": (*_blind_to("damaged"), _damage_an_output),
    "nothing held back": (update, "held_back", lambda *_: {}, _replace_a_model_while_a_level_fails),
    "only what was asked": (
        Schedule,
        "_refresh",
        lambda *_: [],
        lambda machine: machine.partial_build(["level:sn01"], {"scale": 2}),
    ),
    "nothing undone": (
        Publisher,
        "_undo",
        lambda self: os.remove(self._pending),
        lambda machine: machine.build_that_cannot_publish(9, OSError(28, "No space"), {"scale": 2}),
    ),
}


@pytest.mark.parametrize("sabotage", SABOTAGES)
def test_the_machine_s_checks_catch_a_broken_engine(new_machine, monkeypatch, sabotage):
    """A random search finds each of these too, but takes minutes."""
    *patch, moves = SABOTAGES[sabotage]

    def play():
        machine = new_machine()
        try:
            moves(machine)
            machine.every_output_is_wholly_old_or_wholly_new()
        finally:
            shutil.rmtree(machine.project.root)

    play()
    monkeypatch.setattr(*patch)
    with pytest.raises(AssertionError):
        play()
