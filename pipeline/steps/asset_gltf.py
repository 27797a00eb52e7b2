"""The steps `stage`, `model` and `effect` each write one asset's own glTF."""

import msgspec

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Done, Job, Plan, Step, Work
from pipeline.export.gltf.shared_files import SharedFile, SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Kind
from pipeline.scene.options import SceneOptions
from pipeline.steps import assets
from pipeline.steps.graph import Graph
from pipeline.steps.scene_plan import ScenePlan, StoredScene, plan_scene


def write_gltf(job: Job, scene: StoredScene, path: str, shared: SharedFrames | None = None) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_asset

    document, loaded = Document(path), scene.compose(job)
    write_asset(document, loaded, shared)
    job.outputs |= document.as_gltf(loaded.root.asset.name)


def gltf_step(graph: Graph, files: AssetFiles) -> Step:
    path = layout.asset(files.kind, files.name, ".gltf")

    def alone() -> Plan:
        """Plans a stage or a model without the assets that it places. Those assets are in the level's glTF."""
        options = SceneOptions(sun=graph.game.sun(None), only_drawn=True)
        planned = ScenePlan(graph, (yield from assets.read(graph, files)), options=options)
        textured = yield from planned.textured(for_gltf)
        return Work(write_gltf, scene=textured.scene, path=path)

    def with_what_it_places() -> Plan:
        planned = yield from plan_scene(graph, files)
        if not planned.root.summary.objects:
            return None  # An effect without elements gives no file.
        textured = yield from planned.textured(for_gltf)
        yield from planned.sound_files()
        return Work(write_gltf, scene=textured.scene, path=path)

    return graph.step(f"{files.kind}:{files.name}", with_what_it_places if files.kind == "effect" else alone)


def buffer_in(done: Done) -> SharedFile | None:
    outputs = done.record.outputs.items()
    return next((SharedFile(path, out.size, out.digest) for path, out in outputs if path.endswith(".bin")), None)


def step(graph: Graph, request: Request) -> Step:
    return gltf_step(graph, graph.game.assets(msgspec.convert(request.kind, Kind))[request.subject])
