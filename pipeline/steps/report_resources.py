"""The report lists the textures and sounds. After a failure, the lists keep all that can still be known."""

from collections.abc import Collection
from contextlib import suppress

from msgspec import Struct

from pipeline.engine.steps import Step, Waiting
from pipeline.export.gltf.stand_ins import for_gltf
from pipeline.export.report.cards import Resource
from pipeline.findings import BuildError
from pipeline.steps import assets, previews
from pipeline.steps.graph import Graph
from pipeline.steps.report_cards import Entry
from pipeline.steps.sounds import sound_step
from pipeline.steps.surfaces import surface_plan
from pipeline.steps.textures import plan_sky


class _Found(Struct):
    """This class describes one texture or sound. Its dicts are used as sets that keep their order."""

    name: str
    makers: dict[Step, None] = {}
    users: dict[str, None] = {}
    miniature: Step | None = None


class Resources:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._found: dict[tuple[str, str], _Found] = {}
        """This holds each resource, by the name of the resource's first step and the resource's own name."""
        self.unread: list[str] = []
        """These are the tasks whose own textures are not known."""

    def add(self, entry: Entry) -> Waiting[None]:
        """Adds an entry's own textures, and all its sounds. A model's textures are listed under the model."""
        task = entry.card.task
        try:
            yield from self._add_textures(entry)
        except BuildError:
            self.unread.append(task)
        for files in (entry.files, *entry.uses):
            with suppress(BuildError):  # That file has a card of its own, which names it as unread.
                for name in (yield from assets.read(self._graph, files)).summary.sounds:
                    self._add_whole(task, sound_step(self._graph, name))
        if (level := entry.card.level) and (music := self._graph.game.music_file(level)):
            self._add_whole(task, sound_step(self._graph, music))

    def make_files(self) -> Waiting[None]:
        """Waits for the resources' files, which a failed output may not have asked for, and then for the miniatures."""
        yield [step for found in self._found.values() for step in found.makers]
        for found in self._found.values():
            first = next(iter(found.makers))
            if first.kind == "texture" and first.done and (image := first.done.only_source):
                found.miniature = previews.miniature_step(self._graph, image)
        yield [found.miniature for found in self._found.values() if found.miniature]

    def of_kind(self, kind: str, in_place: Collection[str]) -> list[Resource]:
        """Returns the resources of a kind, "texture" or "sound". `in_place` are the paths that will be published."""
        chosen = sorted(key for key in self._found if key[0].startswith(f"{kind}:"))
        return [_described(self._found[key], in_place) for key in chosen]

    def _add_textures(self, entry: Entry) -> Waiting[None]:
        graph, scene, level = self._graph, entry.planned, entry.card.level
        asset = yield from assets.read(graph, entry.files)
        blends, level_id = (scene.blends, scene.level_id) if scene else ({}, "")
        surfaces = surface_plan(graph, asset, for_gltf, blends, level_id)
        yield [surfaces.made.step]
        for name, steps in surfaces.texture_steps:
            self._add(entry.card.task, name, steps)
        if level and level.sky:
            self._add_whole(entry.card.task, (yield from plan_sky(graph, entry.files, level.sky)))

    def _add_whole(self, task: str, step: Step | None) -> None:
        """Adds a sound or a sky, which one step makes, and which is named after that step."""
        if step:
            self._add(task, step.name.partition(":")[2], [step])

    def _add(self, task: str, name: str, steps: list[Step]) -> None:
        if steps:
            found = self._found.setdefault((steps[0].name, name), _Found(name))
            found.makers |= dict.fromkeys(steps)
            found.users[task] = None


def _described(found: _Found, in_place: Collection[str]) -> Resource:
    sources = dict.fromkeys(source.label for step in found.makers if step.work for source in step.work.sources.values())
    sizes = {path: size for step in found.makers if step.done for path, size in step.done.sizes.items()}
    return Resource(
        found.name,
        list(sources),
        sizes,
        list(found.users),
        has_failed=not all(step.done for step in found.makers),
        is_in_place=all(path in in_place for path in sizes),
        miniature=found.miniature.done.only_source if found.miniature and found.miniature.done else None,
    )
