"""This module makes simple shapes, for effects and for the sample games. Z is up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.scene import transforms
from pipeline.scene.arrays import Array

Triple = Sequence[float] | Array


@dataclass
class Shape:
    positions: Array
    normals: Array
    uvs: Array
    faces: Array

    def moved(self, by: Triple, turn: float = 0) -> "Shape":
        """Returns the shape turned about the vertical by `turn` degrees, and then moved."""
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        rotation = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        return replace(self, positions=self.positions @ rotation + by, normals=self.normals @ rotation)

    def inside_out(self) -> "Shape":
        return replace(self, normals=-self.normals, faces=self.faces[:, ::-1])


def joined(*shapes: Shape) -> Shape:
    starts = np.cumsum([0, *(len(shape.positions) for shape in shapes)])
    return Shape(
        np.concatenate([shape.positions for shape in shapes]),
        np.concatenate([shape.normals for shape in shapes]),
        np.concatenate([shape.uvs for shape in shapes]),
        np.concatenate([shape.faces + start for shape, start in zip(shapes, starts, strict=False)]),
    )


def grid(points: Array, repeats: tuple[float, float] = (1, 1)) -> Shape:
    """Returns a surface through (rows, columns, 3) points. Seen from the front, columns run right and rows run up."""
    rows, columns, _ = points.shape
    normals = transforms.unit(np.cross(np.gradient(points, axis=1), np.gradient(points, axis=0)), (0, 0, 1))
    uvs = np.stack(np.meshgrid(np.linspace(0, repeats[0], columns), np.linspace(0, repeats[1], rows)), axis=-1)
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    faces = (corner + np.array([0, 1, columns + 1, 0, columns + 1, columns])).reshape(-1, 3)
    return Shape(points.reshape(-1, 3), normals.reshape(-1, 3), uvs.reshape(-1, 2), faces)


def sheet(middle: Triple, right: Triple, up: Triple, repeats: tuple[float, float] = (1, 1), cuts: int = 1) -> Shape:
    steps = np.linspace(-0.5, 0.5, cuts + 1)
    return grid(np.add(middle, steps[None, :, None] * right + steps[:, None, None] * up), repeats)


def box(middle: Triple, size: Triple, tile: float | None = None) -> Shape:
    """The texture repeats every `tile` units, or else once on each side."""
    x, y, z = np.diag(np.asarray(size, float))
    sides = [(x, y, z), (-x, -y, z), (y, -x, z), (-y, x, z), (z, x, y), (-z, -x, y)]
    return joined(
        *(
            sheet(
                np.add(middle, out / 2), right, up, (abs(right.sum()) / tile, abs(up.sum()) / tile) if tile else (1, 1)
            )
            for out, right, up in sides
        )
    )
