"""fighter: a fighter's glTF. frames: the file of frames that all fighters share."""

from functools import partial

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work
from pipeline.export.gltf.frame_layout import SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.tasks.asset_gltf import write_gltf
from pipeline.tasks.scene_plan import plan_asset
from pipeline.tasks.workspace import Workspace


def write_shared_frames(job: Job, game: type[Game], source: Source, options: ReadOptions) -> SharedFrames:
    from pipeline.export.gltf.skins import frame_data

    frames, data = frame_data(game.read_shared_frames(source, job.read, options))
    job.write(layout.SHARED_FRAMES, data)
    return SharedFrames(layout.SHARED_FRAMES, len(data), frames)


def shared_frames(ws: Workspace, files: AssetFiles) -> Waiting[tuple[SharedFrames | None, dict[str, Source]]]:
    """What a writer must know of that file, and the file itself by its path. An asset may have none."""
    if (source := files.parts.get("shared")) is None:
        return None, {}
    work = partial(Work, write_shared_frames, game=type(ws.game), source=source, options=ws.game.options)
    yield [frames := ws.step("frames", work)]
    return frames.value(SharedFrames), frames.sources


def as_chosen(ws: Workspace, files: AssetFiles, request: Request) -> AssetFiles:
    """The notes on a choice are not repeated when it is only refreshed."""
    return ws.game.with_choices(files, request.choices, ws.notes if request.name in ws.asked else [])


def step(ws: Workspace, request: Request) -> Step:
    def plan() -> Plan:
        files = as_chosen(ws, ws.game.assets("fighter")[request.subject], request)
        planned = yield from plan_asset(ws, files)
        scene = yield from planned.textured(for_gltf)
        yield from planned.sound_files()
        shared, _ = yield from shared_frames(ws, files)
        return Work(write_gltf, scene=scene, path=layout.asset(files.kind, files.name, ".gltf"), shared=shared)

    return ws.step(request.name, plan)
