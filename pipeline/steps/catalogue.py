"""The step `catalogue` lists the game's weapons, items, moves and fighters."""

from msgspec.structs import asdict

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Work
from pipeline.io.text import readable_json
from pipeline.scene.roster import Roster
from pipeline.steps.graph import Graph


def write_catalogue(job: Job, game: str, roster: Roster) -> None:
    job.write(layout.CATALOGUE, readable_json({"format": layout.FORMAT, "game": game, **asdict(roster)}))


def step(graph: Graph, request: Request | None = None) -> Step:
    def plan() -> Plan:
        yield []  # Inside a plan, a damaged table fails this step and not the whole build.
        return Work(write_catalogue, game=graph.game.name, roster=graph.game.roster)

    return graph.step("catalogue", plan)
