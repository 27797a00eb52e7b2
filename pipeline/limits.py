"""The largest input that the pipeline takes. docs/limits.md shows these beside what real games use."""

from pipeline.findings import BuildError
from pipeline.phrases import Phrase, phrase

MEGABYTE = 2**20

FILE_BYTES = 256 * MEGABYTE
"""Of one file, one entry of a pak, or one compressed block once unpacked."""
TEXT_BYTES = 64 * MEGABYTE
SETTINGS_BYTES = MEGABYTE
FILES = 200_000
"""In a game's folder, and in one pak."""
OBJECTS = 100_000
"""Of any one kind of named thing in a file: objects, shaders, levels, waypoints."""
ELEMENTS = 5_000_000
"""Vertices or triangles in a level or model, counted once for each placed copy, and poses in its clips."""
FRAMES = 10_000
"""Of one flip-book."""
LISTED_FRAMES = 200_000
"""Of all the flip-books in a level or model, counted once for each material that shows them."""
PARTS = 200_000
"""Objects and runs of one material in a level or model, counted once for each placed copy."""
TRACKS = 200_000
"""A model's clips times its parts."""
UNITY_KEYS = 1_000_000
"""In the clips of a level, a model or an effect in Unity. Each takes about 300 bytes of text."""
FIGHTER_KEYS = 20_000_000
"""In the different clips of all the fighters in a Unity package, before any key is dropped."""
COLLISION_CELLS = 2_000_000
COLLISION_FACES = 10_000_000
"""In the game's collision grid of one stage. A face counts once for each cell that it is in."""
PAK_GROWTH = 20
"""A pak may unpack to this many times its own size, plus FILE_BYTES."""
PROBES = 64
"""Of one level."""
SCRIPT_BYTES = MEGABYTE
SCRIPT_STEPS = 3_000_000
"""Statements and operations, in one run of a stage's start-up functions."""
SCRIPT_ITEMS = 65_536
"""Values in an array, and characters in a string."""
CALL_DEPTH = 64
INCLUDE_DEPTH = 16
INCLUDES = 64
EFFECT_ELEMENTS = 1000
ANCHOR_DEPTH = 32
"""Elements of an effect that follow each other."""
HULL_POINTS = 200_000
MATERIAL_PASSES = 16
JOINTS = 1000
JOINT_DEPTH = 200
IMAGE_SIDE = 8192
PROBE_SIDE = 2048
COORDINATE = 1e9
"""In game units."""


def require(amount: float, limit: float, what: Phrase, file: str, line: int | None = None) -> None:
    if amount > limit:
        raise BuildError(
            phrase("{amount:,.0f} {what} is past the limit of {limit:,.0f}.", amount=amount, what=what, limit=limit),
            file,
            line,
        )
