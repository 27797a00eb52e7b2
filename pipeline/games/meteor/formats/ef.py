"""An EF file holds an effect: shapes, emitters and sounds that each have keys in time."""

import struct
from dataclasses import dataclass, field

import numpy as np

from pipeline import limits
from pipeline.io.stream import Stream
from pipeline.io.text import code_page
from pipeline.phrases import phrase
from pipeline.scene.arrays import Array

MAGIC = b"PonEF V1.00"
KEY = np.dtype(
    [
        *(("time", "<f4"), ("position", "<f4", 3), ("rotation", "<f4", 4), ("scale", "<f4", 3), ("colour", "<f4", 3)),
        *(("unused", "V40"), ("opacity", "<f4"), ("also unused", "V12")),
    ]
)
"""The rotation is x, y, z, w, unlike in every other file of the game."""
SIZES = {
    "PLANE": ("width", "height"),
    "BILLBOARD": ("width", "height"),
    "BOX": ("width", "height", "depth"),
    "CYLINDER": ("top_radius", "bottom_radius", "height", "from_angle", "to_angle"),
    "SPHERE": ("radius", "from_angle", "to_angle", "other_from_angle", "other_to_angle"),
    "DONUT": ("inner_radius", "outer_radius", "from_angle", "to_angle", "tube_from_angle", "tube_to_angle"),
}
"""Each kind of shape ends with these numbers. Angles are in degrees."""
STILL_MATERIAL_BYTES = 65
_USED_IN_KEY = [*range(14), 24]
"""These 4-byte words of a key are used. The other words may hold anything."""
_USUAL_EXTRAS = struct.pack("<2i5f", 0, 0, 0, 0, 0.2, 0.2, 0.2)
Range = tuple[float, float]


@dataclass
class Particles:
    count: int
    size: Range
    steer: float
    life: Range
    speed: Range
    interval: Range
    directions: tuple[float, ...]
    """The six numbers are two corners of a box."""
    once: bool
    slow: bool
    fade_in: float | None
    fade_out: float | None
    source: str
    target: str
    tumble: Range | None
    """The tumble is in degrees per second."""
    triangle: bool
    jitter: tuple[float, ...]


@dataclass
class Element:
    kind: str
    name: str
    keys: Array
    base: bool = False
    is_curved: bool = False
    """The element asks for a spline or a wobble. None of the game's own files does so."""
    relative: bool = False
    at: str = ""
    turn: str = ""
    texture: str = ""
    two_sided: bool = True
    hidden: bool = False
    scroll: tuple[float, float] = (0, 0)
    blend: tuple[int, int, int] = (0, 0, 0)
    """The blend is its kind, the source factor and the destination factor."""
    size: dict[str, float] = field(default_factory=dict)
    file: str = ""
    """This names the file of a model or a sound."""
    loops: bool = False
    particles: Particles | None = None
    edges: tuple[str, ...] = ()
    """A ribbon is swept by the two elements with these names."""


def read(data: bytes, file: str, encoding: str | None) -> list[Element]:
    stream = Stream(data, file, code_page(encoding))
    stream.expect(MAGIC, phrase("an effect"))
    return [_read_element(stream) for _ in range(stream.count(phrase("elements"), limits.EFFECT_ELEMENTS))]


def _read_element(stream: Stream) -> Element:
    kind = bytes(stream.take(16)).partition(b"\0")[0].decode("latin-1")
    name = _name(stream)
    base, spline, wobble, relative = map(bool, stream.unpack("4i"))
    at, turn, texture = _name(stream), _name(stream), stream.string()
    stream.take(STILL_MATERIAL_BYTES)
    two_sided, hidden = map(bool, stream.unpack("2i"))
    (u, v), blend = _numbers(stream, 2), stream.unpack("3i")
    keys = stream.array(KEY, stream.count(phrase("keys"), limits.FRAMES))
    values = keys.view("<f4").reshape(len(keys), KEY.itemsize // 4)
    if not len(keys) or not (np.abs(values[:, _USED_IN_KEY]) <= limits.COORDINATE).all():
        raise stream.error(phrase('"{name}" has no keys, or one that is not a number. The file is damaged.', name=name))
    extras = bytes(stream.take(stream.u32()))
    element = Element(
        kind, name, keys, base, spline or wobble, relative, at, turn, texture, two_sided, hidden, (u, v), blend
    )
    if kind in SIZES:
        element.size = dict(zip(SIZES[kind], _numbers(stream, len(SIZES[kind])), strict=True))
    elif kind == "MODEL":
        element.file = stream.string()
    elif kind == "AUDIO":
        element.file, element.loops = stream.string(), bool(stream.i32())
    elif kind == "PARTICLE":
        element.particles = _read_particles(stream, Stream(extras + _USUAL_EXTRAS[len(extras) :], stream.file))
    elif kind == "DRAG":
        element.size, element.edges = {"seconds": _numbers(stream, 1)[0]}, (_name(stream), _name(stream))
    elif kind != "PATH":
        raise stream.error(
            phrase(
                '"{name}" is of the kind "{kind}", whose layout is not known. Remove that element.',
                name=name,
                kind=kind,
            )
        )
    return element


def _read_particles(stream: Stream, extras: Stream) -> Particles:
    count, size = stream.count(phrase("particles")), _range(stream)
    stream.take(8)
    (steer,), life, speed, interval = _numbers(stream, 1), _range(stream), _range(stream), _range(stream)
    directions, (once, slow) = _numbers(stream, 6), map(bool, stream.unpack("2i"))
    fade_in, fade_out = _switched(stream), _switched(stream)
    source, target, _path = _name(stream), _name(stream), _name(stream)
    tumbles, triangle = map(bool, extras.unpack("2i"))
    turning, jitter = _range(extras), _numbers(extras, 3)
    return Particles(
        count, size, steer, life, speed, interval, directions, once, slow, fade_in, fade_out, source, target,
        turning if tumbles else None, triangle, jitter,
    )  # fmt: skip


def _name(stream: Stream) -> str:
    """Reads a name. The makers' editor wrote names in Big5, in every release of the game."""
    return stream.sized().decode("big5", "replace")


def _numbers(stream: Stream, count: int) -> tuple[float, ...]:
    numbers = stream.unpack(f"{count}f")
    if not all(abs(number) <= limits.COORDINATE for number in numbers):
        raise stream.error(
            phrase("a value just before here is not a number within ±{limit:,.0f}.", limit=limits.COORDINATE)
        )
    return tuple(round(number, 6) + 0.0 for number in numbers)


def _range(stream: Stream) -> Range:
    low, high = sorted(_numbers(stream, 2))
    return low, high


def _switched(stream: Stream) -> float | None:
    is_on, (value,) = stream.i32(), _numbers(stream, 1)
    return value if is_on else None
