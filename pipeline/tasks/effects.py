"""effect: an effect's glTF, with its sounds."""

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.frame_layout import SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.games.base import AssetFiles
from pipeline.scene.options import LevelOptions
from pipeline.tasks.scene_plan import StoredLevel, plan_asset
from pipeline.tasks.workspace import Workspace


def write_scene(job: Job, scene: StoredLevel, path: str, shared: SharedFrames | None = None) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_asset

    document, loaded = Document(path), scene.load(job, LevelOptions())
    write_asset(document, loaded, shared)
    job.outputs |= document.as_gltf(loaded.stage.name)


def gltf_step(ws: Workspace, files: AssetFiles) -> Step:
    """An effect without elements gives no file."""

    def plan() -> Plan:
        planned = yield from plan_asset(ws, files)
        if not planned.summary.objects:
            return None
        scene = yield from planned.textured(for_gltf)
        yield from planned.sound_files()
        return Work(write_scene, scene=scene, path=layout.asset(files.kind, files.name, ".gltf"))

    return ws.step(f"effect:{files.name}", plan)


def step(ws: Workspace, request: Request) -> Step:
    return gltf_step(ws, ws.game.assets("effect")[request.subject])
