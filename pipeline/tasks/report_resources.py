"""The report's lists of textures and sounds, gathered from the steps that made them."""

from pipeline.engine.steps import Step
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report.cards import Resource
from pipeline.tasks import previews
from pipeline.tasks.level_plan import LevelPlan
from pipeline.tasks.scene_plan import ScenePlan
from pipeline.tasks.workspace import Workspace


class Resources:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._makers: dict[str, Step] = {}
        """Of each image and sound, by its path."""
        self._found: dict[tuple[str, str], tuple[dict[str, None], dict[str, None]]] = {}
        """The paths and the users of each, by its first path and its name."""
        self._miniatures: dict[str, Step] = {}

    def add(self, task: str, planned: ScenePlan, steps: list[Step]) -> None:
        """What that task uses itself. A texture of one of its models is listed under that model."""
        made = [step for step in steps if step.kind in ("texture", "sound")]
        self._makers |= {path: step for step in made for path in step.outputs}
        for surface in planned.surface_plan(planned.stage, for_gltf).surfaces.values():
            if texture := surface.texture:
                paths = filter(None, (*texture.frames, *texture.baked, texture.atlas))
                self._add(task, surface.material.texture or "", [path for path in paths if path in self._makers])
        sky = planned.sky if isinstance(planned, LevelPlan) else None
        for step in made:
            if step.kind == "sound" or step is sky:
                self._add(task, step.name.partition(":")[2], list(step.outputs))

    def steps(self) -> list[Step]:
        """Wait for these before calling `lists`."""
        return list(self._miniatures.values())

    def lists(self) -> tuple[list[Resource], list[Resource]]:
        """The textures, and the sounds."""
        textures: list[Resource] = []
        sounds: list[Resource] = []
        for (first, name), (paths, users) in sorted(self._found.items()):
            works = filter(None, (self._makers[path].work for path in paths))
            sources = dict.fromkeys(source.label for work in works for source in work.sources.values())
            sizes = {path: self._makers[path].outputs[path].size for path in paths}
            miniature = previews.only_output(self._miniatures[first]) if first in self._miniatures else None
            resource = Resource(name, list(sources), sizes, list(users), miniature)
            (sounds if self._makers[first].kind == "sound" else textures).append(resource)
        return textures, sounds

    def _add(self, task: str, name: str, paths: list[str]) -> None:
        if paths:
            known, users = self._found.setdefault((paths[0], name), ({}, {}))
            known.update(dict.fromkeys(paths))
            users[task] = None
            if (maker := self._makers[paths[0]]).kind == "texture":
                self._miniatures[paths[0]] = previews.miniature_step(self._ws, maker.sources[paths[0]])
