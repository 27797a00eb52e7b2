"""read: parse a stage or model once. stage and model: write its glTF."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.scene.materials import Blend, BuiltTexture, TextureUse
from pipeline.scene.summary import Summary
from pipeline.tasks.textures import AssetTextures, embedded_path

if TYPE_CHECKING:
    from pipeline.export.gltf.meshes import Dressed
    from pipeline.scene.asset import Asset
    from pipeline.tasks.workspace import Workspace


class Part(Struct):
    """A parsed asset and the files built for it, as a step's argument."""

    parsed: Source
    textures: dict[TextureUse, BuiltTexture] = {}
    buffer: tuple[str, int] | None = None

    def asset(self, job: Job) -> Asset:
        from pipeline.scene.asset import loads

        return loads(job.read(self.parsed))

    def dressed(self, job: Job) -> Dressed:
        from pipeline.export.gltf.meshes import Dressed

        return Dressed(self.asset(job), self.textures, self.buffer)


def parse(job: Job, game: type[Game], files: AssetFiles, options: ReadOptions) -> Summary:
    from pipeline.scene.arrays import dumps

    asset = game.read_asset(files, job.read, options)
    summary = asset.summary()
    job.findings += asset.findings
    for name, image in asset.embedded.items():
        job.write(embedded_path(files, name), image)
    asset.findings, asset.lint, asset.embedded = [], [], {}
    job.write(parsed(files).path, dumps(asset))
    return summary


def write_gltf(job: Job, asset: Part, path: str) -> None:
    from pipeline.export.gltf import writer
    from pipeline.export.gltf.document import Document

    document, dressed = Document(path), asset.dressed(job)
    writer.write_asset(document, dressed)
    job.outputs |= document.as_gltf(dressed.asset.name)


def parsed(files: AssetFiles) -> Source:
    return Source("build", layout.state(layout.asset(files.kind, files.name, ".parsed")))


def subject(files: AssetFiles) -> str:
    return f"{files.kind}/{files.name}"


def read_step(ws: Workspace, files: AssetFiles) -> Step:
    def work() -> Work:
        return Work(parse, game=type(ws.game), files=files, options=ws.game.options)

    return ws.step(f"read:{subject(files)}", work, subject(files))


def summary(ws: Workspace, files: AssetFiles) -> Summary:
    """Once its read step has been waited for."""
    return ws.once(("summary", files.kind, files.name), lambda: read_step(ws, files).value(Summary))


def textures(ws: Workspace, files: AssetFiles, blend: dict[str, Blend] | None = None, level: str = "") -> AssetTextures:
    """Once its read step has been waited for. A level that overrides one of its blends gets a set of its own."""
    known = summary(ws, files)
    own = blend and any(material.overridden(blend) != material for material, _ in known.surfaces)
    name = f"textures:{subject(files)}" + (f"@{level}" if own else "")
    return ws.once(("textures", name), lambda: AssetTextures(ws, files, known, blend if blend and own else {}, name))


def gltf_step(ws: Workspace, files: AssetFiles) -> Step:
    def plan() -> Plan:
        yield [read_step(ws, files)]
        used = textures(ws, files)
        yield [used.step]
        return Work(
            write_gltf, asset=Part(parsed(files), used.built), path=layout.asset(files.kind, files.name, ".gltf")
        )

    return ws.step(f"{files.kind}:{files.name}", plan, subject(files))


def shared_buffer(ws: Workspace, files: AssetFiles) -> tuple[str, int] | None:
    """Once its glTF step has been waited for."""
    return next((file for file in gltf_step(ws, files).sizes.items() if file[0].endswith(".bin")), None)
