"""pack: a level, or some of its objects, as one self-contained GLB."""

import os
import struct
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.findings import BuildError, listed, unknown
from pipeline.io.sources import Source, outputs
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions, names_object
from pipeline.tasks import probes
from pipeline.tasks.level_plan import StoredLevel, plan_level
from pipeline.tasks.requests import Request
from pipeline.tasks.workspace import Workspace


def write_pack(
    job: Job, level: StoredLevel, settings: LevelOptions, objects: list[str], images: list[Source], path: str
) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.gltf.writer import write_level
    from pipeline.scene.selection import lifted

    scene = level.load(job, settings)
    if objects:
        scene = lifted(scene, pack_labels(objects, [node.label for node in scene.nodes]))
    files = {image.path: image for image in images}
    document = Document(path, embed=lambda image: job.read(files[image]))
    write_level(document, scene, buffers={})
    job.write(path, document.as_glb(scene.stage.name, {"objects": objects} if objects else {}))


def pack_labels(objects: list[str], labels: list[str]) -> list[str]:
    return list(dict.fromkeys(label for name in objects for label in labels if names_object(name, label)))


def pack_step(ws: Workspace, level: Level, objects: list[str], asked: bool = True) -> Step:
    """Objects are taken from any mode. A pack that is only being refreshed does without those that are gone."""

    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        known, spelled = planned.summary.objects, []
        for name in objects:
            if labels := pack_labels([name], list(known)):
                # As the level spells it, so that the case in which it was typed changes nothing.
                spelled.append(f"{labels[0]}#1"[: len(name)])
            elif asked:
                raise unknown(f"object in level {level.id} called", name, known)
            elif not spelled:
                return None  # The object that it is named for is gone, and it will be pruned.
        path = layout.pack(level.id, spelled[0] if objects else None)
        if objects and asked:
            if not any(known[label] for label in pack_labels(spelled, list(known))):
                raise BuildError(f"The game draws nothing of {listed(spelled)}, so there is nothing to pack.")
            ws.build.journal.note(path, spelled)
        stored = yield from planned.textured(for_gltf)
        mirrors = [probes.probe_step(ws, level, mirror.probe) for mirror in planned.options.mirrors.values()]
        yield mirrors
        images = stored.images + [face for mirror in planned.options.mirrors.values() for face in mirror.faces]
        options = replace(planned.options, mode=None) if objects else planned.options
        sources = outputs(dict.fromkeys(images))
        return Work(write_pack, level=stored, settings=options, objects=spelled, images=sources, path=path)

    return ws.step("/".join([f"pack:{level.id}", *objects[:1]]).lower(), plan, f"level/{level.id}")


def _objects(ws: Workspace) -> list[str]:
    typed = ws.config.variables.get("object")
    objects = [name.strip() for name in (typed or "").replace("，", ",").split(",") if name.strip()]
    if typed is not None and not objects:
        raise BuildError("object= needs a name.")
    return objects


def step(ws: Workspace, request: Request) -> Step:
    return pack_step(ws, ws.levels[request.subject], _objects(ws))


def existing(ws: Workspace, level: Level) -> list[Step]:
    whole, folder = layout.pack(level.id), layout.pack(level.id).removesuffix(".glb")
    steps = [pack_step(ws, level, [])] if os.path.isfile(f"{ws.build.folder}/{whole}") else []
    with suppress(OSError):
        for name in sorted(os.listdir(f"{ws.build.folder}/{folder}")):
            path = f"{folder}/{name}"
            objects = ws.build.journal.notes.get(path) or _objects_in(f"{ws.build.folder}/{path}")
            if objects and layout.pack(level.id, objects[0]) == path:
                steps.append(pack_step(ws, level, objects, asked=False))
    return steps


def _objects_in(path: str) -> list[str]:
    """What a pack says of itself, for when .state/ has been lost."""
    with suppress(OSError, ValueError, KeyError, TypeError, struct.error), open(path, "rb") as file:
        magic, length = struct.unpack("<4s8xI4x", file.read(20))
        if magic == b"glTF":
            return msgspec.convert(msgspec.json.decode(file.read(length))["asset"]["extras"]["objects"], list[str])
    return []
