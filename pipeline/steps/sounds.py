"""sound: a copy of one of the game's sound files."""

from pipeline import layout
from pipeline.engine.steps import Job, Step, Work
from pipeline.io.sources import Source
from pipeline.steps.graph import Graph


def copy(job: Job, source: Source, path: str) -> None:
    job.write(path, job.read(source))


def sound_step(graph: Graph, name: str) -> Step | None:
    """None where the game lacks it."""
    if (source := graph.game.find_sound(name)) is None:
        return None
    return graph.step(f"sound:{name}", lambda: Work(copy, source=source, path=layout.sound(name)))
