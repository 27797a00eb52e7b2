"""The renderer makes pictures of a drawing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pipeline.io import images
from pipeline.io.sources import Read, Source
from pipeline.render.coverage import Projection, cross
from pipeline.render.drawing import Drawing
from pipeline.render.frame import Frame, Surfaces
from pipeline.render.sampler import Mipmaps, mipmaps_of
from pipeline.scene import cube, transforms
from pipeline.scene.arrays import Array

_PIXELS_AT_ONCE = 2**17


@dataclass
class Camera:
    axes: Array
    """The axes are a (3, 3) array whose rows point right, down and forward."""
    width: int
    height: int
    focal: float
    """The focal length is in pixels."""

    @classmethod
    def towards(cls, direction: Array, width: int, height: int, vertical_degrees: float) -> "Camera":
        forward = transforms.unit(direction, (0, 0, -1))
        right = transforms.unit(cross(forward, np.array([0, 1, 0])), (1, 0, 0))
        focal = height / 2 / np.tan(np.radians(vertical_degrees) / 2)
        return cls(np.stack([right, cross(forward, right), forward]), width, height, focal)

    def matrix(self, top: int) -> Array:
        """Returns the matrix from the eye's space to homogeneous pixels, with rows counted from `top`."""
        lens = np.array([[self.focal, 0, self.width / 2], [0, self.focal, self.height / 2 - top], [0, 0, 1]])
        result: Array = lens @ self.axes
        return result


def read_sky(faces: list[Source], read: Read) -> cube.Sampler | None:
    pixels = [np.asarray(images.decode(read(face), face.label)) for face in faces]
    return cube.Sampler(np.stack(pixels)) if pixels else None


class Renderer:
    def __init__(
        self,
        drawing: Drawing,
        textures: Mapping[str, Mipmaps],
        sky: cube.Sampler | None,
        backdrop: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        self._near, self._sky, self._backdrop = drawing.near, sky, np.array(backdrop, np.float32)[:, None] / 255
        self._table = Surfaces(drawing.surfaces, textures)
        self._positions, self._attributes = drawing.positions.T.astype(float, order="C"), drawing.attributes.T.copy()
        self._on_screen = drawing.on_screen
        # With the eye at the origin, which side of a triangle shows does not depend on where the camera points.
        a, b, c = (self._positions.take(corner, axis=1) for corner in drawing.triangles.T)
        two_sided = np.array([surface.material.two_sided for surface in drawing.surfaces], bool)
        shows = np.flatnonzero(((a * cross(b, c)).sum(axis=0) < 0) | two_sided[drawing.triangle_surfaces])
        self._triangles, self._surfaces = drawing.triangles.T.take(shows, axis=1), drawing.triangle_surfaces[shows]

    @classmethod
    def of_files(cls, drawing: Drawing, textures: list[Source], sky: list[Source], read: Read) -> "Renderer":
        mipmaps = {source.path: mipmaps_of(images.decode(read(source), source.label)) for source in textures}
        return cls(drawing, mipmaps, read_sky(sky, read))

    def cube(self, size: int) -> list[Array]:
        return [self.picture(Camera(axes, size, size, size / 2)) for axes in cube.AXES]

    def picture(self, camera: Camera) -> Array:
        """Returns the camera's picture as (height, width, 3) sRGB bytes."""
        _, down, forward = camera.axes  # A cube's face is mirrored, so its own right is not the screen's.
        indices, pivots, offsets = np.split(self._on_screen, [1, 4], axis=1)
        self._positions[:, indices[:, 0].astype(int)] = (pivots + offsets @ [cross(down, forward), -forward, down]).T
        rows = max(_PIXELS_AT_ONCE // camera.width, 1)
        bands = [self._band(camera, top, min(rows, camera.height - top)) for top in range(0, camera.height, rows)]
        return np.concatenate(bands, axis=1).T.reshape(camera.height, camera.width, 3)

    def _band(self, camera: Camera, top: int, height: int) -> Array:
        matrix, count = camera.matrix(top), camera.width * height
        corners = (matrix @ self._positions).take(self._triangles, axis=1)
        projection = Projection(corners, camera.width, height, self._near)
        attributes = self._attributes.take(self._triangles.take(projection.kept, axis=1), axis=1)
        backdrop = np.broadcast_to(self._backdrop, (3, count))
        if self._sky:
            y, x = np.divmod(np.arange(count), camera.width)
            rays = np.linalg.inv(matrix) @ np.stack([x + 0.5, y + 0.5, np.ones(count)])
            backdrop = self._sky(rays.T).T.astype(np.float32) / 255
        colours = Frame(self._table, projection, attributes, self._surfaces[projection.kept]).draw(backdrop)
        pixels: Array = (colours * 255 + 0.5).astype(np.uint8)
        return pixels
