"""The step `fighter` writes a fighter's glTF. The step `frames` writes the file of frames that all fighters share."""

from functools import partial

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work, wait
from pipeline.export.gltf.shared_files import FrameLayout, SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.games.base import AssetFiles, Game, ReadOptions
from pipeline.io.sources import Source
from pipeline.steps.asset_gltf import buffer_in, write_gltf
from pipeline.steps.graph import Graph
from pipeline.steps.scene_plan import plan_scene


def write_shared_frames(job: Job, game: type[Game], source: Source, options: ReadOptions) -> FrameLayout:
    from pipeline.export.gltf.skins import frame_data

    frames, data = frame_data(game.read_shared_frames(source, job.read, options))
    job.write(layout.SHARED_FRAMES, data)
    return frames


def shared_frames(graph: Graph, files: AssetFiles) -> Waiting[tuple[SharedFrames | None, dict[str, Source]]]:
    """Returns what a writer must know of the file of shared frames, and that file by its path.

    An asset without shared frames gives None and no file.
    """
    if (source := files.parts.get("shared")) is None:
        return None, {}
    work = partial(Work, write_shared_frames, game=type(graph.game), source=source, options=graph.game.options)
    frames = yield from wait(graph.step("frames", work))
    file = buffer_in(frames)
    return SharedFrames(file, frames.value(FrameLayout)) if file else None, frames.sources


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        files = graph.game.with_choices(graph.game.assets("fighter")[request.subject], request.choices, [])
        planned = yield from plan_scene(graph, files)
        scene = (yield from planned.textured(for_gltf)).scene
        yield from planned.sound_files()
        shared, _ = yield from shared_frames(graph, files)
        return Work(write_gltf, scene=scene, path=layout.asset(files.kind, files.name, ".gltf"), shared=shared)

    return graph.step(request.name, plan)
