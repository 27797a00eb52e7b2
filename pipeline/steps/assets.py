"""The step `read` parses an asset once, for all the steps that use it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Done, Job, Plan, Step, Waiting, Work, wait_for_all
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.summary import Summary
from pipeline.scene.textures import Surface, SurfaceKey
from pipeline.steps.graph import Graph

if TYPE_CHECKING:
    from pipeline.scene.asset import Asset


class ParsedAsset(Struct):
    """A `ParsedAsset` holds what plans know of an asset that has been read."""

    files: AssetFiles
    summary: Summary
    source: Source
    embedded: dict[str, Source]
    """These are the images that the asset's own file holds, by texture name."""


class StoredAsset(Struct):
    """A `StoredAsset` is an asset in the form that a step takes as an argument."""

    source: Source
    surfaces: dict[SurfaceKey, Surface] = {}

    def load(self, job: Job) -> Asset:
        from pipeline.scene.asset import loads

        asset = loads(job.read(self.source))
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


def read_step(graph: Graph, files: AssetFiles) -> Step:
    def plan() -> Plan:
        yield from graph.game.differing_copies(files)
        return Work(parse, game=type(graph.game), files=files, options=graph.game.options)

    return graph.step(f"read:{files.key}", plan)


def read(graph: Graph, files: AssetFiles) -> Waiting[ParsedAsset]:
    return (yield from read_all(graph, [files]))[0]


def read_all(graph: Graph, assets: list[AssetFiles]) -> Waiting[list[ParsedAsset]]:
    results = yield from wait_for_all([read_step(graph, files) for files in assets])
    return [_parsed(graph, files, done) for files, done in zip(assets, results, strict=True)]


def _parsed(graph: Graph, files: AssetFiles, done: Done) -> ParsedAsset:
    def make() -> ParsedAsset:
        summary, sources = done.value(Summary), done.sources
        embedded = {name: sources[_embedded_path(files, name)] for name in summary.embedded}
        for name, image in embedded.items():
            image.label = f"{files.main.label}/{name}"  # A message must name the user's file, and not our copy.
        return ParsedAsset(files, summary, sources[_parsed_path(files)], embedded)

    return graph.once(("parsed", files.key), make)
