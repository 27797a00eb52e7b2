"""The step `index` writes the list of levels."""

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.io.text import readable_json
from pipeline.names import uri
from pipeline.steps.graph import Graph, Others


def write_index(job: Job, game: str, levels: list[tuple[str, str, str]]) -> None:
    def paths(level_id: str) -> dict[str, str]:
        return {key: uri(layout.level(level_id, name), layout.INDEX) for key, name in layout.LEVEL_FILES.items()}

    listed = [
        {"id": level_id, "name": name, "stage": stage, "paths": paths(level_id)} for level_id, name, stage in levels
    ]
    job.write(layout.INDEX, readable_json({"format": layout.FORMAT, "game": game, "levels": listed}))


def step(graph: Graph, request: Request, others: Others) -> Step:
    def plan() -> Plan:
        yield []  # Inside a plan, a damaged catalogue fails this step and not the whole build.
        # After the ids have shifted, a level that could not be built again may lie in another level's folder.
        kept = {p.level.id: p.level.stage for p in others.kept.values() if p.level and p.request.kind == "level"}
        present = graph.inputs.levels.present.values()
        levels = [(level.id, level.name, level.stage) for level in present if kept.get(level.id) in (None, level.stage)]
        return Work(write_index, game=graph.game.name, levels=levels)

    return graph.step(request.name, plan)
