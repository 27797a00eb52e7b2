"""glTF animations: models' clips, scrolling and flip-books. Godot loops those whose name ends in `-loop`."""

from math import gcd, lcm

import numpy as np

from pipeline.export.gltf.document import Document, Json
from pipeline.export.gltf.materials import Materials, Scroll
from pipeline.export.textures.atlas import Grid
from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Animation, Asset, Clip
from pipeline.scene.materials import BuiltTexture

_SPEED_STEPS = 10_000
"""Scrolling speeds are kept to this many parts of a texture per second."""
_MOST_SHARED_FRAMES = 3600
_STILL = 1e-5


class _Animation:
    def __init__(self, document: Document, name: str, extras: Json) -> None:
        self._document = document
        self._times: dict[bytes, int] = {}
        self._json: Json = {"name": document.names["animations"].claim(name), "channels": [], "samplers": []}
        document.add("animations", self._json | {"extras": extras})

    def add(self, target: Json, times: Array, values: Array, interpolation: str = "LINEAR") -> None:
        times = times.astype(np.float32)
        if (key := times.tobytes()) not in self._times:
            self._times[key] = self._document.accessor(times, bounded=True)
        output = self._document.accessor(values.astype(np.float32))
        self._json["channels"].append({"sampler": len(self._json["samplers"]), "target": target})
        self._json["samplers"].append({"input": self._times[key], "output": output, "interpolation": interpolation})

    def add_offset(self, material: int, times: Array, offsets: Array, interpolation: str) -> None:
        self._document.extensions.add("KHR_animation_pointer")
        texture = f"/materials/{material}/pbrMetallicRoughness/baseColorTexture"
        pointer = {"pointer": f"{texture}/extensions/KHR_texture_transform/offset"}
        self.add({"path": "pointer", "extensions": {"KHR_animation_pointer": pointer}}, times, offsets, interpolation)


class Clips:
    """A model's clips, for one copy of it in a document."""

    def __init__(self, animation: Animation, model: Asset, targets: dict[int, int]) -> None:
        """`targets` gives the document's node for each of the model's entries that is in it."""
        entries = [entry for entry in targets if entry < animation.positions.shape[1]]
        rests = [model.nodes[entry].pose for entry in entries]
        self._fps = animation.fps
        self._tracks: list[tuple[Json, Array]] = []
        paths = {
            "translation": (animation.positions[:, entries], np.reshape([rest.position for rest in rests], (-1, 3))),
            "rotation": _the_short_way(
                animation.rotations[:, entries], np.reshape([r.rotation for r in rests], (-1, 4))
            ),
        }
        for path, (values, rest) in paths.items():
            # Whatever any clip moves, every clip sets, or a part would stay where the last clip left it.
            moved = np.abs(values - rest).max(axis=(0, 2)) > _STILL
            moved[:1] |= path == "translation"  # glTF has no empty animation.
            self._tracks += [({"node": targets[entries[n]], "path": path}, values[:, n]) for n in np.flatnonzero(moved)]

    def add(self, document: Document, name: str, clip: Clip) -> None:
        if not self._tracks:
            return
        # Keys of a still pose get a length, since engines divide by it.
        times = np.arange(max(clip.last_frame - clip.first_frame + 1, 2)) / self._fps
        extras = {"first_frame": clip.first_frame, "last_frame": clip.last_frame, "fps": self._fps}
        result = _Animation(document, name, extras)
        for target, values in self._tracks:
            keys = values[clip.first_frame : clip.last_frame + 1]
            result.add(
                target, *((times, keys) if np.abs(keys - keys[0]).max() > _STILL else (times[[0, -1]], keys[[0, 0]]))
            )


def _the_short_way(rotations: Array, rests: Array) -> tuple[Array, Array]:
    """q and -q are one rotation. Each frame gets the sign nearer to the frame before, so none spins the long way."""
    before = np.concatenate([rests[None], rotations[:-1]])
    signs = np.where(np.einsum("fnq,fnq->fn", rotations, before) < 0, -1, 1).cumprod(axis=0)
    return transforms.unit(rotations * signs[..., None], (0, 0, 0, 1)), rests


def add_texture_animations(document: Document, materials: Materials) -> None:
    if materials.scrolling:
        _add_scrolling(document, materials.scrolling)
    # Flip-books share one clip where they all come round together soon enough.
    together = lcm(*(len(book.cells) for book in materials.flipping.values())) <= _MOST_SHARED_FRAMES
    groups: dict[tuple[float, int], dict[int, BuiltTexture]] = {}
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


def _add_flip_books(document: Document, name: str, fps: float, books: dict[int, BuiltTexture]) -> None:
    frames = np.arange(lcm(*(len(book.cells) for book in books.values())) + 1)
    animation = _Animation(document, name, {"textures": "flipbook"})
    for material, book in books.items():
        grid = Grid(max(book.cells) + 1)
        offsets = np.array([grid.offset(cell) for cell in book.cells])
        animation.add_offset(material, frames / fps, offsets[frames % len(offsets)], "STEP")
