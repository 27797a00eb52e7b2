"""godot: a level as a Godot scene that holds all of its modes."""

from importlib import resources

from msgspec import Struct

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.export.textures.variants import Variant
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.materials import Material
from pipeline.scene.options import LevelOptions
from pipeline.tasks import probes
from pipeline.tasks.level_plan import StoredLevel, plan_level
from pipeline.tasks.workspace import Workspace

_SCRIPT, _SHADER = "level.gd", "surface.gdshader"


class StoredMode(Struct):
    level: StoredLevel
    options: LevelOptions


def untouched(material: Material, in_one_repeat: bool) -> Variant:
    """The shader has the true blends, and needs no bake or atlas."""
    return Variant()


def write_script(job: Job) -> None:
    for name in (_SCRIPT, _SHADER):
        job.write(f"godot/{name}", resources.files("pipeline.export.godot").joinpath(name).read_text("utf-8").encode())


def write_panorama(job: Job, faces: list[Source], path: str) -> None:
    import numpy as np

    from pipeline.export.textures import cubemap
    from pipeline.io import images

    pixels = [np.asarray(images.decode(job.read(face), face.label).convert("RGB")) for face in faces]
    job.write(path, images.png(cubemap.panorama(np.stack(pixels))))


def write_scene(
    job: Job, modes: dict[str, StoredMode], mode: str, files: list[str], sky: str | None, scale: float, stem: str
) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.godot import parts, scene

    stage, objects = Document(f"{stem}/stage.gltf"), {}
    for name, stored in modes.items():
        level, document = (
            stored.level.load(job, stored.options),
            Document(f"{stem}/{file_name(name or 'objects')}.gltf"),
        )
        parts.write_objects(document, level, scale)
        job.outputs |= document.as_gltf("Objects")
        objects[name] = document.path
    parts.write_stage(stage, level, scale)
    job.outputs |= stage.as_gltf("Stage")
    is_lit = any(material.emissive is not None for material in level.stage.materials)
    content = scene.Scene(f"godot/{_SCRIPT}", stage.path, objects, mode, files, sky, is_lit)
    job.write(f"{stem}.tscn", scene.text(content, f"{stem}.tscn"))


def step(ws: Workspace, request: Request) -> Step:
    level = ws.levels[request.subject]
    stem = f"godot/{file_name(level.id)}"

    def plan() -> Plan:
        yield [ws.step("script:godot", lambda: Work(write_script))]
        planned, modes = (yield from plan_level(ws, level, request.choices)), {}
        # A script may start a level differently in each mode.
        for mode in level.modes or [""]:
            in_mode = yield from plan_level(ws, level, request.choices | ({"mode": mode} if mode else {}))
            modes[mode] = StoredMode((yield from in_mode.textured(untouched)), in_mode.options)
        # The level's own files refer to the same probes, so those keep its choices.
        faces = yield from probes.mirror_faces(ws, (yield from plan_level(ws, level)))
        sky = None
        if sides := (yield from planned.sky_faces()):
            sky = f"{stem}/sky.png"
            yield [ws.step(f"panorama:{level.id}", lambda: Work(write_panorama, faces=sides, path=f"{stem}/sky.png"))]
        return Work(
            write_scene,
            modes=modes,
            mode=planned.options.mode or "",
            files=[*planned.images(untouched), *faces],
            sky=sky,
            scale=ws.game.options.scale,
            stem=stem,
        )

    return ws.step(request.name, plan)
