"""texture: one file made from a game's image, shared by all that use it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from pipeline import layout
from pipeline.engine.steps import Job, Plan, Step, Work, group
from pipeline.export.textures.atlas import MOST_CELLS
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles
from pipeline.io.sources import Source
from pipeline.names import file_name
from pipeline.scene.catalogue import Sky, SkyFace
from pipeline.scene.materials import Bake, Blend, BuiltTexture, FoundTexture, Picture, TextureUse
from pipeline.scene.summary import Summary

if TYPE_CHECKING:
    from pipeline.tasks.workspace import Workspace

_ALPHA_TAGS = {"none": "", "own": "alpha", "mask": "alpha", "corner-key": "key", "black-key": "key"}
_PREFIX = len("textures/")


def convert(job: Job, picture: Picture, bake: Bake, stem: str) -> None:
    from pipeline.export.textures import pixels
    from pipeline.io import images

    data = job.read(picture.image)
    if picture.alpha == "none" and not bake and images.is_plain_jpeg(data, picture.image.label):
        job.write(_with_suffix(stem, ".jpg"), data)
    else:
        job.write(_with_suffix(stem, ".png"), images.png(pixels.shown(pixels.load(picture, job.read), bake)))


def _with_suffix(stem: str, suffix: str) -> str:
    """sky.jpg stays sky.jpg. sky.bmp.jpg cannot: that is the name for a JPEG that calls itself sky.bmp."""
    return stem if stem.endswith(suffix) and stem.rpartition("/")[2].count(".") == 1 else stem + suffix


def make_atlas(job: Job, frames: list[Picture | None], bake: Bake, stem: str) -> None:
    from PIL import Image

    from pipeline.export.textures import pixels
    from pipeline.io import images

    white = Image.new("RGB", (1, 1), "white")
    cells = (pixels.shown(pixels.load(frame, job.read) if frame else white, bake) for frame in frames)
    job.write(f"{stem}.png", images.png(pixels.atlas(cells, len(frames))))


def make_sky(job: Job, sides: dict[str, tuple[Picture, SkyFace]], folder: str) -> None:
    from pipeline.export.textures import pixels, sky
    from pipeline.io import images

    faces = sky.faces({name: (pixels.load(picture, job.read), face) for name, (picture, face) in sides.items()})
    for path, face in zip(layout.faces(folder), faces, strict=True):
        job.write(path, images.png(face))


def texture_step(ws: Workspace, picture: Picture, bake: Bake = "") -> Step:
    stem = layout.texture(picture.folder, picture.name, _ALPHA_TAGS[picture.alpha], bake)
    subject = f"image/{picture.image.label}" if picture.image.root == "raw" else ""
    return ws.step(f"texture:{stem[_PREFIX:]}", lambda: Work(convert, picture=picture, bake=bake, stem=stem), subject)


def steps_for_image(ws: Workspace, path: str, find: Callable[[bool], FoundTexture]) -> list[Step]:
    """It as it is, and with the alpha that the game would give it. Bakes are made for materials only."""

    def failing(error: BuildError) -> Plan:
        yield []
        raise error

    try:
        plain, with_alpha = find(False), find(True)
    except BuildError as error:
        return [ws.step(f"texture:{path}", partial(failing, error))]
    ws.warnings += with_alpha.findings
    return [texture_step(ws, picture) for picture in (*plain.frames, *with_alpha.frames) if picture]


def find_sky(ws: Workspace, stage: AssetFiles, sky: Sky) -> dict[str, Picture] | Finding:
    """Each side's picture, or a warning where any is missing."""
    found = {name: ws.game.find_texture(stage, TextureUse(face.texture)).frames[0] for name, face in sky.faces.items()}
    if lacking := [sky.faces[name].texture for name, picture in found.items() if not picture]:
        message, remedy = f"The sky {sky.name} lacks {', '.join(lacking)}.", "Add the images."
        return Finding("warning", "missing-sky", stage.main.label, None, message, "There is no sky.", remedy, sky.name)
    return {name: picture for name, picture in found.items() if picture}


def sky_step(ws: Workspace, sky: Sky, pictures: dict[str, Picture]) -> Step:
    folder, sides = layout.texture("sky", sky.name), {name: (pictures[name], face) for name, face in sky.faces.items()}
    return ws.step(f"texture:{folder[_PREFIX:]}", lambda: Work(make_sky, sides=sides, folder=folder))


def embedded_path(files: AssetFiles, name: str) -> str:
    return layout.state(layout.asset(files.kind, files.name, f".images/{file_name(name)}"))


class _Made:
    """The steps that serve one use of a texture."""

    def __init__(self, ws: Workspace, use: TextureUse, found: FoundTexture) -> None:
        self.fps = found.fps
        self.untouched = [texture_step(ws, frame) if frame else None for frame in found.frames]
        self.atlas: Step | None = None
        self.cells: list[int] = []
        self.shown = self.untouched
        distinct = dict(zip(self.untouched, found.frames, strict=True)) if found.fps and use.atlas else {}
        if 1 < len(distinct) <= MOST_CELLS:
            frames = list(distinct.values())
            # Stages that share a flip-book may find its frames in different places, and each mix needs its own atlas.
            folders = dict.fromkeys([found.folder, *(frame.folder if frame else "missing" for frame in frames)])
            alpha = "alpha" if any(frame and frame.alpha != "none" for frame in frames) else ""
            stem = layout.texture("+".join(folders), use.name, alpha, use.bake, "atlas")
            self.atlas = ws.step(
                f"texture:{stem[_PREFIX:]}", lambda: Work(make_atlas, frames=frames, bake=use.bake, stem=stem)
            )
            cells = {step: cell for cell, step in enumerate(distinct)}
            self.cells, self.shown = [cells[step] for step in self.untouched], []
        elif use.bake:
            self.shown = [texture_step(ws, frame, use.bake) if frame else None for frame in found.frames]

    def built(self) -> BuiltTexture:
        return BuiltTexture(
            list(map(_path, self.untouched)), list(map(_path, self.shown)), self.fps, _path(self.atlas), self.cells
        )


def _path(step: Step | None) -> str | None:
    return next(iter(step.outputs)) if step else None


class AssetTextures:
    """All the textures of one stage or model. Their names are resolved afresh in every run."""

    def __init__(self, ws: Workspace, files: AssetFiles, summary: Summary, blend: dict[str, Blend], name: str) -> None:
        uses = dict.fromkeys(material.overridden(blend).use(atlas) for material, atlas in summary.surfaces)
        self.findings: list[Finding] = []
        self._made = {}
        for use in filter(None, uses):
            embedded = Source("build", embedded_path(files, use.name)) if use.name in summary.embedded else None
            found = ws.game.find_texture(files, use, embedded)
            self.findings += found.findings
            self._made[use] = _Made(ws, use, found)
        ws.warnings += self.findings
        every = (step for made in self._made.values() for step in (*made.untouched, *made.shown, made.atlas))
        self._steps = list(dict.fromkeys(filter(None, every)))
        self.step = ws.step(name, lambda: group(self._steps))

    @cached_property
    def built(self) -> dict[TextureUse, BuiltTexture]:
        return {use: made.built() for use, made in self._made.items()}

    @cached_property
    def sizes(self) -> dict[str, int]:
        return {path: size for step in self._steps for path, size in step.sizes.items()}
