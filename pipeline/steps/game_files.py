"""The step `game` writes a stage as the files that the game itself loads."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Plan, Step, Waiting, findings_of, reachable, wait
from pipeline.findings import BuildError
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Read
from pipeline.phrases import Phrase, phrase
from pipeline.scene.materials import Material
from pipeline.scene.textures import Picture
from pipeline.steps import assets, inspection
from pipeline.steps.graph import Graph
from pipeline.steps.inputs import Inputs

if TYPE_CHECKING:
    from PIL.Image import Image


def load_picture(picture: Picture, read: Read) -> Image:
    from pipeline.export.textures import pixels

    return pixels.shown(pixels.load(picture, read), "")


def _require_no_errors(graph: Graph, stage: AssetFiles) -> Waiting[None]:
    levels = (level for level in graph.inputs.levels.present.values() if level.stage == stage.name)
    checks = [inspection.level_step(graph, level) for level in levels]
    yield checks
    if errors := [finding for finding in findings_of(reachable(checks)) if finding.severity == "error"]:
        yield from errors
        name = stage.name
        message = phrase(
            "`check:{name}` finds errors, so the game's files for {name} are not written. Correct those first.",
            name=name,
        )
        raise BuildError(message, stage.main.label)


def _images_step(graph: Graph, stage: AssetFiles) -> Step:
    def plan() -> Plan:
        asset = yield from assets.read(graph, stage)
        names = (material.texture for _, material in asset.summary.surfaces if material.texture)
        # The game looks for a mask whether or not a shader uses it.
        textures = {
            name: graph.game.find_texture(stage, Material(name, name, cutoff=0.5), asset.embedded.get(name))
            for name in names
        }
        return graph.inputs.editor.images(stage, textures, load_picture)

    return graph.step(f"game:{stage.name}/images", plan)


def _files_step(graph: Graph, stage: AssetFiles) -> Step:
    def plan() -> Plan:
        yield from _require_no_errors(graph, stage)
        return graph.inputs.editor.stage_files(stage, (yield from wait(_images_step(graph, stage))))

    return graph.step(f"game:{stage.name}/files", plan)


def _list_step(graph: Graph) -> Step:
    """Returns the step that writes the game's list of stages.

    The game has only one list, so the list gets every new stage of this build directory that can be built.
    """

    def plan() -> Plan:
        editor, wanted = graph.inputs.editor, {request.subject for request in graph.wanted if request.kind == "game"}
        new = [stage for name, stage in graph.game.stages.items() if name in wanted and editor.is_new(name)]
        yield (steps := [_files_step(graph, stage) for stage in new])
        return editor.stage_list([step.done for step in steps if step.done])

    return graph.once("game:/list", lambda: Step("game:/list", plan(), tolerates_failures=True))


def step(graph: Graph, request: Request) -> Step:
    def plan() -> Plan:
        stage = graph.game.stages[request.subject]
        yield [_images_step(graph, stage), _files_step(graph, stage)]
        yield [_list_step(graph)] if graph.inputs.editor.is_new(stage.name) else []
        return None

    return graph.step(request.name, plan)


def advice(inputs: Inputs, stage: str, paths: list[str]) -> Phrase:
    folder = os.path.normpath(f"{inputs.settings.build}/{layout.GAME}")
    return inputs.editor.advice(stage, folder, sorted(path.removeprefix(f"{layout.GAME}/") for path in paths))
