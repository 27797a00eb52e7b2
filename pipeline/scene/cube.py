"""Cubemaps follow OpenGL's convention, with their faces in the order px, nx, py, ny, pz, nz."""

import numpy as np

from pipeline.scene.arrays import Array

AXES = np.array(
    [
        # Each row has the directions to the right, downwards, and through the middle of one face's image.
        [(0, 0, -1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, 1), (0, -1, 0), (-1, 0, 0)],
        [(1, 0, 0), (0, 0, 1), (0, 1, 0)],
        [(1, 0, 0), (0, 0, -1), (0, -1, 0)],
        [(1, 0, 0), (0, -1, 0), (0, 0, 1)],
        [(-1, 0, 0), (0, -1, 0), (0, 0, -1)],
    ],
    float,
)


def directions(size: int, border: int = 0) -> Array:
    """Returns (6, n, n, 3) directions through the middle of every texel, with `border` more texels on each side."""
    steps = (np.arange(-border, size + border) + 0.5) / size * 2 - 1
    right, down, forward = AXES.transpose(1, 0, 2)[:, :, None, None, :]
    result: Array = forward + right * steps[None, :, None] + down * steps[:, None, None]
    return result


def locate(rays: Array) -> tuple[Array, Array, Array]:
    """Returns the face that each ray meets, and how far across and down that face it lands, from 0 to 1."""
    x, y, z = np.moveaxis(rays, -1, 0)
    on_x = (abs(x) >= abs(y)) & (abs(x) >= abs(z))
    on_y = ~on_x & (abs(y) >= abs(z))
    major = np.where(on_x, x, np.where(on_y, y, z))
    face = np.where(on_x, 0, np.where(on_y, 2, 4)) + (major < 0)
    across = np.where(on_x, -z / major, np.where(on_y, x / abs(major), x / major))
    down = np.where(on_y, z / major, -y / abs(major))
    return face, across / 2 + 0.5, down / 2 + 0.5


class Sampler:
    """A sampler looks up directions in (6, n, n, 3) faces, and filters across the seams between faces."""

    def __init__(self, faces: Array) -> None:
        self._size = size = faces.shape[1]
        padded = np.pad(faces, ((0, 0), (1, 1), (1, 1), (0, 0)))
        rim = np.pad(np.zeros((size, size), bool), 1, constant_values=True)
        face, *places = locate(directions(size, border=1)[:, rim])
        across, down = (np.minimum((place * size).astype(int), size - 1) for place in places)
        padded[:, rim] = faces[face, down, across]
        self._texels = padded.reshape(-1, 3)

    def __call__(self, rays: Array) -> Array:
        """Returns each ray's colour as float32, in the same range as the faces' values."""
        face, across, down = locate(rays.astype(np.float32))
        x, y, row = across * self._size + 0.5, down * self._size + 0.5, self._size + 2
        corner = (face * row + y.astype(int)) * row + x.astype(int)
        right, low = (x % 1)[..., None], (y % 1)[..., None]
        a, b, c, d = (self._texels.take(corner + step, axis=0) for step in (0, 1, row, row + 1))
        result: Array = (a * (1 - right) + b * right) * (1 - low) + (c * (1 - right) + d * right) * low
        return result
