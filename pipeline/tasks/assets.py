"""read: parse an asset once, for all the steps that use it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Job, Step, Waiting, Work
from pipeline.export.textures.variants import VariantChooser
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.materials import Blend, Material
from pipeline.scene.summary import Summary
from pipeline.scene.textures import Surface, SurfaceKey, Texture
from pipeline.tasks.surfaces import SurfacePlan
from pipeline.tasks.workspace import Workspace

if TYPE_CHECKING:
    from pipeline.scene.asset import Asset


class StoredAsset(Struct):
    """An asset as a step's argument."""

    parsed: Source
    surfaces: dict[SurfaceKey, Surface] = {}

    def load(self, job: Job) -> Asset:
        from pipeline.scene.asset import loads

        asset = loads(job.read(self.parsed))
        asset.surfaces = self.surfaces
        return asset


def parse(job: Job, game: type[Game], files: AssetFiles, options: ReadOptions) -> Summary:
    from pipeline.scene.arrays import dumps

    asset = game.read_asset(files, job.read, options)
    summary = asset.summary()
    job.findings += asset.findings
    for name, image in asset.embedded.items():
        job.write(_embedded_path(files, name), image)
    asset.findings, asset.lint, asset.embedded = [], [], {}
    job.write(_parsed_path(files), dumps(asset))
    return summary


def _parsed_path(files: AssetFiles) -> str:
    return layout.state(layout.asset(files.kind, files.name, ".parsed"))


def _embedded_path(files: AssetFiles, name: str) -> str:
    return layout.state(layout.asset(files.kind, files.name, f".images/{file_name(name)}"))


def read_step(ws: Workspace, files: AssetFiles) -> Step:
    def work() -> Work:
        ws.warnings += ws.game.differing_copies(files)
        return Work(parse, game=type(ws.game), files=files, options=ws.game.options)

    return ws.step(f"read:{files.key}", work)


def _read_outputs(ws: Workspace, files: AssetFiles) -> dict[str, Source]:
    return ws.once(("read", files.key), lambda: read_step(ws, files).sources)


def parsed(ws: Workspace, files: AssetFiles) -> Source:
    """Once its read step has been waited for."""
    return _read_outputs(ws, files)[_parsed_path(files)]


def summary(ws: Workspace, files: AssetFiles) -> Summary:
    """Once its read step has been waited for."""
    return ws.once(("summary", files.key), lambda: read_step(ws, files).value(Summary))


def surface_plan(
    ws: Workspace, files: AssetFiles, choose: VariantChooser, blend: dict[str, Blend] | None = None, level: str = ""
) -> SurfacePlan:
    """Once its read step has been waited for. A level that overrides one of its blends gets a plan of its own."""
    known = summary(ws, files)
    overrides = blend if blend and any(used.overridden(blend) != used for _, used in known.surfaces) else {}
    name = f"textures:{files.key}/{choose.__name__}" + (f"@{level}" if overrides else "")

    def find(material: Material) -> Texture:
        is_embedded = material.texture in known.embedded
        embedded = _read_outputs(ws, files)[_embedded_path(files, material.texture or "")] if is_embedded else None
        return ws.game.find_texture(files, material, embedded)

    def make() -> SurfacePlan:
        materials = {key: used.overridden(overrides) if overrides else used for key, used in known.surfaces}
        return SurfacePlan(ws, name, known, materials, find, choose)

    return ws.once(("surfaces", name), make)


def stored(ws: Workspace, files: AssetFiles, choose: VariantChooser) -> Waiting[StoredAsset]:
    yield [read_step(ws, files)]
    plan = surface_plan(ws, files, choose)
    yield [plan.step]
    return StoredAsset(parsed(ws, files), plan.surfaces)
