"""The step `drawing` collects all that a probe sees. The step `probe` bakes the probe's cubemap.

The steps are separate so that an edit which changes nothing drawn, such as a renamed marker, bakes nothing again.
"""

from typing import Any

import msgspec
from msgspec import Struct

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Done, Job, Plan, Step, Waiting, Work, wait, wait_for_all
from pipeline.export.textures.variants import first_frame
from pipeline.io.sources import Source
from pipeline.names import base_name, file_name
from pipeline.settings.schema import Probe
from pipeline.steps import level_settings
from pipeline.steps.graph import Graph
from pipeline.steps.level_plan import LevelPlan, plan_level
from pipeline.steps.level_settings import CENTRE
from pipeline.steps.scene_plan import StoredScene


class Seen(Struct):
    position: tuple[float, float, float]
    textures: list[str]


def write_drawing(job: Job, level: StoredScene, place: Probe, eye_height: float, path: str) -> Seen:
    from pipeline.render import drawing, viewpoints
    from pipeline.scene import arrays, transforms
    from pipeline.scene.passes.start import at_start

    scene = level.compose(job)
    eye = viewpoints.of_probe(scene, place, eye_height)
    drawn = drawing.of_scene(at_start(scene), eye, eye_height, leave_out=place.object)
    job.write(path, arrays.dumps(drawn))
    return Seen(transforms.vector(eye), drawn.texture_paths())


def bake(
    job: Job, drawing: Source, textures: list[Source], sky: list[Source], size: int, position: object, folder: str
) -> dict[str, Any]:
    import numpy as np
    from PIL import Image

    from pipeline.export.textures import cubemap
    from pipeline.io import images
    from pipeline.render.drawing import loads
    from pipeline.render.renderer import Renderer

    pixels = Renderer.of_files(loads(job.read(drawing)), textures, sky, job.read).cube(size)
    faces = [Image.fromarray(face) for face in pixels]
    files = [*map(images.png, (*faces, cubemap.panorama(np.asarray(pixels)))), cubemap.dds(faces)]
    job.outputs |= zip(layout.probe_files(folder), files, strict=True)
    return {"position": position, "size": size}


def probe_step(graph: Graph, planned: LevelPlan, name: str) -> Step:
    level, options, probe = planned.level, planned.scene.options, planned.probes.get(name, Probe())
    # A pack may be in another mode than its level, and then needs probes of its own.
    own = level_settings.resolve(graph.inputs, level, graph.level_choices.get(level.id, {})).options
    label = f"{level.id}/{name}" + ("" if options == own else f"@{options.mode},{options.shadow_strength}")
    folder = layout.probe(level.id, name)
    if options != own and name in planned.probes:  # The published path belongs to the level's own probe.
        folder = layout.state(f"probes/{file_name(label)}")

    def drawing_plan() -> Plan:
        scene = (yield from planned.scene.textured(first_frame)).scene
        return Work(
            write_drawing,
            level=msgspec.structs.replace(scene, options=msgspec.structs.replace(options, mirrors={})),
            place=Probe(probe.position, probe.object),
            eye_height=graph.game.eye_metres,
            path=layout.state(f"probes/{file_name(label)}.drawing"),
        )

    def plan() -> Plan:
        drawing = yield from wait(graph.step(f"drawing:{label}", drawing_plan))
        seen, images = drawing.value(Seen), (yield from planned.scene.textured(first_frame)).images
        return Work(
            bake,
            drawing=next(iter(drawing.sources.values())),
            textures=[images[path] for path in seen.textures if path in images],
            sky=(yield from planned.sky_faces()),
            size=probe.size,
            position=seen.position,
            folder=folder,
        )

    return graph.step(f"probe:{label}", plan)


def named_probes(graph: Graph, planned: LevelPlan) -> Waiting[dict[str, Done]]:
    """Returns the probes that the level's settings name."""
    results = yield from wait_for_all([probe_step(graph, planned, name) for name in planned.probes])
    return dict(zip(planned.probes, results, strict=True))


def mirror_faces(graph: Graph, planned: LevelPlan) -> Waiting[dict[str, Source]]:
    """Returns the images that a level's mirrors show, by path."""
    mirrors = planned.scene.options.mirrors.values()
    results = yield from wait_for_all([probe_step(graph, planned, mirror.probe) for mirror in mirrors])
    faces: dict[str, Source] = {}
    for mirror, baked in zip(mirrors, results, strict=True):
        by_name = {base_name(path): source for path, source in baked.sources.items()}
        faces |= {face: by_name[base_name(face)] for face in mirror.faces}
    return faces


def step(graph: Graph, request: Request) -> Step:
    level = graph.inputs.levels.present[request.subject]

    def plan() -> Plan:
        planned = yield from plan_level(graph, level, request.choices)
        # The level's own files refer to the probes that its settings name, so those probes keep the level's mode.
        of_level = yield from plan_level(graph, level, graph.level_choices.get(level.id, request.choices))
        named = of_level.probes
        yield [probe_step(graph, of_level if name in named else planned, name) for name in [CENTRE, *named]]
        return None

    return graph.step(request.name, plan)
