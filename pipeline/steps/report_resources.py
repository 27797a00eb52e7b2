"""The report's lists of textures and sounds, gathered from the steps that made them."""

from pipeline.engine.steps import Done, Step
from pipeline.export.report.cards import Resource
from pipeline.steps import previews
from pipeline.steps.graph import Graph
from pipeline.steps.surfaces import Surfaces


class Resources:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._makers: dict[str, tuple[Step, Done]] = {}
        """The step that made each image and sound, by its path."""
        self._found: dict[tuple[str, str], tuple[dict[str, None], dict[str, None]]] = {}
        """The paths and the users of each resource, by its first path and its name."""
        self._miniatures: dict[str, Step] = {}

    def add(self, task: str, surfaces: Surfaces, sky: Step | None, steps: list[Step]) -> None:
        """Adds what a task uses itself. A texture of one of its models is listed under that model."""
        made = [(step, step.done) for step in steps if step.done and step.kind in ("texture", "sound")]
        self._makers |= {path: (step, done) for step, done in made for path in done.record.outputs}
        for surface in surfaces.by_key.values():
            if texture := surface.texture:
                paths = filter(None, (*texture.frames, *texture.baked, texture.atlas))
                self._add(task, surface.material.texture or "", [path for path in paths if path in self._makers])
        for step, done in made:
            if step.kind == "sound" or step is sky:
                self._add(task, step.name.partition(":")[2], list(done.record.outputs))

    def steps(self) -> list[Step]:
        """Returns the steps that make the miniatures. `lists` has no picture from a step that is not done."""
        return list(self._miniatures.values())

    def lists(self) -> tuple[list[Resource], list[Resource]]:
        """Returns the textures, and the sounds."""
        textures: list[Resource] = []
        sounds: list[Resource] = []
        for (first, name), (paths, users) in sorted(self._found.items()):
            works = filter(None, (self._makers[path][0].work for path in paths))
            sources = dict.fromkeys(source.label for work in works for source in work.sources.values())
            sizes = {path: self._makers[path][1].record.outputs[path].size for path in paths}
            miniature = self._miniatures[first].done if first in self._miniatures else None
            resource = Resource(name, list(sources), sizes, list(users), miniature.only_source if miniature else None)
            (sounds if self._makers[first][0].kind == "sound" else textures).append(resource)
        return textures, sounds

    def _add(self, task: str, name: str, paths: list[str]) -> None:
        if paths:
            known, users = self._found.setdefault((paths[0], name), ({}, {}))
            known.update(dict.fromkeys(paths))
            users[task] = None
            maker, done = self._makers[paths[0]]
            if maker.kind == "texture":
                self._miniatures[paths[0]] = previews.miniature_step(self._graph, done.sources[paths[0]])
