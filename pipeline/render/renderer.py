"""Pictures of a drawing. As on a GPU with multisampling, coverage is per sample and shading per pixel."""

from dataclasses import dataclass
from itertools import chain

import numpy as np
from PIL import Image

from pipeline.io import images
from pipeline.io.sources import Read, Source
from pipeline.render.coverage import SAMPLES, Fragments, Projection
from pipeline.render.drawing import Drawing
from pipeline.render.sampler import WRAPS, Sampler
from pipeline.scene import cube, transforms
from pipeline.scene.arrays import Array

_PIXELS_AT_ONCE = 2**16
_COPLANAR = 1 + 1e-4
"""Shadows lie in the floor that they darken."""
# Each factor as: constant + source colour + source alpha + destination colour. The frame's alpha is always 1.
_FACTORS = {
    "zero": (0, 0, 0, 0),
    "one": (1, 0, 0, 0),
    "src-color": (0, 1, 0, 0),
    "one-minus-src-color": (1, -1, 0, 0),
    "src-alpha": (0, 0, 1, 0),
    "one-minus-src-alpha": (1, 0, -1, 0),
    "dst-alpha": (1, 0, 0, 0),
    "one-minus-dst-alpha": (0, 0, 0, 0),
    "dst-color": (0, 0, 0, 1),
    "one-minus-dst-color": (1, 0, 0, -1),
}


@dataclass
class Camera:
    axes: Array
    """(3, 3): right, down and forward."""
    width: int
    height: int
    focal: float
    """In pixels."""

    @classmethod
    def towards(cls, direction: Array, width: int, height: int, vertical_degrees: float) -> "Camera":
        forward = transforms.unit(direction, (0, 0, -1))
        right = transforms.unit(np.cross(forward, (0, 1, 0)), (1, 0, 0))
        focal = height / 2 / np.tan(np.radians(vertical_degrees) / 2)
        return cls(np.stack([right, np.cross(forward, right), forward]), width, height, focal)

    def matrix(self, top: int) -> Array:
        """From the eye's space to homogeneous pixels, with rows counted from `top`."""
        lens = np.array([[self.focal, 0, self.width / 2], [0, self.focal, self.height / 2 - top], [0, 0, 1]])
        result: Array = lens @ self.axes
        return result


class Renderer:
    def __init__(
        self,
        drawing: Drawing,
        textures: list[Source],
        sky: list[Source],
        read: Read,
        backdrop: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        def decoded(source: Source) -> Image.Image:
            return images.decode(read(source), source.label)

        self._drawing, self._backdrop = drawing, np.array(backdrop, np.float32)
        self._sky = cube.Sampler(np.stack([np.asarray(decoded(face)) for face in sky])) if sky else None
        used = set(drawing.texture_paths())
        textures = [source for source in textures if source.path in used]
        self.sampler = Sampler(chain([Image.new("RGB", (1, 1), "white")], map(decoded, textures)))
        numbers = {source.path: number for number, source in enumerate(textures, 1)}
        materials = [surface.material for surface in drawing.surfaces]
        self.textures = np.array([numbers.get(surface.texture or "", 0) for surface in drawing.surfaces], int)
        self.wraps = np.array([WRAPS[material.wrap] for material in materials], np.int8)
        self.strengths = np.array([surface.strength for surface in drawing.surfaces], np.float32)
        self.cutoffs = np.array([material.cutoff or 0 for material in materials], np.float32)
        self.blends = np.array([material.factors is not None for material in materials], bool)
        self.writes_depth = np.array([material.depth_write for material in materials], bool)
        self.factors = np.array([[_FACTORS[f] for f in m.factors or ("one", "zero")] for m in materials], np.float32)

        # With the eye at the origin, which side of a triangle shows does not depend on where the camera points.
        a, b, c = drawing.positions.astype(float)[drawing.triangles].transpose(1, 0, 2)
        two_sided = np.array([material.two_sided for material in materials], bool)
        shows = (np.einsum("ij,ij->i", a, np.cross(b, c)) < 0) | two_sided[drawing.triangle_surfaces]
        self._triangles, self._surfaces = drawing.triangles[shows], drawing.triangle_surfaces[shows]

    def cube(self, size: int) -> list[Array]:
        return [self.picture(Camera(axes, size, size, size / 2)) for axes in cube.AXES]

    def picture(self, camera: Camera) -> Array:
        """(height, width, 3) sRGB bytes."""
        rows = max(_PIXELS_AT_ONCE // camera.width, 1)
        bands = [self._band(camera, top, min(rows, camera.height - top)) for top in range(0, camera.height, rows)]
        return np.concatenate(bands).reshape(camera.height, camera.width, 3)

    def _band(self, camera: Camera, top: int, height: int) -> Array:
        matrix = camera.matrix(top)
        corners = (self._drawing.positions @ matrix.T).take(self._triangles, axis=0)
        projection = Projection(corners, camera.width, height, self._drawing.near)
        attributes = self._drawing.attributes.take(self._triangles[projection.kept], axis=0)
        frame = _Frame(self, projection, attributes, self._surfaces[projection.kept], camera.width * height)
        frame.colours[:] = self._backdrop / 255
        if self._sky:
            y, x = np.divmod(np.arange(camera.width * height), camera.width)
            rays = np.stack([x + 0.5, y + 0.5, np.ones(len(x))], axis=1) @ np.linalg.inv(matrix).T
            frame.colours[:] = self._sky(rays)[:, None] / 255
        frame.draw()
        mean = np.einsum("psc->pc", frame.colours) * (255 / SAMPLES)
        colours: Array = (mean + 0.5).astype(np.uint8)
        return colours


class _Frame:
    """The colour and depth of every sample of one band."""

    def __init__(
        self, renderer: Renderer, projection: Projection, attributes: Array, surfaces: Array, pixels: int
    ) -> None:
        self._renderer, self._projection, self._surfaces = renderer, projection, surfaces
        self.colours = np.empty((pixels, SAMPLES, 3), np.float32)
        # Nearness above, the triangle's number plus one below: the largest key is the nearest, and then the latest.
        self._keys = np.zeros((pixels, SAMPLES), np.int64)
        values = np.concatenate([np.ones((len(attributes), 3, 1)), attributes], axis=2)
        repeats = renderer.wraps[surfaces, None, None] == WRAPS["repeat"]
        values[..., 1:3] -= np.floor(values[:, :1, 1:3]) * repeats  # Small UVs keep their precision.
        self._planes = (projection.weights.transpose(0, 2, 1) @ values).transpose(1, 2, 0).astype(np.float32, order="C")

    def draw(self) -> None:
        blends, tested = self._renderer.blends[self._surfaces], self._renderer.cutoffs[self._surfaces] > 0
        for fragments in self._projection.fragments(np.flatnonzero(~blends & ~tested)):
            self._write_keys(fragments)
        for fragments in self._projection.fragments(np.flatnonzero(~blends & tested)):
            self._write_keys(self._shaded_in_front(fragments, self._nearness())[0])
        self._shade_nearest()
        nearness = self._nearness().copy()
        for fragments in self._projection.fragments(np.flatnonzero(blends)):
            fragments.nearness *= _COPLANAR
            self._blend(*self._shaded_in_front(fragments, nearness), nearness)

    def _nearness(self) -> Array:
        return (self._keys >> 32).astype(np.int32).view(np.float32)

    def _write_keys(self, fragments: Fragments) -> None:
        keys = fragments.nearness.view(np.int32).astype(np.int64) << 32 | (fragments.triangles[:, None] + 1)
        for sample in range(SAMPLES):
            np.maximum.at(self._keys.reshape(-1), fragments.pixels * SAMPLES + sample, keys[:, sample])

    def _shaded_in_front(self, fragments: Fragments, nearness: Array) -> tuple[Fragments, Array]:
        """Those that pass the depth test and the alpha test, with their colours."""
        ahead = fragments.nearness > nearness.take(fragments.pixels, axis=0)
        fragments = fragments.select(np.flatnonzero(ahead.view(np.uint32)))
        colours = self._shade(fragments.pixels, fragments.triangles)
        passed = np.flatnonzero(colours[:, 3] >= self._renderer.cutoffs.take(self._surfaces.take(fragments.triangles)))
        return fragments.select(passed), colours[passed]

    def _shade_nearest(self) -> None:
        owners = np.where(self._keys >> 32 > 0, self._keys & 0xFFFFFFFF, 0) - 1
        for sample in range(SAMPLES):
            pixels = np.flatnonzero(owners[:, sample] >= 0)
            triangles = owners[pixels, sample]
            colours = self._shade(pixels, triangles)[:, :3]
            for later in range(sample, SAMPLES):
                same = owners[pixels, later] == triangles
                self.colours[pixels[same], later] = colours[same]
                owners[pixels[same], later] = -1

    def _shade(self, pixels: Array, triangles: Array) -> Array:
        """(n, 4): texture × vertex colour at each pixel's middle."""
        renderer, surfaces = self._renderer, self._surfaces.take(triangles)
        y, x = (place.astype(np.float32) + 0.5 for place in np.divmod(pixels, self._projection.width))
        across, down, origin = self._planes.take(triangles, axis=2)
        textures = renderer.textures.take(surfaces)
        size = renderer.sampler.sizes.take(textures, axis=1)
        # A pixel's middle may lie outside its triangle, even beyond that triangle's horizon.
        with np.errstate(all="ignore"):
            values = across * x + down * y + origin
            depth = 1 / values[0]
            values = np.nan_to_num(values[1:] * depth, posinf=0, neginf=0)
            steps = [((slope[1:3] - values[:2] * slope[0]) * depth * size) ** 2 for slope in (across, down)]
            detail = np.nan_to_num(np.log2(np.maximum(steps[0][0] + steps[0][1], steps[1][0] + steps[1][1])) / 2)
        colours = renderer.sampler.sample(textures, renderer.wraps.take(surfaces), values[0], values[1], detail)
        colours *= (values[2:].clip(0, 1) * (renderer.strengths.take(surfaces) / 255)).T
        return colours

    def _blend(self, fragments: Fragments, source: Array, nearness: Array) -> None:
        """Each pixel's fragments in their order: all the first ones at once, then all the second ones."""
        surfaces = self._surfaces.take(fragments.triangles)
        rgb, alpha = source[:, :3], source[:, 3:]
        of_source, of_frame = self._renderer.factors.take(surfaces, axis=0).transpose(1, 2, 0)[..., None]
        # The result is added + frame × (kept + frame × squared).
        added = rgb * (of_source[0] + of_source[1] * rgb + of_source[2] * alpha)
        kept = rgb * of_source[3] + of_frame[0] + of_frame[1] * rgb + of_frame[2] * alpha
        squared, writes = of_frame[3], self._renderer.writes_depth.take(surfaces)

        order = np.argsort(fragments.pixels.astype(np.uint32), kind="stable")
        more = np.append(np.diff(fragments.pixels[order]) == 0, False)
        places = np.flatnonzero(np.append(True, ~more[:-1])[: len(order)])
        while len(places):
            layer = order[places]
            pixels, own = fragments.pixels[layer], fragments.nearness[layer]
            frame, ahead = self.colours[pixels], own > nearness[pixels]
            blended = added[layer, None] + frame * (kept[layer, None] + frame * squared[layer, None])
            self.colours[pixels] = np.where(ahead[..., None], blended.clip(0, 1), frame)
            if writes[layer].any():
                nearness[pixels] = np.where(ahead & writes[layer, None], own / _COPLANAR, nearness[pixels])
            places = places[more[places]] + 1
