"""An asset with the models, effects and sounds that it places, as steps and as a step's argument."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Job, Step, Waiting
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import Finding, did_you_mean, misread
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.scene.catalogue import Kind
from pipeline.scene.options import LevelOptions
from pipeline.scene.summary import Placement, Summary, require_level_size
from pipeline.scene.textures import Surface, SurfaceKey
from pipeline.tasks import assets, starts
from pipeline.tasks.assets import StoredAsset
from pipeline.tasks.sounds import sound_step
from pipeline.tasks.surfaces import SurfacePlan, require_few_frames
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.scene.level import LevelScene


class StoredLevel(Struct):
    """A `LevelScene` as a step's argument."""

    stage: StoredAsset
    models: dict[str, StoredAsset] = {}
    effects: dict[str, StoredAsset] = {}
    sounds: dict[str, str] = {}
    start: Source | None = None

    def load(self, job: Job, options: LevelOptions) -> LevelScene:
        return self.loader(job)(options, self.start)

    def loader(self, job: Job) -> Callable[[LevelOptions, Source | None], LevelScene]:
        """Reads the assets once, for scenes that differ only in their options and their start."""
        from pipeline.scene.level import LevelScene

        stage = self.stage.load(job)
        models, effects = (
            {name: asset.load(job) for name, asset in own.items()} for own in (self.models, self.effects)
        )
        return lambda options, start: LevelScene(
            stage, models, options, starts.load(job.read(start)) if start else None, effects, self.sounds
        )


class ScenePlan:
    """Make it once the asset's read step has been waited for. Its lists are whole after `shapes` or `textured`."""

    def __init__(self, ws: Workspace, stage: AssetFiles) -> None:
        self._ws, self.stage = ws, stage
        self.summary = assets.summary(ws, stage)
        self.models: dict[str, AssetFiles] = {}
        """Every model that any mode or any effect places, and that exists."""
        self.effects: dict[str, AssetFiles] = {}
        self.sounds: dict[str, Step] = {}
        self.findings: list[Finding] = []
        self._rounds: list[list[AssetFiles]] = []

    @property
    def assets(self) -> list[AssetFiles]:
        return [self.stage, *self.models.values(), *self.effects.values()]

    def surface_plan(self, files: AssetFiles, choose: VariantChooser) -> SurfacePlan:
        return assets.surface_plan(self._ws, files, choose)

    def shapes(self) -> Waiting[StoredLevel]:
        """The scene without its images."""
        start = yield from self._read()
        return self._stored(lambda files: {}, start)

    def textured(self, choose: VariantChooser) -> Waiting[StoredLevel]:
        """The scene with the images that a writer chooses."""
        start = yield from self._read(self.surface_plan(self.stage, choose).step)
        plans, frames = {}, 0
        for files in self.assets:
            plans[files.key] = self.surface_plan(files, choose)
            require_few_frames(frames := frames + plans[files.key].listed_frames, self.summary)
        yield [plan.step for plan in plans.values()]
        return self._stored(lambda files: plans[files.key].surfaces, start)

    def images(self, choose: VariantChooser) -> dict[str, Source]:
        """The files that `textured` has waited for, by path."""
        return {
            path: image for files in self.assets for path, image in self.surface_plan(files, choose).sources.items()
        }

    def sound_files(self) -> Waiting[dict[str, Source]]:
        """Those of its effects, by path."""
        yield list(self.sounds.values())
        return {path: source for step in self.sounds.values() for path, source in step.sources.items()}

    def _read(self, *meanwhile: Step) -> Waiting[Source | None]:
        """Wait until all is parsed. Returns the file that says how the scene starts, if there is one."""
        ws = self._ws
        # A stage places models and effects, its models may place effects, and an effect may place models.
        for depth in range(3):
            if depth == len(self._rounds):
                holders = self._rounds[-1] if self._rounds else [self.stage]
                self._rounds.append([files for holder in holders for files in self._add_placed(holder, depth < 2)])
            if steps := [*(meanwhile if depth == 0 else ()), *(assets.read_step(ws, f) for f in self._rounds[depth])]:
                yield steps
        ws.once(("size", self.stage.key), self._require_size)
        return None

    def _require_size(self) -> None:
        require_level_size(self.summary, self._summaries(self.models), self._summaries(self.effects))

    def _add_placed(self, holder: AssetFiles, with_effects: bool) -> list[AssetFiles]:
        """Returns those that are new."""
        ws, summary, found = self._ws, assets.summary(self._ws, holder), []
        kinds: list[tuple[Kind, list[Placement], dict[str, AssetFiles]]] = [
            ("model", summary.placements, self.models),
            ("effect", summary.effects if with_effects else [], self.effects),
        ]
        for kind, placements, known in kinds:
            for placement in (placement for placement in placements if placement.model not in known):
                if files := ws.game.assets(kind).get(placement.model):
                    found.append(known.setdefault(files.name, files))
                else:
                    self._warn(_missing(ws, kind, summary, placement))
        for name in summary.sounds:
            if step := sound_step(ws, name):
                self.sounds[name] = step
            else:
                words = f'The sound "{name}" is not in the game.', "It is silent.", misread(name) or "Add the file."
                self._warn(Finding("warning", "missing-sound", summary.placed_in, None, *words, name))
        return found

    def _warn(self, finding: Finding) -> None:
        self.findings.append(finding)
        self._ws.warnings.append(finding)

    def _summaries(self, placed: dict[str, AssetFiles]) -> dict[str, Summary]:
        return {name: assets.summary(self._ws, files) for name, files in placed.items()}

    def _stored(self, surfaces: Callable[[AssetFiles], dict[SurfaceKey, Surface]], start: Source | None) -> StoredLevel:
        def stored(files: AssetFiles) -> StoredAsset:
            return StoredAsset(assets.parsed(self._ws, files), surfaces(files))

        models, effects = ({name: stored(files) for name, files in own.items()} for own in (self.models, self.effects))
        return StoredLevel(
            stored(self.stage), models, effects, {name: layout.sound(name) for name in self.sounds}, start
        )


def plan_asset(ws: Workspace, files: AssetFiles) -> Waiting[ScenePlan]:
    yield [assets.read_step(ws, files)]
    return ws.once(("scene", files.key), lambda: ScenePlan(ws, files))


def _missing(ws: Workspace, kind: Kind, holder: Summary, placement: Placement) -> Finding:
    name = placement.model
    nearest = ws.once(("nearest", kind, name), lambda: did_you_mean(name, ws.game.assets(kind), 0.85))
    remedy = misread(placement.as_written) or nearest or f"Add its files beside those of the other {kind}s."
    message = f'{placement.name} places the {kind} "{placement.as_written}", which the game does not have.'
    return Finding(
        "warning", f"missing-{kind}", holder.placed_in, placement.line, message, "It is left out.", remedy, name
    )
