"""The report has a card for each level, fighter, model and effect, whether or not it could be built."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from pipeline import layout
from pipeline.engine.steps import Step, Waiting, findings_of, reachable
from pipeline.export.report.cards import Card, Preview
from pipeline.findings import BuildError, not_accepted
from pipeline.games.base import AssetFiles
from pipeline.scene.catalogue import Kind
from pipeline.steps import inspection, level_settings, previews
from pipeline.steps.graph import Graph, Others
from pipeline.steps.level_plan import plan_level
from pipeline.steps.scene_plan import ScenePlan, plan_scene

_ASSETS: tuple[Kind, ...] = ("fighter", "model", "effect")
_HOLDS = {"levels": "geometry", "stages": "geometry", "fighters": "geometry"}
"""This says what the files in a folder hold, for the folders whose names do not say so."""


class Entry(Struct):
    """An entry is a card that is still being filled in."""

    card: Card
    files: AssetFiles
    goal: Step
    check: Step
    uses: list[AssetFiles] = []
    """These are the models and effects that the card's subject places, also within other models and effects."""
    starts: list[str] = []
    """These are the effects that begin later, when a prop breaks or a clip plays."""
    planned: ScenePlan | None = None
    preview: Step | None = None


def entries(graph: Graph, others: Others) -> Iterator[Entry]:
    game = graph.game
    with suppress(BuildError):
        for level in (level for level in graph.inputs.levels.find("") if f"level:{level.id}" in others.built):
            files = game.stages[level.stage]
            card = Card("level", level.id, level.name, level=level, is_map=files.main.root == "map")
            request, goal = others.built[card.task]
            with suppress(BuildError):  # The level has failed with the same error.
                card.mode = level_settings.resolve(graph.inputs, level, request.choices).options.mode
            yield Entry(card, files, goal, inspection.level_step(graph, level))
    for kind in _ASSETS:
        for name, title in game.titles(kind).items():
            card, files = Card(kind, name, title), game.assets(kind)[name]
            request, goal = others.built[card.task]
            files = game.with_choices(files, request.choices, []) if goal.done else files
            yield Entry(card, files, goal, inspection.asset_step(graph, files))


def plan_entry(graph: Graph, entry: Entry) -> Waiting[None]:
    """Finds what an entry uses and plans its picture, once its goal and its check have ended."""
    # The steps that were waited for tell what is placed, even where one of them has failed.
    read = (step.name.removeprefix("read:") for step in reachable([entry.goal, entry.check]) if step.kind == "read")
    entry.uses = [files for key in read if key != entry.files.key for files in graph.inputs.assets_at(key)]
    if not entry.goal.done:
        return
    with suppress(BuildError):  # A model is built without the effects that it places, and one of those may be damaged.
        if entry.card.level:
            level = yield from plan_level(graph, entry.card.level)
            entry.planned, entry.starts = level.scene, level.named.of_breaking
            entry.preview = previews.level_step(graph, level)
        else:
            entry.planned = planned = yield from plan_scene(graph, entry.files)
            entry.card.blank = previews.blank_of_effect(planned.root.summary) if entry.files.kind == "effect" else None
            entry.preview = None if entry.card.blank else previews.asset_step(graph, planned)


def cards(graph: Graph, planned: list[Entry]) -> list[Card]:
    """Returns the finished cards, once the steps of their pictures have ended."""
    by_task = {entry.card.task: entry.card for entry in planned}
    for entry in planned:
        _add_picture(entry)
        _add_files(entry)
        entry.card.findings = not_accepted(
            findings_of(reachable([entry.goal, entry.check])), graph.inputs.settings.accept
        )
        used = {f"{files.kind}:{files.name}" for files in entry.uses} | {f"effect:{name}" for name in entry.starts}
        for task in used & by_task.keys():
            by_task[task].users.append(entry.card.task)
    return list(by_task.values())


def _add_picture(entry: Entry) -> None:
    card = entry.card
    if entry.preview and (done := entry.preview.done):
        preview = done.value(Preview)
        card.picture, card.figures, card.blank = done.only_source, preview.figures, preview.blank
        entry.starts = [*entry.starts, *preview.effects]
    else:
        card.blank = card.blank or "failed"


def _add_files(entry: Entry) -> None:
    card = entry.card
    card.sources = [source.label for source in entry.files.parts.values()]
    if card.blank != "no elements":
        card.path = layout.level(card.name, "level.gltf") if card.level else layout.asset(card.kind, card.name, ".gltf")
    if entry.goal.done:
        card.sizes = _by_contents(output_sizes(entry.goal))


def output_sizes(goal: Step) -> dict[str, int]:
    """Returns the size of each file that is published with a goal, by its path."""
    sizes = (pair for step in reachable([goal]) if step.done for pair in step.done.sizes.items())
    return {path: size for path, size in sizes if not layout.is_state(path)}


def _by_contents(sizes: dict[str, int]) -> dict[str, int]:
    totals: Counter[str] = Counter()
    for path, size in sizes.items():
        totals[_contents_of(path)] += size
    return dict(sorted(totals.items()))


def _contents_of(path: str) -> str:
    folder = path.partition("/")[0]
    if folder == "levels" and path.endswith(("/collision.gltf", "/collision.bin")):
        return "collision"
    return "textures" if "/probes/" in path else _HOLDS.get(folder, folder)
