"""This module alone decides which material and which image files each surface of an asset gets."""

from collections.abc import Callable

from msgspec import Struct

from pipeline import limits
from pipeline.engine.steps import Shared, Step, Waiting, wait_for_all
from pipeline.export.textures.atlas import MOST_CELLS, evenly_timed
from pipeline.export.textures.variants import Variant, VariantChooser
from pipeline.io.sources import Source
from pipeline.phrases import phrase
from pipeline.scene.materials import Blend, Material
from pipeline.scene.summary import Summary
from pipeline.scene.textures import Surface, SurfaceKey, Texture, TextureFiles
from pipeline.steps.assets import ParsedAsset
from pipeline.steps.graph import Graph
from pipeline.steps.textures import atlas_step, texture_step

_PathOf = Callable[[Step | None], str | None]
_FilesFrom = Callable[[_PathOf], TextureFiles]


class Surfaces(Struct):
    """`Surfaces` holds the surfaces of one asset for one writer, with the image files that were made for them."""

    by_key: dict[SurfaceKey, Surface]
    images: dict[str, Source]
    sizes: dict[str, int]


class SurfacePlan:
    """A `SurfacePlan` resolves textures' names afresh in every run, so a new file that hides another is noticed."""

    def __init__(
        self, graph: Graph, name: str, asset: ParsedAsset, blends: dict[str, Blend], choose: VariantChooser
    ) -> None:
        self._graph, self._steps = graph, list[Step | None]()
        self._materials = {key: used.overridden(blends) for key, used in asset.summary.surfaces}
        self._textures: dict[SurfaceKey, tuple[Material, Texture]] = {}
        self.listed_frames = 0
        self.texture_steps: list[tuple[str, list[Step]]] = []
        """This lists each texture's name with the steps that make its files, even if one of the steps fails."""
        for key, material in self._materials.items():
            if material.texture:
                texture = graph.game.find_texture(asset.files, material, asset.embedded.get(material.texture))
                self._textures[key] = material, texture
                self.listed_frames += len(texture.frames) * asset.summary.scrolls.get(key[0], 1)
                require_few_frames(self.listed_frames, asset.summary)
        self.made = Shared(name, self._make(choose))

    def _make(self, choose: VariantChooser) -> Waiting[Surfaces]:
        files: dict[SurfaceKey, _FilesFrom] = {}
        for key, (material, texture) in self._textures.items():
            yield from texture.findings
            name, earlier = material.texture or "", len(self._steps)
            files[key] = self._plan(name, texture, choose(material, key[1]))
            self.texture_steps.append((name, [step for step in self._steps[earlier:] if step]))
        steps = [step for step in dict.fromkeys(self._steps) if step]
        results = yield from wait_for_all(steps)
        paths: dict[Step | None, str] = {
            step: path for step, done in zip(steps, results, strict=True) for path in done.record.outputs
        }
        return Surfaces(
            {
                key: Surface(used, files[key](paths.get) if key in files else None)
                for key, used in self._materials.items()
            },
            {path: source for done in results for path, source in done.sources.items()},
            {path: size for done in results for path, size in done.sizes.items()},
        )

    def _plan(self, name: str, texture: Texture, variant: Variant) -> _FilesFrom:
        if variant.sequence and any(frame != texture.frames[0] for frame in texture.frames):
            return self._plan_sequence(name, texture, variant)
        pictures = texture.frames if variant.every_frame else texture.frames[:1]
        frames = [texture_step(self._graph, picture) if picture else None for picture in pictures]
        distinct = dict(zip(frames, pictures, strict=True)) if variant.atlas else {}
        atlas, baked = None, []
        cells: tuple[int, ...] = ()
        if 1 < len(distinct) <= MOST_CELLS:
            atlas = atlas_step(self._graph, name, texture, list(distinct.values()), variant.bake)
            numbers = {step: number for number, step in enumerate(distinct)}
            cells = tuple(numbers[step] for step in frames)
        elif variant.bake:
            baked = [texture_step(self._graph, picture, variant.bake) if picture else None for picture in pictures]
        self._steps += (*frames, *baked, atlas)
        return lambda path: TextureFiles(
            tuple(map(path, frames)), texture.fps, tuple(map(path, baked)), path(atlas), cells, len(set(cells))
        )

    def _plan_sequence(self, name: str, texture: Texture, variant: Variant) -> _FilesFrom:
        images = [frame and frame.image.key for frame in texture.frames]
        shown = evenly_timed(images)
        # Where each image has one cell, this is the atlas of the different frames, and shares its file.
        if not len(shown) == len({images[number] for number in shown}) == len(set(images)):
            name += ".sequence"
        atlas = atlas_step(self._graph, name, texture, [texture.frames[number] for number in shown], variant.bake)
        self._steps.append(atlas)
        fps, cells = texture.fps * len(shown) / len(images), tuple(range(len(shown)))
        return lambda path: TextureFiles((), fps, atlas=path(atlas), cells=cells, cell_count=len(cells))


def surface_plan(
    graph: Graph, asset: ParsedAsset, choose: VariantChooser, blends: dict[str, Blend] | None = None, level: str = ""
) -> SurfacePlan:
    """Returns the plan of an asset's surfaces. A level that overrides one of the asset's blends gets its own plan."""
    own = blends if blends and any(used.overridden(blends) != used for _, used in asset.summary.surfaces) else {}
    name = f"textures:{asset.files.key}/{choose.__name__}" + (f"@{level}" if own else "")
    return graph.once(name, lambda: SurfacePlan(graph, name, asset, own, choose))


def require_few_frames(count: int, asset: Summary) -> None:
    limits.require(count, limits.LISTED_FRAMES, phrase("frames, counting each material's flip-book,"), asset.placed_in)
