"""`Game` is what the rest of the pipeline asks of a game. docs/adding-a-game.md explains each method."""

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
    """These files make one asset. The game names each part, and the first part is the main one."""

    kind: Kind
    name: str
    parts: dict[str, Source]
    arguments: dict[str, Any] = {}
    """The arguments hold whatever else the game's reader needs."""
    variant: str = ""
    """The variant tells this asset apart from the same asset with other choices."""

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
    """The progress says how far the game's own loading bar would get."""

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
    """An inspection is what `doit check` gives to a game's `check_level`."""

    level: Level
    files: AssetFiles
    scene: Scene
    options: ReadOptions
    read: Read


class Game(ABC):
    """A game's methods run while planning, on every build, so they import no numpy. Static methods run in workers."""

    name: ClassVar[str]
    scale: ClassVar[float]
    """The scale is in metres per game unit."""
    eye_height: ClassVar[float]
    """The eye height is in game units."""
    modes: ClassVar[tuple[str, ...]] = ()
    known_by: ClassVar[Phrase]
    """This phrase describes the files that `recognises` looks for."""
    level_files: ClassVar[Phrase]
    """This phrase describes the files that make a level."""
    takes_maps: ClassVar[bool] = False
    """If this is set, one file from anywhere can be a stage. The user names the file with map=."""
    mesh_suffixes: ClassVar[tuple[str, ...]] = ()
    """A stage or a model may be saved in any of these formats."""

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
        """Returns whether this game can build from a folder that no game recognises."""
        return False

    @cached_property
    @abstractmethod
    def catalogue(self) -> Catalogue:
        """Returns every level, whether or not its files are there."""

    @abstractmethod
    def find_assets(self, kind: Kind) -> dict[str, AssetFiles]:
        """Returns the assets of a kind, keyed by their names in lower case."""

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
        """Returns the texture that a material names. `embedded` is the asset's own image of that name, if any."""

    @abstractmethod
    def images(self) -> dict[str, Callable[[bool], Texture]]:
        """Maps FOLDER/NAME of each of the game's images to a function that finds it, with or without its alpha."""

    @staticmethod
    @abstractmethod
    def read_asset(files: AssetFiles, read: Read, options: ReadOptions) -> Asset: ...

    def titles(self, kind: Kind) -> dict[str, str]:
        """Returns the display name of each asset of a kind. An asset without a display name gets an empty string."""
        return dict.fromkeys(self.assets(kind), "")

    @property
    def roster(self) -> Roster:
        return Roster()

    def with_choices(self, asset: AssetFiles, choices: dict[str, str], notes: list[Phrase]) -> AssetFiles:
        """Returns the asset with the chosen detail, team colours or weapon, where the game has such choices."""
        return asset

    def find_sound(self, name: str) -> Source | None:
        return None

    def music_file(self, level: Level) -> str | None:
        """Returns the name of the level's music file, for `find_sound`."""
        return None

    @staticmethod
    def read_shared_frames(source: Source, read: Read, options: ReadOptions) -> Animation:
        """Reads the frames that fighters share. Only a game whose fighters have a part called "shared" needs this."""
        raise NotImplementedError

    def sun(self, level: Level | None) -> Sun | None:
        """Returns the light of a level, or of an asset on its own. A game without lit materials has none."""
        return None

    def describe_ids(self) -> Phrase:
        """Says where the levels' ids come from, if that may differ from one copy of the game to another."""
        return NOTHING

    def start_rules(self, stage: AssetFiles) -> StartRules | None:
        """Returns the rules that give a stage's starts, or None if every prop starts as the stage says."""
        return None

    @staticmethod
    def check_level(inspection: Inspection) -> Verdict:
        """Checks a level against the game's own rules. Missing and damaged files are found without this method."""
        return Verdict([])

    def hidden_images(self, asset: AssetFiles, material: Material) -> list[tuple[Source, Source]]:
        """Returns each file of a texture that hides another file, paired with that file. `doit check` compares them."""
        return []

    def differing_copies(self, asset: AssetFiles) -> list[Finding]:
        """Warns of each file of an asset that has a different copy, since the user may be editing the unused one."""
        findings = []
        for used in (source for source in asset.parts.values() if source.root == "raw"):
            copies = self.files.every(key_of(used).rpartition("/")[2])
            if others := [other for other in copies if other is not used and self._differ(other, used)]:
                findings.append(differing_copy(used, others))
        return findings

    def unused_in_mods(self, used: dict[str, Source]) -> Iterator[Finding]:
        """Warns of mods' files that lose to a different file. `used` has all that a command's steps read, by key."""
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
        """Returns the files of a small sample game of our own, by path."""


def missing_image(kind: str, name: str, asker: Source, where: Phrase, consequence: Phrase, remedy: Phrase) -> Finding:
    message = phrase('The {kind} "{name}" is not in {where}.', kind=term(kind), name=name, where=where)
    return Finding("warning", f"missing-{kind}", asker.label, None, message, consequence, misread(name) or remedy, name)
