"""What the rest of the pipeline asks of a game. docs/adding-a-game.md walks through it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import Struct

from pipeline.engine.steps import Work
from pipeline.findings import Finding, misread
from pipeline.games.copies import differing_copy, digest_of_words, newer_than, rivals_in_mods
from pipeline.io.files import Files, key_of
from pipeline.io.sources import Read, Source
from pipeline.phrases import NOTHING, Phrase, phrase, term
from pipeline.scene.catalogue import Catalogue, Kind, Level
from pipeline.scene.materials import Material, Sun
from pipeline.scene.roster import Roster
from pipeline.scene.start import Starts
from pipeline.scene.textures import IMAGE_SUFFIXES as IMAGE_SUFFIXES
from pipeline.scene.textures import Texture
from pipeline.settings.schema import Settings

if TYPE_CHECKING:
    from pipeline.engine.build import Build
    from pipeline.scene.animation import Animation
    from pipeline.scene.asset import Asset
    from pipeline.scene.tree import Scene


class AssetFiles(Struct):
    """The files that make one asset. The game names each part; the first is the main one."""

    kind: Kind
    name: str
    parts: dict[str, Source]
    arguments: dict[str, Any] = {}
    """Whatever else the game's reader needs."""
    variant: str = ""
    """Tells it from the same asset with other choices."""

    @property
    def key(self) -> str:
        return f"{self.kind}/{self.name}" + (f"@{self.variant}" if self.variant else "")

    @property
    def main(self) -> Source:
        return next(iter(self.parts.values()))


class ReadOptions(Struct, frozen=True):
    scale: float
    encoding: str | None


class Progress(Struct):
    """How far the game's own loading bar would get."""

    bars: list[str]
    reached: int


class Verdict(Struct):
    findings: list[Finding]
    loading: Progress | None = None


class StartRules(Struct):
    """A worker calls `function` with a job, the stage, each model's number of clips, the modes, and `arguments`."""

    function: Callable[..., Starts]
    arguments: dict[str, Any]
    findings: list[Finding] = []


class Inspection(Struct):
    """What `doit check` hands a game."""

    level: Level
    files: AssetFiles
    scene: Scene
    options: ReadOptions
    read: Read


class Game(ABC):
    """Methods run while planning, on every build, so they import no numpy. Static methods run in workers."""

    name: ClassVar[str]
    scale: ClassVar[float]
    """Metres per game unit."""
    eye_height: ClassVar[float]
    """In game units."""
    modes: ClassVar[tuple[str, ...]] = ()
    known_by: ClassVar[Phrase]
    """The files that `recognises` looks for, in words."""
    level_files: ClassVar[Phrase]
    """The files that make a level, in words."""
    takes_maps: ClassVar[bool] = False
    """Whether one file from anywhere, named with map=, can be a stage."""
    mesh_suffixes: ClassVar[tuple[str, ...]] = ()
    """The formats in which a stage or a model may be saved."""

    def __init__(self, files: Files, build: Build, settings: Settings, maps: dict[str, Source]) -> None:
        self.files = files
        self.settings = settings
        self.compute = build.compute
        self.digest_of = build.digests.of
        self.newer_than = partial(newer_than, build)
        self.options = ReadOptions(settings.scale or self.scale, settings.encoding)
        self.eye_metres = self.eye_height * self.options.scale
        self.maps = maps
        self._assets: dict[Kind, dict[str, AssetFiles]] = {}

    @staticmethod
    @abstractmethod
    def recognises(files: Files) -> bool: ...

    @staticmethod
    def accepts(files: Files) -> bool:
        """Returns whether it can build from a folder that no game recognises."""
        return False

    @cached_property
    @abstractmethod
    def catalogue(self) -> Catalogue:
        """Every level, whether or not its files are there."""

    @abstractmethod
    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        """By name, in lower case."""

    def assets(self, kind: Kind) -> dict[str, AssetFiles]:
        if kind not in self._assets:
            self._assets[kind] = self.find_assets(kind)
        return self._assets[kind]

    @property
    def stages(self) -> dict[str, AssetFiles]:
        return self.assets("stage")

    @property
    def models(self) -> dict[str, AssetFiles]:
        return self.assets("model")

    @abstractmethod
    def find_texture(self, asset: AssetFiles, material: Material, embedded: Source | None = None) -> Texture:
        """For a material that has one. `embedded` is the image of that name which the asset holds itself."""

    @abstractmethod
    def images(self) -> dict[str, Callable[[bool], Texture]]:
        """Every image that the game has, as FOLDER/NAME, and how to find it with or without its alpha."""

    @staticmethod
    @abstractmethod
    def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset: ...

    def titles(self, kind: Kind) -> dict[str, str]:
        """Returns the display name of each asset of a kind, or an empty one."""
        return dict.fromkeys(self.assets(kind), "")

    @property
    def roster(self) -> Roster:
        return Roster()

    def with_choices(self, asset: AssetFiles, choices: dict[str, str], notes: list[Phrase]) -> AssetFiles:
        """The asset with a detail, a team's colours or a weapon, where the game has those."""
        return asset

    def find_sound(self, name: str) -> Source | None:
        return None

    def music_file(self, level: Level) -> str | None:
        """Its name, for `find_sound`."""
        return None

    @staticmethod
    def read_shared_frames(source: Source, read: Read, options: ReadOptions) -> Animation:
        """For a game whose fighters have a part called "shared"."""
        raise NotImplementedError

    def sun(self, level: Level | None) -> Sun | None:
        """Returns the light of a level, or of an asset on its own. A game without lit materials has none."""
        return None

    def describe_ids(self) -> Phrase:
        """Where the levels' ids come from, if that may differ from one copy of the game to another."""
        return NOTHING

    def start_rules(self, stage: AssetFiles) -> StartRules | None:
        """None where every prop starts as its stage says."""
        return None

    @staticmethod
    def check_level(inspection: Inspection) -> Verdict:
        """What the game's own rules say. Missing and damaged files are found without this."""
        return Verdict([])

    def hidden_images(self, asset: AssetFiles, material: Material) -> list[tuple[Source, Source]]:
        """Each file of a texture that hides another file, with that file. `doit check` compares them."""
        return []

    def differing_copies(self, asset: AssetFiles) -> list[Finding]:
        """A stray copy may be used in place of the file that the user edits."""
        findings = []
        for used in (source for source in asset.parts.values() if source.root == "raw"):
            copies = self.files.every(key_of(used).rpartition("/")[2])
            if others := [other for other in copies if other is not used and self._differ(other, used)]:
                findings.append(differing_copy(used, others))
        return findings

    def unused_in_mods(self, used: dict[str, Source]) -> Iterator[Finding]:
        """`used` has all the files that a command's steps read, by their keys."""
        for source in (source for source in used.values() if source.root == "raw"):
            rivals = rivals_in_mods(self.files, source, (self.mesh_suffixes, IMAGE_SUFFIXES))
            if others := [other for other in rivals if other.key not in used and self._differ(other, source)]:
                yield differing_copy(source, others)

    def _differ(self, one: Source, other: Source) -> bool:
        def words(source: Source) -> str:
            return self.compute(f"words:{source.label}", Work(digest_of_words, source=source), str)

        return self.digest_of(one) != self.digest_of(other) and words(one) != words(other)

    @staticmethod
    @abstractmethod
    def sample() -> dict[str, bytes]:
        """A small game of our own, by path."""


def missing_image(kind: str, name: str, asker: Source, where: Phrase, consequence: Phrase, remedy: Phrase) -> Finding:
    message = phrase('The {kind} "{name}" is not in {where}.', kind=term(kind), name=name, where=where)
    return Finding("warning", f"missing-{kind}", asker.label, None, message, consequence, misread(name) or remedy, name)
