"""A scene is an asset with the models, effects and sounds that it places.

Plans see a scene as a `ScenePlan`, and steps take it as a `StoredScene`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field
from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.steps import Job, Shared, Step, Waiting, wait_for_all
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding, did_you_mean, misread
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.phrases import phrase, term
from pipeline.scene.catalogue import Kind
from pipeline.scene.materials import Blend
from pipeline.scene.options import SceneOptions
from pipeline.scene.summary import Placement, Summary, require_level_size
from pipeline.steps import assets, starts
from pipeline.steps.assets import ParsedAsset, StoredAsset
from pipeline.steps.graph import Graph
from pipeline.steps.sounds import sound_step
from pipeline.steps.surfaces import Surfaces, require_few_frames, surface_plan

if TYPE_CHECKING:
    from pipeline.scene.compose import Assets
    from pipeline.scene.tree import Scene


class StoredScene(Struct):
    """A `StoredScene` holds all that a scene is composed from, in the form that a step takes as an argument."""

    root: StoredAsset
    models: dict[str, StoredAsset]
    effects: dict[str, StoredAsset]
    sounds: dict[str, str]
    starts: Source | None
    options: SceneOptions
    flake: Source | None
    merged_as: str | None = None
    """This is the level's id if the scene is to be merged, and otherwise None."""

    def assets(self, job: Job) -> Assets:
        from pipeline.scene.compose import Assets

        models, effects = ({name: it.load(job) for name, it in own.items()} for own in (self.models, self.effects))
        return Assets(self.root.load(job), models, effects, self.sounds, self.flake.path if self.flake else None)

    def compose(self, job: Job) -> Scene:
        from pipeline.scene.compose import compose

        return compose(self.assets(job), self.options, starts.load(job.read(self.starts)) if self.starts else {})

    def merged(self, scene: Scene) -> Scene:
        from pipeline.scene.passes.merging import merged

        return scene if self.merged_as is None else merged(scene, self.merged_as)

    def at_start(self, job: Job) -> Scene:
        from pipeline.scene.passes.start import at_start

        return at_start(self.compose(job))


class Textured(Struct):
    """`Textured` is a scene with the images that one writer chose."""

    scene: StoredScene
    surfaces: dict[str, Surfaces]
    """This holds the surfaces of each asset, by the asset's key."""

    @property
    def images(self) -> dict[str, Source]:
        flake = {self.scene.flake.path: self.scene.flake} if self.scene.flake else {}
        return {path: image for own in self.surfaces.values() for path, image in own.images.items()} | flake


class ScenePlan(Struct, frozen=True):
    """A `ScenePlan` is an asset that has been read, with every existing asset and sound that it places in any mode."""

    graph: Graph
    root: ParsedAsset
    models: dict[str, ParsedAsset] = {}
    effects: dict[str, ParsedAsset] = {}
    sounds: dict[str, Step] = {}
    options: SceneOptions = field(default_factory=SceneOptions)
    starts: Source | None = None
    blends: dict[str, Blend] = {}
    level_id: str = ""
    """This is the id of the level whose settings gave `blends`."""
    flake: Source | None = None

    @property
    def assets(self) -> list[ParsedAsset]:
        return [self.root, *self.models.values(), *self.effects.values()]

    @property
    def shapes(self) -> StoredScene:
        """Returns the scene without its images."""
        return self._stored(lambda asset: StoredAsset(asset.source))

    def textured(self, choose: VariantChooser) -> Waiting[Textured]:
        parts, frames = {}, 0
        for asset in self.assets:
            plan = surface_plan(self.graph, asset, choose, self.blends, self.level_id)
            require_few_frames(frames := frames + plan.listed_frames, self.root.summary)
            parts[asset.files.key] = plan.made
        surfaces = dict(zip(parts, (yield from Shared.wait_for_all(list(parts.values()))), strict=True))
        return Textured(
            self._stored(lambda asset: StoredAsset(asset.source, surfaces[asset.files.key].by_key)), surfaces
        )

    def with_more(
        self, effects: Sequence[Placement] = (), models: Sequence[Placement] = (), sounds: Sequence[str] = ()
    ) -> Waiting[ScenePlan]:
        """Returns the plan with extra effects, models and sounds, which the root asset's source does not name."""
        own = self.root.summary
        more = replace(own, effects=[*own.effects, *effects], placements=[*own.placements, *models], sounds=[*sounds])
        return (yield from _with_parts(self, more)) if effects or models or sounds else self

    def sound_files(self) -> Waiting[dict[str, Source]]:
        """Returns the scene's sounds, by path."""
        results = yield from wait_for_all(list(self.sounds.values()))
        return {path: source for done in results for path, source in done.sources.items()}

    def _stored(self, stored: Callable[[ParsedAsset], StoredAsset]) -> StoredScene:
        models, effects = ({name: stored(asset) for name, asset in own.items()} for own in (self.models, self.effects))
        sounds = {name: layout.sound(name) for name in self.sounds}
        return StoredScene(stored(self.root), models, effects, sounds, self.starts, self.options, self.flake)


def plan_scene(graph: Graph, files: AssetFiles) -> Waiting[ScenePlan]:
    return graph.shared(f"parts:{files.key}", lambda: _read_parts(graph, files)).wait()


def _read_parts(graph: Graph, files: AssetFiles) -> Waiting[ScenePlan]:
    root = yield from assets.read(graph, files)
    alone = ScenePlan(graph, root, options=SceneOptions(sun=graph.game.sun(None), eye_height=graph.game.eye_metres))
    return (yield from _with_parts(alone, root.summary))


def _with_parts(plan: ScenePlan, root: Summary) -> Waiting[ScenePlan]:
    graph, sounds, holders = plan.graph, dict(plan.sounds), [root]
    placed: dict[Kind, dict[str, ParsedAsset]] = {"model": dict(plan.models), "effect": dict(plan.effects)}
    # A stage places models and effects, its models may place effects, and an effect may place models.
    for with_effects in (True, True, False):
        new: dict[str, AssetFiles] = {}
        for summary in holders:
            wanted: dict[Kind, list[Placement]] = {
                "model": summary.placements,
                "effect": summary.effects * with_effects,
            }
            for kind, placement in [(own, placement) for own in wanted for placement in wanted[own]]:
                if not (found := graph.game.assets(kind).get(placement.asset)):
                    yield _missing(graph, kind, summary, placement)
                elif found.name not in placed[kind]:
                    new[found.key] = found
            for name in summary.sounds:
                if step := sound_step(graph, name):
                    sounds[name] = step
                else:
                    words = (
                        phrase('The sound "{name}" is not in the game.', name=name),
                        phrase("It is silent."),
                        misread(name) or phrase("Add the file."),
                    )
                    yield Finding("warning", "missing-sound", summary.placed_in, None, *words, name)
        parsed = yield from assets.read_all(graph, list(new.values()))
        for asset in parsed:
            placed[asset.files.kind][asset.files.name] = asset
        holders = [asset.summary for asset in parsed]
    require_level_size(root, summaries(placed["model"]), summaries(placed["effect"]))
    return replace(plan, models=placed["model"], effects=placed["effect"], sounds=sounds)


def summaries(parsed: dict[str, ParsedAsset]) -> dict[str, Summary]:
    return {name: asset.summary for name, asset in parsed.items()}


def _missing(graph: Graph, kind: Kind, holder: Summary, placement: Placement) -> Finding:
    name = placement.asset
    nearest = graph.once(("nearest", kind, name), lambda: did_you_mean(name, graph.game.assets(kind), 0.85))
    remedy = (
        misread(placement.as_written)
        or nearest
        or phrase("Add its files beside those of the other {kind}s.", kind=term(kind))
    )
    message = phrase(
        '{placement} places the {kind} "{as_written}", which the game does not have.',
        placement=placement.label,
        kind=term(kind),
        as_written=placement.as_written,
    )
    return Finding(
        "warning", f"missing-{kind}", holder.placed_in, placement.line, message, phrase("It is left out."), remedy, name
    )
