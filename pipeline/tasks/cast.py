"""The stage, models and textures of one level: what all of its steps start from."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline.engine.steps import Job, Step
from pipeline.findings import Finding, did_you_mean
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Level
from pipeline.scene.options import Look
from pipeline.scene.summary import Placement, Summary
from pipeline.tasks import assets
from pipeline.tasks.assets import Part
from pipeline.tasks.choices import choices, require_clips, require_materials, require_objects
from pipeline.tasks.textures import AssetTextures, find_sky, sky_step

if TYPE_CHECKING:
    from pipeline.export.gltf.meshes import Dressed
    from pipeline.scene.level import Arrangement
    from pipeline.tasks.workspace import Workspace


class Parts(Struct):
    """A level's assets, as a step's argument."""

    stage: Part
    models: dict[str, Part]

    def load(self, job: Job, look: Look) -> tuple[Arrangement, Dressed, dict[str, Dressed]]:
        from pipeline.scene.level import Arrangement

        stage, models = self.stage.dressed(job), {name: model.dressed(job) for name, model in self.models.items()}
        return Arrangement(stage.asset, {name: model.asset for name, model in models.items()}, look), stage, models


class Cast:
    def __init__(self, ws: Workspace, level: Level) -> None:
        self._ws, self._level = ws, level
        self.look = choices(ws, level).look
        self.stage = ws.game.stages[level.stage]
        self.summary = assets.summary(ws, self.stage)
        require_objects(ws, level, self.summary)
        self.models: dict[str, AssetFiles] = {}
        """Every model that any mode places, and that exists."""
        self.props: dict[str, AssetFiles] = {}
        """Those that stand in this mode."""
        self.findings: list[Finding] = []
        for placement in self.summary.placements:
            if files := ws.game.models.get(placement.model):
                self.models[files.name] = files
                if placement.role == "prop" and (placement.modes is None or self.look.mode in placement.modes):
                    self.props[files.name] = files
            else:
                self.findings.append(missing_model(ws, self.summary, placement))
        self.sky: Step | None = None
        if level.sky:
            sides = find_sky(ws, self.stage, level.sky)
            if isinstance(sides, Finding):
                self.findings.append(sides)
            else:
                self.sky = sky_step(ws, level.sky, sides)
        ws.warnings += self.findings

    def textures(self, files: AssetFiles) -> AssetTextures:
        return assets.textures(self._ws, files, self.look.blend, self._level.id)

    def dress(self, every_mode: bool = False) -> Generator[list[Step], None, Parts]:
        """Wait for all that is drawn."""
        ws, models = self._ws, self.models if every_mode else self.props
        drawn = [self.stage, *models.values()]
        read = list((self.models if self.look.blend or self.look.clips else models).values())
        yield [self.textures(self.stage).step, *(assets.read_step(ws, files) for files in read)]
        if self.look.blend:
            require_materials(ws, self._level, [assets.summary(ws, files) for files in (self.stage, *read)])
        if self.look.clips:
            require_clips(
                ws, self._level, self.summary, {files.name: assets.summary(ws, files).clips for files in read}
            )
        yield [self.textures(files).step for files in drawn]
        stage, *props = (Part(assets.parsed(files), self.textures(files).built) for files in drawn)
        return Parts(stage, dict(zip(models, props, strict=True)))

    def bare(self, models: dict[str, AssetFiles]) -> Generator[list[Step], None, Parts]:
        """Wait for those models' shapes alone."""
        yield [assets.read_step(self._ws, files) for files in models.values()]
        return Parts(
            Part(assets.parsed(self.stage)), {name: Part(assets.parsed(files)) for name, files in models.items()}
        )


def cast(ws: Workspace, level: Level) -> Generator[list[Step], None, Cast]:
    yield [assets.read_step(ws, ws.game.stages[level.stage])]
    return ws.once(("cast", level.id), lambda: Cast(ws, level))


def missing_model(ws: Workspace, stage: Summary, placement: Placement) -> Finding:
    name = placement.model
    remedy = ws.once(("nearest model", name), lambda: did_you_mean(name, ws.game.models, 0.85)) or "Add the model."
    message = f'{placement.name} places the model "{placement.as_written}", which the game does not have.'
    return Finding(
        "warning", "missing-model", stage.placed_in, placement.line, message, "Its node is empty.", remedy, name
    )
