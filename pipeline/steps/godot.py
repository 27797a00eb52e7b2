"""godot: a level as a Godot scene that holds all of its modes."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work
from pipeline.export import godot
from pipeline.export.textures.variants import Variant
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.materials import Material
from pipeline.steps import probes
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan, plan_level
from pipeline.steps.scene_plan import StoredScene, Textured

_SCRIPT, _SHADER = "level.gd", "surface.gdshader"


class Media(Struct):
    """The files that a scene refers to, by path."""

    images: list[str]
    sounds: dict[str, Source]
    """With the music."""
    music: str | None
    panorama: str | None


def untouched(material: Material, in_one_repeat: bool) -> Variant:
    """The shader has the true blends, and needs no bake or atlas."""
    return Variant()


def write_script(job: Job) -> None:
    for name in (_SCRIPT, _SHADER):
        job.write(f"godot/{name}", Path(godot.__file__).with_name(name).read_text("utf-8").encode())


def write_panorama(job: Job, faces: list[Source], path: str) -> None:
    import numpy as np

    from pipeline.export.textures import cubemap
    from pipeline.io import images

    pixels = [np.asarray(images.decode(job.read(face), face.label).convert("RGB")) for face in faces]
    job.write(path, images.png(cubemap.panorama(np.stack(pixels))))


def write_scene(job: Job, stored: StoredScene, media: Media, scale: float, eye_height: float, stem: str) -> None:
    from pipeline.export.gltf.document import Document
    from pipeline.export.godot import parts, scene, sounds
    from pipeline.scene.passes.start import at_start

    stage, objects = Document(f"{stem}/stage.gltf"), {}
    level = stored.merged(stored.compose(job))
    for name in level.modes or [""]:
        document = Document(f"{stem}/{file_name(name or 'objects')}.gltf")
        parts.write_objects(document, at_start(replace(level, mode=name)), scale)
        job.outputs |= document.as_gltf("Objects")
        objects[name] = document.path
    parts.write_stage(stage, at_start(level), scale)
    job.outputs |= stage.as_gltf("Stage")

    refusals = {path: sounds.refusal(path, job.read(source)) for path, source in media.sounds.items()}
    job.findings += filter(None, refusals.values())
    playable = [path for path, refusal in refusals.items() if not refusal]
    content = scene.Scene(
        script=f"godot/{_SCRIPT}",
        shader=f"godot/{_SHADER}",
        stage=stage.path,
        modes=objects,
        mode=level.mode or "",
        files=[*media.images, *playable],
        music=media.music if media.music in playable else None,
        panorama=media.panorama,
        sun=level.sun,
        eye_height=eye_height,
    )
    job.write(f"{stem}.tscn", scene.text(content, f"{stem}.tscn"))


def _media(graph: Graph, planned: LevelPlan, textured: Textured, stem: str) -> Waiting[Media]:
    # The level's own files refer to the same probes, so those keep its choices.
    faces = yield from probes.mirror_faces(graph, (yield from plan_level(graph, planned.level)))
    sounds, sky = (yield from planned.scene.sound_files()), (yield from planned.sky_faces())
    music, panorama = (yield from planned.music_file()), f"{stem}/sky.png"
    if sky:
        yield [graph.step(f"panorama:{planned.level.id}", lambda: Work(write_panorama, faces=sky, path=panorama))]
    images = [*textured.images, *faces]
    return Media(images, sounds | music, next(iter(music), None), panorama if sky else None)


def step(graph: Graph, request: Request) -> Step:
    level = graph.inputs.levels.present[request.subject]
    stem = f"godot/{file_name(level.id)}"

    def plan() -> Plan:
        yield [graph.step("script:godot", lambda: Work(write_script))]
        planned = yield from plan_level(graph, level, request.choices)
        textured = yield from planned.for_an_engine(untouched, request.choices)
        return Work(
            write_scene,
            stored=textured.scene,
            media=(yield from _media(graph, planned, textured, stem)),
            scale=graph.game.options.scale,
            eye_height=graph.game.eye_metres,
            stem=stem,
        )

    return graph.step(request.name, plan)
