"""sound: a copy of one of the game's sound files."""

import struct

from pipeline import layout
from pipeline.engine.steps import Job, Step, Work
from pipeline.io.sources import Source
from pipeline.steps.graph import Graph


def copy(job: Job, source: Source, path: str) -> None:
    """A WAV has an even length. Some of the game's lack their last byte of padding, of which Godot complains."""
    data = job.read(source)
    is_odd = len(data) % 2 and data.startswith(b"RIFF" + struct.pack("<I", max(len(data) - 8, 0)) + b"WAVE")
    job.write(path, b"RIFF" + struct.pack("<I", len(data) - 7) + data[8:] + b"\0" if is_odd else data)


def sound_step(graph: Graph, name: str) -> Step | None:
    """None where the game lacks it."""
    if (source := graph.game.find_sound(name)) is None:
        return None
    return graph.step(f"sound:{name}", lambda: Work(copy, source=source, path=layout.sound(name)))
