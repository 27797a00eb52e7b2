"""pack: a level, or some of its objects, as one self-contained GLB."""

from collections.abc import Iterable

from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.findings import BuildError, listed, unknown
from pipeline.io.sources import Source
from pipeline.scene.options import LevelOptions, names_of
from pipeline.tasks import probes
from pipeline.tasks.level_plan import LevelPlan, StoredLevel, plan_level
from pipeline.tasks.requests import objects_in
from pipeline.tasks.workspace import Workspace


def write_pack(
    job: Job, level: StoredLevel, settings: LevelOptions, objects: list[str], images: dict[str, Source], path: str
) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_level
    from pipeline.scene.selection import lifted

    scene = level.load(job, settings)
    if objects:
        scene = lifted(scene, pack_labels(objects, [node.label for node in scene.nodes]))
    document = Document(path, embed=lambda image: job.read(images[image]))
    write_level(document, scene, buffers={})
    job.write(path, document.as_glb(scene.stage.name, {"objects": objects} if objects else {}))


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
    """As the level spells them, so that the case in which they were typed changes nothing."""
    known, spelled = planned.summary.objects, []
    by_name = _by_name(known)
    for name in objects:
        if labels := by_name.get(name.lower()):
            spelled.append(f"{labels[0]}#1"[: len(name)])
        elif must_exist:
            raise unknown(f"object in level {planned.level.id} called", name, known)
        elif not spelled:
            return []
    if must_exist and objects and not any(known[label] for label in pack_labels(spelled, known)):
        raise BuildError(f"The game draws nothing of {listed(spelled)}, so there is nothing to pack.")
    return spelled


def step(ws: Workspace, request: Request) -> Step:
    """Objects are taken from any mode, active or not. A pack that is being refreshed does without missing ones."""
    level, typed = ws.levels[request.subject], objects_in(request.choices)

    def plan() -> Plan:
        planned = yield from plan_level(ws, level, request.choices)
        objects = _as_spelled(typed, planned, must_exist=request.name in ws.asked)
        if typed and not objects:
            return None  # The object that it is named after is gone.
        return Work(
            write_pack,
            level=(yield from planned.textured(for_gltf)),
            settings=replace(planned.options, mode=None, activate=objects) if objects else planned.options,
            objects=objects,
            images=planned.images(for_gltf) | (yield from probes.mirror_faces(ws, planned)),
            path=layout.pack(level.id, objects[0] if objects else None),
        )

    return ws.step(request.name, plan)
