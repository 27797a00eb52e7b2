"""The step `sound` copies one of the game's sound files."""

import struct

from pipeline import layout
from pipeline.engine.steps import Job, Step, Work
from pipeline.io.sources import Source
from pipeline.steps.graph import Graph


def copy(job: Job, source: Source, path: str) -> None:
    """Copies a sound, and pads a WAV to an even length. Godot complains about the game's WAVs that lack the padding."""
    data = job.read(source)
    is_odd = len(data) % 2 and data.startswith(b"RIFF" + struct.pack("<I", max(len(data) - 8, 0)) + b"WAVE")
    job.write(path, b"RIFF" + struct.pack("<I", len(data) - 7) + data[8:] + b"\0" if is_odd else data)


def sound_step(graph: Graph, name: str) -> Step | None:
    """Returns the step that copies a sound, or None if the game lacks the sound."""
    if (source := graph.game.find_sound(name)) is None:
        return None
    return graph.step(f"sound:{name}", lambda: Work(copy, source=source, path=layout.sound(name)))
