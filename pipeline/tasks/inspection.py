"""`doit check`: what is wrong in the sources. It reads them directly, and builds nothing."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

from pipeline.engine.pool import default_size
from pipeline.engine.steps import findings_of
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles, Inspection, Progress
from pipeline.io import images
from pipeline.io.sources import Source
from pipeline.scene.asset import Asset
from pipeline.scene.catalogue import Level
from pipeline.scene.summary import require_level_size
from pipeline.scene.textures import Texture
from pipeline.tasks import level_settings
from pipeline.tasks.level_plan import missing_model
from pipeline.tasks.level_settings import require_objects
from pipeline.tasks.surfaces import require_few_frames
from pipeline.tasks.textures import find_sky
from pipeline.tasks.workspace import Workspace


@dataclass
class Inspected:
    findings: list[Finding] = field(default_factory=list)
    loading: dict[str, Progress] = field(default_factory=dict)
    """By level id, for a game whose loader shows bars."""


def inspect(ws: Workspace, levels: list[Level], all_models: bool) -> Inspected:
    with ThreadPoolExecutor(default_size()) as decoders:
        inspector = _Inspector(ws, decoders)
        for level in levels:
            inspector.level(level)
        for name in ws.game.models if all_models else ():
            inspector.model(name)
    inspector.result.findings += findings_of(ws.build.computed) + (ws.game.catalogue.findings if all_models else [])
    return inspector.result


class _Inspector:
    def __init__(self, ws: Workspace, decoders: ThreadPoolExecutor) -> None:
        self._ws, self._game, self._read = ws, ws.game, ws.reader.read
        self._decoders = decoders
        self._models: dict[str, Asset | None] = {}
        self._images: set[str] = set()
        self.result = Inspected()

    @contextmanager
    def _noting_errors(self) -> Iterator[None]:
        try:
            yield
        except BuildError as error:
            self.result.findings.append(error.finding)

    def level(self, level: Level) -> None:
        files = self._game.stages[level.stage]
        stage = self._asset(files)
        if stage is None:
            return
        summary = stage.summary()
        with self._noting_errors():
            level_settings.resolve(self._ws, level, self._ws.config.variables)
            require_objects(self._ws, level, summary)
        for placement in summary.placements:
            self.model(placement.model)
            if placement.model not in self._game.models:
                self.result.findings.append(missing_model(self._ws, summary, placement))
        placed = dict.fromkeys(placement.model for placement in summary.placements)
        models = {name: model.summary() for name in placed if (model := self.model(name))}
        with self._noting_errors():
            level_settings.require_clips_and_materials(self._ws, level, summary, models)
        if level.sky:
            sides = find_sky(self._ws, files, level.sky)
            if isinstance(sides, Finding):
                self.result.findings.append(sides)
            else:
                self._decode(Texture([*sides.values()]))
        with self._noting_errors():
            require_level_size(summary, models)
            verdict = self._game.check_level(Inspection(level, stage, self.model, self._read))
            self.result.findings += verdict.findings
            if verdict.loading:
                self.result.loading[level.id] = verdict.loading

    def model(self, name: str) -> Asset | None:
        if name not in self._models and name in self._game.models:
            self._models[name] = self._asset(self._game.models[name])
        return self._models.get(name)

    def _asset(self, files: AssetFiles) -> Asset | None:
        asset = None
        with self._noting_errors():
            read = self._game.read_asset(files, self._read, self._game.options)
            summary, asset = read.summary(), read
            self.result.findings += asset.findings + asset.lint
            frames = 0
            for key, material in summary.surfaces:
                if material.texture and material.texture not in asset.embedded:
                    with self._noting_errors():
                        found = self._game.find_texture(files, material)
                        self.result.findings += found.findings
                        self._decode(found)
                        frames += len(found.frames) * summary.scrolls.get(key[0], 1)
                    require_few_frames(frames, summary)
            self.result.findings += self._game.check_asset(files, asset, self._read)
        return asset

    def _decode(self, found: Texture) -> None:
        for source in (source for frame in filter(None, found.frames) for source in (frame.image, frame.mask)):
            if source and source.key not in self._images:
                self._images.add(source.key)
                with self._noting_errors():
                    self._decoders.submit(self._verify, source, self._read(source))

    def _verify(self, source: Source, data: bytes) -> None:
        with self._noting_errors():
            if not images.as_gltf_jpeg(data, source.label):
                images.decode(data, source.label)
