"""The step `edit` writes a stage into the store, as one file for users to edit. The command copies the file out."""

from pipeline import layout
from pipeline.engine.steps import Plan, Step
from pipeline.export.textures.variants import first_frame
from pipeline.games.base import AssetFiles
from pipeline.steps import assets
from pipeline.steps.graph import Graph
from pipeline.steps.surfaces import surface_plan


def step(graph: Graph, stage: AssetFiles) -> Step:
    def plan() -> Plan:
        asset = yield from assets.read(graph, stage)
        surfaces = yield from surface_plan(graph, asset, first_frame).made.wait()
        shown = {
            material: surfaces.images[surface.first_frame]
            for (material, _), surface in surfaces.by_key.items()
            if surface.first_frame
        }
        return graph.inputs.editor.editable(stage, shown, layout.state(layout.asset("stage", stage.name, ".to-edit")))

    return graph.step(f"edit:{stage.name}", plan)
