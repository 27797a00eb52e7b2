"""The step `blender` writes the Blender extension that imports our levels."""

from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Step, Work
from pipeline.steps.graph import Graph


def write_extension(job: Job) -> None:
    from pipeline.export.blender import archive

    job.write("blender/meteor_pipeline.zip", archive.extension())


def step(graph: Graph, request: Request) -> Step:
    return graph.step(request.name, lambda: Work(write_extension))
