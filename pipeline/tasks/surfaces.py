"""Which material and which image files each surface of an asset gets. This is the only place that decides it."""

from collections.abc import Callable
from functools import cached_property

from pipeline import limits
from pipeline.engine.steps import Step
from pipeline.export.textures.atlas import MOST_CELLS, evenly_timed
from pipeline.export.textures.variants import Variant, VariantChooser
from pipeline.findings import Finding
from pipeline.io.sources import Source
from pipeline.scene.materials import Material
from pipeline.scene.summary import Summary
from pipeline.scene.textures import Surface, SurfaceKey, Texture, TextureFiles
from pipeline.tasks.textures import atlas_step, texture_step
from pipeline.tasks.workspace import Workspace


class SurfacePlan:
    """The surfaces of one asset for one writer. Textures' names are resolved afresh in every run."""

    def __init__(
        self,
        ws: Workspace,
        name: str,
        asset: Summary,
        materials: dict[SurfaceKey, Material],
        find: Callable[[Material], Texture],
        choose: VariantChooser,
    ) -> None:
        self._ws, self._materials = ws, materials
        self._steps: dict[Step, None] = {}
        self._files: dict[SurfaceKey, Callable[[], TextureFiles]] = {}
        self.findings: list[Finding] = []
        self.listed_frames = 0
        for key, material in materials.items():
            if material.texture:
                texture = find(material)
                self.listed_frames += len(texture.frames) * asset.scrolls.get(key[0], 1)
                require_few_frames(self.listed_frames, asset)
                self.findings += texture.findings
                self._files[key] = self._plan(material.texture, texture, choose(material, key[1]))
        ws.warnings += self.findings
        self.step = ws.step(name, lambda: list(self._steps))
        """Wait for this before reading the properties."""

    @cached_property
    def surfaces(self) -> dict[SurfaceKey, Surface]:
        return {
            key: Surface(material, self._files[key]() if key in self._files else None)
            for key, material in self._materials.items()
        }

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {path: size for step in self._steps for path, size in step.sizes.items()}

    @property
    def sources(self) -> dict[str, Source]:
        return {path: source for step in self._steps for path, source in step.sources.items()}

    def _plan(self, name: str, texture: Texture, variant: Variant) -> Callable[[], TextureFiles]:
        if variant.sequence and any(frame != texture.frames[0] for frame in texture.frames):
            return self._plan_sequence(name, texture, variant)
        pictures = texture.frames if variant.every_frame else texture.frames[:1]
        frames = [texture_step(self._ws, picture) if picture else None for picture in pictures]
        distinct = dict(zip(frames, pictures, strict=True)) if variant.atlas else {}
        atlas, baked = None, []
        cells: tuple[int, ...] = ()
        if 1 < len(distinct) <= MOST_CELLS:
            atlas = atlas_step(self._ws, name, texture, list(distinct.values()), variant.bake)
            numbers = {step: number for number, step in enumerate(distinct)}
            cells = tuple(numbers[step] for step in frames)
        elif variant.bake:
            baked = [texture_step(self._ws, picture, variant.bake) if picture else None for picture in pictures]
        self._steps |= dict.fromkeys(filter(None, (*frames, *baked, atlas)))
        return lambda: TextureFiles(
            tuple(map(_path, frames)), texture.fps, tuple(map(_path, baked)), _path(atlas), cells, len(set(cells))
        )

    def _plan_sequence(self, name: str, texture: Texture, variant: Variant) -> Callable[[], TextureFiles]:
        images = [frame and frame.image.key for frame in texture.frames]
        shown = evenly_timed(images)
        # Where each image has one cell, this is the atlas of the different frames, and shares its file.
        if not len(shown) == len({images[number] for number in shown}) == len(set(images)):
            name += ".sequence"
        atlas = atlas_step(self._ws, name, texture, [texture.frames[number] for number in shown], variant.bake)
        self._steps[atlas] = None
        fps, cells = texture.fps * len(shown) / len(images), tuple(range(len(shown)))
        return lambda: TextureFiles((), fps, atlas=_path(atlas), cells=cells, cell_count=len(cells))


def require_few_frames(count: int, asset: Summary) -> None:
    limits.require(count, limits.LISTED_FRAMES, "frames, counting each material's flip-book,", asset.placed_in)


def _path(step: Step | None) -> str | None:
    return next(iter(step.outputs)) if step else None
