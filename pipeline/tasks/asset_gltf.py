"""stage, model and effect: one asset's own glTF."""

import msgspec

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.frame_layout import SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Kind
from pipeline.scene.options import LevelOptions
from pipeline.tasks import assets
from pipeline.tasks.scene_plan import StoredLevel, plan_asset
from pipeline.tasks.workspace import Workspace


def write_gltf(job: Job, scene: StoredLevel, path: str, shared: SharedFrames | None = None) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_asset

    document, loaded = Document(path), scene.load(job, LevelOptions())
    write_asset(document, loaded, shared)
    job.outputs |= document.as_gltf(loaded.stage.name)


def gltf_step(ws: Workspace, files: AssetFiles) -> Step:
    path = layout.asset(files.kind, files.name, ".gltf")

    def alone() -> Plan:
        """What a stage or a model places is in the level's glTF."""
        return Work(write_gltf, scene=StoredLevel((yield from assets.stored(ws, files, for_gltf))), path=path)

    def with_what_it_places() -> Plan:
        planned = yield from plan_asset(ws, files)
        if not planned.summary.objects:
            return None  # An effect without elements gives no file.
        scene = yield from planned.textured(for_gltf)
        yield from planned.sound_files()
        return Work(write_gltf, scene=scene, path=path)

    return ws.step(f"{files.kind}:{files.name}", with_what_it_places if files.kind == "effect" else alone)


def shared_buffer(ws: Workspace, files: AssetFiles) -> tuple[str, int] | None:
    """Once its glTF step has been waited for."""
    return next((file for file in gltf_step(ws, files).sizes.items() if file[0].endswith(".bin")), None)


def step(ws: Workspace, request: Request) -> Step:
    return gltf_step(ws, ws.game.assets(msgspec.convert(request.kind, Kind))[request.subject])
