"""This module shades and blends. As on a GPU with multisampling, coverage is per sample and shading per pixel."""

from collections.abc import Mapping

import numpy as np

from pipeline.render.coverage import SAMPLES, Fragments, Projection
from pipeline.render.drawing import Shading
from pipeline.render.sampler import WHITE, WRAPS, Mipmaps, Sampler
from pipeline.scene.arrays import Array
from pipeline.scene.materials import WEIGHTS

_SHADED_AT_ONCE = 16_000
"""Only this many pixels are shaded at once, so that the arrays stay in the processor's cache."""
_COPLANAR = 1 + 1e-4
"""Blended faces count as slightly nearer, since shadows lie in the same plane as the floor that they darken."""


class Surfaces:
    """This table holds a drawing's surfaces, with an array for each property."""

    def __init__(self, surfaces: list[Shading], textures: Mapping[str, Mipmaps]) -> None:
        self.sampler = Sampler([WHITE, *textures.values()])
        numbers = {path: number for number, path in enumerate(textures, 1)}
        materials = [surface.material for surface in surfaces]
        self.textures = np.array([numbers.get(surface.texture or "", 0) for surface in surfaces], int)
        self.wraps = np.array([WRAPS[material.wrap] for material in materials], np.int8)
        self.strengths = np.array([surface.strength for surface in surfaces], np.float32)
        self.cutoffs = np.array([material.cutoff or 0 for material in materials], np.float32)
        self.blends = np.array([material.factors is not None for material in materials], bool)
        self.writes_depth = np.array([material.depth_write for material in materials], bool)
        factors = [[WEIGHTS[name] for name in material.factors or ("one", "zero")] for material in materials]
        self.factors = np.array(factors, np.float32).reshape(-1, 2, 4).transpose(1, 2, 0)


class Frame:
    """A frame computes the colour and depth of every sample in a picture, or in one band of a picture."""

    def __init__(self, table: Surfaces, projection: Projection, attributes: Array, surfaces: Array) -> None:
        """`attributes` is (6, 3, t). It has a `Drawing`'s attributes at each corner of the projection's triangles."""
        self._table, self._projection, self._surfaces = table, projection, surfaces
        values = np.concatenate([np.ones((1, *attributes.shape[1:])), attributes])
        repeats = table.wraps[surfaces] == WRAPS["repeat"]
        values[1:3] -= np.floor(values[1:3, :1]) * repeats  # Small UVs keep their precision.
        self._planes = np.einsum("pct,vct->pvt", projection.weights, values).astype(np.float32, order="C")

    def draw(self, backdrop: Array) -> Array:
        """Returns the colours as (3, pixels), from 0 to 1. The backdrop has the same form."""
        blends, tested = self._table.blends[self._surfaces], self._table.cutoffs[self._surfaces] > 0
        # A key's high half is the nearness, and its low half is the triangle's number plus one. So the largest key
        # belongs to the nearest triangle, or to the latest if several are equally near.
        keys = np.zeros((SAMPLES, backdrop.shape[1]), np.int64)
        owners, nearness = keys.view(np.int32)[:, 0::2], keys.view(np.float32)[:, 1::2]
        for fragments in self._projection.fragments(np.flatnonzero(~blends & ~tested)):
            _write_keys(keys, fragments)
        for fragments in self._projection.fragments(np.flatnonzero(~blends & tested)):
            _write_keys(keys, self._shaded_in_front(fragments, nearness)[0])
        colours, nearness = self._shade_nearest(owners * (nearness > 0), backdrop), nearness.copy()
        for fragments in self._projection.fragments(np.flatnonzero(blends)):
            fragments.nearness *= _COPLANAR
            self._blend(*self._shaded_in_front(fragments, nearness), colours, nearness)
        mean: Array = colours.sum(axis=1) / SAMPLES
        return mean

    def _shaded_in_front(self, fragments: Fragments, nearness: Array) -> tuple[Fragments, Array]:
        """Returns the fragments that pass the depth test and the alpha test, and their colours."""
        ahead = fragments.nearness > nearness[:, fragments.pixels]
        fragments = fragments.select(np.flatnonzero(ahead.any(axis=0)))
        colours = self._shade(fragments.pixels, fragments.triangles)
        passed = np.flatnonzero(colours[3] >= self._table.cutoffs.take(self._surfaces.take(fragments.triangles)))
        return fragments.select(passed), colours.take(passed, axis=1)

    def _shade_nearest(self, owners: Array, backdrop: Array) -> Array:
        """Returns (3, SAMPLES, pixels) colours. A triangle is shaded once in a pixel, however many samples it owns."""
        count = owners.shape[1]
        is_first = owners > 0
        for sample in range(1, SAMPLES):
            is_first[sample] &= (owners[:sample] != owners[sample]).all(axis=0)
        firsts = np.flatnonzero(is_first)
        pixels, triangles = firsts % count, owners.take(firsts).astype(np.intp) - 1
        parts = (slice(start, start + _SHADED_AT_ONCE) for start in range(0, len(firsts), _SHADED_AT_ONCE))
        shaded = np.concatenate([backdrop, *(self._shade(pixels[part], triangles[part])[:3] for part in parts)], axis=1)
        places = np.tile(np.arange(count), (SAMPLES, 1))
        places.put(firsts, np.arange(count, shaded.shape[1]))
        for sample in range(1, SAMPLES):
            for earlier in range(sample):
                np.copyto(places[sample], places[earlier], where=owners[sample] == owners[earlier])
        return shaded.take(places, axis=1)

    def _shade(self, pixels: Array, triangles: Array) -> Array:
        """Returns (4, n) colours: the texture multiplied by the vertex colour, at each pixel's middle."""
        table, surfaces, width = self._table, self._surfaces.take(triangles), self._projection.width
        rows = pixels.astype(np.int32) // width
        x, y = (pixels - rows * width).astype(np.float32) + 0.5, rows.astype(np.float32) + 0.5
        across, down, values = self._planes.take(triangles, axis=2)
        textures = table.textures.take(surfaces)
        # A pixel's middle may lie outside its triangle, even beyond that triangle's horizon.
        with np.errstate(all="ignore"):
            values += across * x
            values += down * y
            depth = 1 / values[0]
            values *= depth
            values[~np.isfinite(values)] = 0
            uv, scale = values[1:3], table.sampler.sizes.take(textures, axis=1) * depth
            steps = [(((slope[1:3] - uv * slope[0]) * scale) ** 2).sum(axis=0) for slope in (across, down)]
            detail = np.log2(np.maximum(*steps)) / 2
        colours: Array = values[3:].clip(0, 1)
        colours *= table.sampler.sample(textures, table.wraps.take(surfaces), uv, detail)
        colours *= table.strengths.take(surfaces) / 255
        return colours

    def _blend(self, fragments: Fragments, source: Array, colours: Array, nearness: Array) -> None:
        """Blends each pixel's fragments in order: every pixel's first fragment at once, then the second, and so on."""
        surfaces = self._surfaces.take(fragments.triangles)
        rgb, alpha = source[:3], source[3]
        of_source, of_frame = self._table.factors.take(surfaces, axis=2)
        # The result is added + frame × (kept + frame × squared).
        added = rgb * (of_source[0] + of_source[1] * rgb + of_source[2] * alpha)
        kept = rgb * (of_source[3] + of_frame[1]) + of_frame[0] + of_frame[2] * alpha
        squared, writes = of_frame[3], self._table.writes_depth.take(surfaces)

        order = np.argsort(fragments.pixels.astype(np.uint32), kind="stable")
        more = np.append(np.diff(fragments.pixels[order]) == 0, False)
        places = np.flatnonzero(np.append(True, ~more[:-1])[: len(order)])
        while len(places):
            layer = order[places]
            pixels, own = fragments.pixels[layer], fragments.nearness.take(layer, axis=1)
            frame, ahead = colours.take(pixels, axis=2), own > nearness.take(pixels, axis=1)
            blended = frame * squared[layer]
            blended += kept.take(layer, axis=1)[:, None]
            blended *= frame
            blended += added.take(layer, axis=1)[:, None]
            np.copyto(frame, blended.clip(0, 1, out=blended), where=ahead)
            for row, values in zip(colours.reshape(3 * SAMPLES, -1), frame.reshape(3 * SAMPLES, -1), strict=True):
                row[pixels] = values
            if writes[layer].any():
                nearness[:, pixels] = np.where(ahead & writes[layer], own / _COPLANAR, nearness[:, pixels])
            places = places[more[places]] + 1


def _write_keys(keys: Array, fragments: Fragments) -> None:
    own = fragments.nearness.view(np.int32).astype(np.int64) << 32 | (fragments.triangles + 1)
    for sample in range(SAMPLES):
        np.maximum.at(keys[sample], fragments.pixels, own[sample])
