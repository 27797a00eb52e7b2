"""The task `pack` writes a level, some of its objects or an asset as a GLB or an OBJ that needs no other file."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work
from pipeline.export.gltf.shared_files import SharedFrames
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.obj.stand_ins import for_obj
from pipeline.export.textures.variants import VariantChooser
from pipeline.findings import BuildError, unknown
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.phrases import listed, phrase
from pipeline.scene.options import names_of
from pipeline.settings.choices import format_in, objects_in
from pipeline.steps import fighters, probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan, plan_level
from pipeline.steps.scene_plan import StoredScene, plan_scene

if TYPE_CHECKING:
    from pipeline.scene.tree import Scene


class Packed(Struct):
    scene: StoredScene
    objects: list[str]
    files: dict[str, Source]
    """The pack may take in these images, sounds and frames. The keys are paths."""
    shared: SharedFrames | None = None

    def load(self, job: Job) -> Scene:
        from pipeline.scene.passes.selection import selected
        from pipeline.scene.passes.start import at_start

        scene = self.scene.compose(job)
        if self.objects:
            scene = selected(scene, pack_labels(self.objects, [node.label for node in scene.root.nodes]))
        return at_start(self.scene.merged(scene))


def write_glb(job: Job, packed: Packed, stem: str) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_asset, write_level

    scene, document = packed.load(job), Document(f"{stem}.glb", embed=lambda path: job.read(packed.files[path]))
    if scene.root.asset.kind == "stage":
        write_level(document, scene, buffers={})
    else:
        write_asset(document, scene, packed.shared)
    job.write(
        document.path, document.as_glb(scene.root.asset.name, {"objects": packed.objects} if packed.objects else {})
    )


def write_obj(job: Job, packed: Packed, stem: str) -> None:
    from pipeline.export.obj.writer import obj_files
    from pipeline.scene.passes.moment import fullest

    files = obj_files(fullest(packed.load(job)), stem.rpartition("/")[2], lambda path: job.read(packed.files[path]))
    job.outputs |= {f"{stem}.obj/{name}": data for name, data in files.items()}


def pack_labels(objects: list[str], labels: Iterable[str]) -> list[str]:
    by_name = _by_name(labels)
    return list(dict.fromkeys(label for name in objects for label in by_name.get(name.lower(), ())))


def _by_name(labels: Iterable[str]) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for label in labels:
        for name in names_of(label):
            by_name.setdefault(name, []).append(label)
    return by_name


def _as_spelled(objects: list[str], planned: LevelPlan, must_exist: bool) -> list[str]:
    """Returns the objects' names as the level spells them, so that the typed case changes nothing."""
    known, spelled = planned.scene.root.summary.objects, []
    by_name = _by_name(known)
    for name in objects:
        if labels := by_name.get(name.lower()):
            spelled.append(f"{labels[0]}#1"[: len(name)])
        elif must_exist:
            raise unknown(phrase("object in level {id} called", id=planned.level.id), name, known)
        elif not spelled:
            return []
    if must_exist and objects and not any(known[label] for label in pack_labels(spelled, known)):
        raise BuildError(
            phrase("The game draws nothing of {spelled}, so there is nothing to pack.", spelled=listed(spelled))
        )
    return spelled


def _of_level(graph: Graph, request: Request, choose: VariantChooser) -> Waiting[Packed | None]:
    """Objects are taken from any mode, active or not. A pack that is being refreshed does without missing ones."""
    typed = objects_in(request.choices)
    planned = yield from plan_level(graph, graph.inputs.levels.present[request.subject], request.choices)
    objects = _as_spelled(typed, planned, must_exist=request.name in graph.named)
    if typed and not objects:
        return None  # The object that it is named after is gone.
    textured = yield from planned.for_an_engine(choose, request.choices)
    scene, files = textured.scene, textured.images
    if choose is for_gltf:
        files |= (yield from probes.mirror_faces(graph, planned)) | (yield from planned.scene.sound_files())
    if objects:
        scene = replace(scene, options=replace(scene.options, activate=objects))
    return Packed(scene, objects, files)


def _of_asset(graph: Graph, files: AssetFiles, choose: VariantChooser) -> Waiting[Packed]:
    planned = yield from plan_scene(graph, files)
    textured = yield from planned.textured(choose)
    packed = Packed(textured.scene, [], textured.images)
    if choose is for_gltf:
        packed.shared, frames = yield from fighters.shared_frames(graph, files)
        packed.files |= frames | (yield from planned.sound_files())
    return packed


def step(graph: Graph, request: Request) -> Step:
    write, choose = (write_obj, for_obj) if format_in(request.choices) == "obj" else (write_glb, for_gltf)

    def plan() -> Plan:
        packed: Packed | None
        if files := next(iter(graph.inputs.assets_at(request.subject)), None):
            packed = yield from _of_asset(graph, graph.game.with_choices(files, request.choices, []), choose)
        else:
            packed = yield from _of_level(graph, request, choose)
        if packed is None:
            return None
        return Work(write, packed=packed, stem=layout.pack(request.subject, *packed.objects[:1]))

    return graph.step(request.name, plan)
