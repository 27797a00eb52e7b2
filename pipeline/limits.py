"""These limits give the largest input that the pipeline takes. docs/limits.md compares them with real games."""

from pipeline.findings import BuildError
from pipeline.phrases import Phrase, phrase

MEGABYTE = 2**20

FILE_BYTES = 256 * MEGABYTE
"""This limits one file, one entry of a pak, or one compressed block once it is unpacked."""
TEXT_BYTES = 64 * MEGABYTE
SETTINGS_BYTES = MEGABYTE
FILES = 200_000
"""This limits the files in a game's folder, and the files in one pak."""
OBJECTS = 100_000
"""This limits each kind of named thing in a file: objects, shaders, levels and waypoints."""
ELEMENTS = 5_000_000
"""This limits a level's or model's vertices or triangles, counted for each placed copy, and the poses in its clips."""
FRAMES = 10_000
"""This limits the frames of one flip-book."""
LISTED_FRAMES = 200_000
"""This limits the frames of all flip-books in a level or model, counted once for each material that shows them."""
PARTS = 200_000
"""This limits the objects and primitives in a level or model, counted once for each placed copy."""
TRACKS = 200_000
"""This limits the number of a model's clips multiplied by the number of its parts."""
UNITY_KEYS = 1_000_000
"""This limits the keys in the Unity clips of a level, a model or an effect. Each key takes about 300 bytes of text."""
FIGHTER_KEYS = 20_000_000
"""This limits the keys in the different clips of all the fighters in a Unity package, before any key is dropped."""
COLLISION_CELLS = 2_000_000
COLLISION_FACES = 10_000_000
"""These limit the game's collision grid of one stage. A face counts once for each cell that it is in."""
PAK_GROWTH = 20
"""A pak may unpack to this many times its own size, plus FILE_BYTES."""
PROBES = 64
"""This limits the probes of one level."""
SCRIPT_BYTES = MEGABYTE
SCRIPT_STEPS = 3_000_000
"""This limits the statements and operations in one run of a stage's start-up functions."""
SCRIPT_ITEMS = 65_536
"""This limits the values in an array, and the characters in a string."""
CALL_DEPTH = 64
INCLUDE_DEPTH = 16
INCLUDES = 64
EFFECT_ELEMENTS = 1000
PARTICLES = 20_000
"""An emitter or a level's snow has at most this many particles. More are left out, and the input is not refused."""
ANCHOR_DEPTH = 32
"""This limits a chain of an effect's elements in which each element follows another."""
HULL_POINTS = 200_000
MATERIAL_PASSES = 16
JOINTS = 1000
JOINT_DEPTH = 200
IMAGE_SIDE = 8192
PROBE_SIDE = 2048
COORDINATE = 1e9
"""The largest coordinate is in game units."""


def require(amount: float, limit: float, what: Phrase, file: str, line: int | None = None) -> None:
    if amount > limit:
        raise BuildError(
            phrase("{amount:,.0f} {what} is past the limit of {limit:,.0f}.", amount=amount, what=what, limit=limit),
            file,
            line,
        )
