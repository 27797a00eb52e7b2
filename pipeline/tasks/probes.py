"""drawing: all that a probe sees. probe: its cubemap.

The two are apart so that an edit which changes nothing drawn, such as a renamed marker, bakes nothing again.
"""

import os
from typing import Any

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work, group
from pipeline.export.textures.variants import first_frame
from pipeline.io.sources import Source, outputs
from pipeline.scene.catalogue import Level
from pipeline.scene.options import LevelOptions
from pipeline.settings.schema import Probe
from pipeline.tasks import level_settings
from pipeline.tasks.level_plan import StoredLevel, plan_level
from pipeline.tasks.level_settings import CENTRE
from pipeline.tasks.requests import Request
from pipeline.tasks.workspace import Workspace


class Seen(Struct):
    position: tuple[float, float, float]
    textures: list[str]


def write_drawing(
    job: Job, level: StoredLevel, settings: LevelOptions, place: Probe, eye_height: float, path: str
) -> Seen:
    from pipeline.render import drawing, viewpoints
    from pipeline.scene import arrays, transforms

    scene = level.load(job, settings)
    eye = viewpoints.of_probe(scene, place, eye_height)
    drawn = drawing.of_level(scene, eye, eye_height, leave_out=place.object)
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

    pixels = Renderer(loads(job.read(drawing)), textures, sky, job.read).cube(size)
    faces = [Image.fromarray(face) for face in pixels]
    files = [*map(images.png, (*faces, cubemap.panorama(np.asarray(pixels)))), cubemap.dds(faces)]
    job.outputs |= zip(layout.probe_files(folder), files, strict=True)
    return {"position": position, "size": size}


def probe_step(ws: Workspace, level: Level, name: str) -> Step:
    folder = layout.probe(level.id, name)
    state = layout.state(f"{folder}.drawing")

    def drawing_plan() -> Plan:
        planned = yield from plan_level(ws, level)
        stored = yield from planned.textured(first_frame)
        probe, options = planned.settings.probes.get(name, Probe()), planned.options
        return Work(
            write_drawing,
            level=stored,
            settings=LevelOptions(options.mode, options.hide, options.shadow_strength),
            place=Probe(probe.position, probe.object),
            eye_height=ws.eye_height,
            path=state,
        )

    def plan() -> Plan:
        planned = yield from plan_level(ws, level)
        drawing = ws.step(f"drawing:{level.id}/{name}", drawing_plan)
        yield [drawing]
        seen = drawing.value(Seen)
        return Work(
            bake,
            drawing=Source("build", state),
            textures=outputs(seen.textures),
            sky=outputs((yield from planned.sky_faces())),
            size=planned.settings.probes.get(name, Probe()).size,
            position=seen.position,
            folder=folder,
        )

    return ws.step(f"probe:{level.id}/{name}", plan)


def step(ws: Workspace, request: Request) -> Step:
    level = ws.levels[request.subject]

    def plan() -> Plan:
        names = dict.fromkeys([CENTRE, *level_settings.resolve(ws, level).probes])
        return (yield from group([probe_step(ws, level, name) for name in names]))

    return ws.step(f"probe:{level.id}", plan, f"level/{level.id}")


def existing(ws: Workspace, level: Level) -> list[Step]:
    folder = f"{ws.build.folder}/{layout.probe(level.id, CENTRE)}"
    return [probe_step(ws, level, CENTRE)] if any(map(os.path.exists, layout.probe_files(folder))) else []
