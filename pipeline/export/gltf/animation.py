"""This module writes clips, scrolling and flip-books as glTF animations. Godot loops those named `…-loop`."""

from math import gcd, lcm

import numpy as np

from pipeline.export.gltf.document import Document, Json, inert_clip
from pipeline.export.gltf.materials import Materials, Scroll
from pipeline.export.textures.atlas import Grid
from pipeline.scene.animation import Timeline, Track
from pipeline.scene.arrays import Array
from pipeline.scene.textures import TextureFiles

Keys = tuple[int, int]
"""Keys are the accessors of a track's times and values."""
_SPEED_STEPS = 10_000
"""Scrolling speeds, in textures per second, are rounded to one part in this many."""
_MOST_SHARED_FRAMES = 3600
_MOST_SHARED_KEYS = 1_000_000


class _Animation:
    def __init__(self, document: Document, name: str, extras: Json) -> None:
        self._document = document
        self._keys = KeyStore(document)
        self._json: Json = {
            "name": document.names["animations"].claim(inert_clip(name)),
            "channels": [],
            "samplers": [],
        }
        document.add("animations", self._json | {"extras": extras})

    def add(self, target: Json, keys: Keys, interpolation: str = "LINEAR") -> None:
        self._json["channels"].append({"sampler": len(self._json["samplers"]), "target": target})
        self._json["samplers"].append({"input": keys[0], "output": keys[1], "interpolation": interpolation})

    def add_pointer(self, material: int, path: str, times: Array, values: Array, interpolation: str = "LINEAR") -> None:
        self._document.extensions.add("KHR_animation_pointer")
        pointer = {"pointer": f"/materials/{material}/pbrMetallicRoughness/{path}"}
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}}
        self.add(target, self._keys.add(times, values), interpolation)

    def add_offset(self, material: int, times: Array, offsets: Array, interpolation: str) -> None:
        path = "baseColorTexture/extensions/KHR_texture_transform/offset"
        self.add_pointer(material, path, times, offsets, interpolation)


class KeyStore:
    """This class stores the keys of one animation. Most tracks have the same times, which are stored once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._times: dict[bytes, int] = {}

    def add(self, times: Array, values: Array) -> Keys:
        times = times.astype(np.float32)
        if (key := times.tobytes()) not in self._times:
            self._times[key] = self._document.accessor(times, bounded=True)
        return self._times[key], self._document.accessor(values.astype(np.float32))


def add_clip(
    document: Document, name: str, tracks: list[tuple[Track, Keys]], targets: dict[int, int], extras: Json
) -> None:
    """Adds a clip as an animation. `targets` gives the document's node for each entry."""
    if tracks:
        animation = _Animation(document, name, extras)
        for track, keys in tracks:
            animation.add({"node": targets[track.entry], "path": track.property}, keys)


def add_timeline(
    document: Document,
    name: str,
    timeline: Timeline,
    copies: list[dict[int, int]],
    colours: dict[int, tuple[Array, Array]],
) -> None:
    """Adds one animation for all copies of an effect. Each track lasts the whole duration, so all loop together."""

    def whole_turn(times: Array, values: Array) -> tuple[Array, Array]:
        if np.float32(times[-1]) >= np.float32(timeline.duration):
            return times, values
        return np.append(times, timeline.duration), np.concatenate([values, values[-1:]])

    if timeline.tracks or colours:
        animation, store = _Animation(document, name, {"duration": timeline.duration}), KeyStore(document)
        for track in timeline.tracks:
            keys = store.add(*whole_turn(track.times, track.values))
            for targets in copies:
                animation.add({"node": targets[track.entry], "path": track.property}, keys)
        for material, colour_keys in colours.items():
            animation.add_pointer(material, "baseColorFactor", *whole_turn(*colour_keys))


def add_texture_animations(document: Document, materials: Materials) -> None:
    if materials.scrolling:
        _add_scrolling(document, materials.scrolling)
    # Flip-books share one clip if they all return to their first frames together soon enough.
    together = lcm(*(len(book.cells) for book in materials.flipping.values())) <= min(
        _MOST_SHARED_FRAMES, _MOST_SHARED_KEYS // max(len(materials.flipping), 1)
    )
    groups: dict[tuple[float, int], dict[int, TextureFiles]] = {}
    for material, book in materials.flipping.items():
        groups.setdefault((book.fps, 0 if together else len(book.cells)), {})[material] = book
    for number, ((fps, _), books) in enumerate(groups.items(), 1):
        _add_flip_books(document, f"flipbook{number if number > 1 else ''}-loop", fps, books)


def _add_scrolling(document: Document, speeds: dict[int, Scroll]) -> None:
    """The clip lasts until every texture has moved by whole repeats, so the loop shows no jump."""
    steps = np.round(np.array(list(speeds.values())) * _SPEED_STEPS).astype(np.int64)
    divisor = gcd(_SPEED_STEPS, *steps.ravel().tolist())
    animation = _Animation(document, "scroll-loop", {"textures": "scroll"})
    for material, repeats in zip(speeds, steps // divisor, strict=True):
        animation.add_offset(material, np.array([0, _SPEED_STEPS / divisor]), np.array([(0, 0), repeats]), "LINEAR")


def _add_flip_books(document: Document, name: str, fps: float, books: dict[int, TextureFiles]) -> None:
    frames = np.arange(lcm(*(len(book.cells) for book in books.values())) + 1)
    animation = _Animation(document, name, {"textures": "flipbook"})
    for material, book in books.items():
        grid = Grid(book.cell_count)
        offsets = np.array([grid.offset(cell) for cell in book.cells])
        animation.add_offset(material, frames / fps, offsets[frames % len(offsets)], "STEP")
