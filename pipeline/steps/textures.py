"""The step `texture` makes one file from a game's image. All the assets that use the image share the file."""

from collections.abc import Callable

from pipeline import layout
from pipeline.engine.inventory import Request
from pipeline.engine.steps import Job, Plan, Step, Waiting, Work
from pipeline.export.textures.variants import Bake
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles
from pipeline.phrases import listed, phrase
from pipeline.scene.catalogue import Sky, SkyFace
from pipeline.scene.materials import Material
from pipeline.scene.textures import Picture, Texture
from pipeline.steps.graph import Graph

_ALPHA_TAGS = {"none": "", "own": "alpha", "mask": "alpha", "corner-key": "key", "black-key": "key"}
_PREFIX = len("textures/")


def convert(job: Job, picture: Picture, bake: Bake, stem: str) -> None:
    from pipeline.export.textures import pixels
    from pipeline.io import images

    is_unchanged = picture.alpha == "none" and not bake
    if is_unchanged and (jpeg := images.as_gltf_jpeg(job.read(picture.image), picture.image.label)):
        job.write(_with_suffix(stem, ".jpg"), jpeg)
    else:
        job.write(_with_suffix(stem, ".png"), images.png(pixels.load_shown(picture, job.read, bake)))


def _with_suffix(stem: str, suffix: str) -> str:
    """Adds a suffix to a name, unless the name's only suffix is the same.

    sky.jpg stays sky.jpg. sky.bmp.jpg gets a second .jpg, since sky.bmp.jpg is the output for a JPEG named sky.bmp.
    """
    return stem if stem.endswith(suffix) and stem.rpartition("/")[2].count(".") == 1 else stem + suffix


def make_atlas(job: Job, frames: list[Picture | None], bake: Bake, stem: str) -> None:
    from PIL import Image

    from pipeline.export.textures import pixels
    from pipeline.io import images

    white = Image.new("RGB", (1, 1), "white")
    cells = (pixels.load_shown(frame, job.read, bake) if frame else pixels.shown(white, bake) for frame in frames)
    job.write(f"{stem}.png", images.png(pixels.atlas(cells, len(frames))))


def make_sky(job: Job, sides: dict[str, tuple[Picture, SkyFace]], folder: str) -> None:
    from pipeline.export.textures import pixels, sky
    from pipeline.io import images

    faces = sky.faces({name: (pixels.load(picture, job.read), face) for name, (picture, face) in sides.items()})
    for path, face in zip(layout.faces(folder), faces, strict=True):
        job.write(path, images.png(face))


def make_flake(job: Job) -> None:
    from PIL import Image

    from pipeline.io import images

    flake = Image.new("RGBA", (32, 32), "white")
    flake.putalpha(Image.radial_gradient("L").resize(flake.size).point(lambda distance: 320 - 1.8 * distance))
    job.write(layout.FLAKE, images.png(flake))


def flake_step(graph: Graph) -> Step:
    return graph.step("texture:snowflake", lambda: Work(make_flake))


def atlas_step(graph: Graph, name: str, texture: Texture, frames: list[Picture | None], bake: Bake) -> Step:
    # Stages that share a flip-book may find its frames in different places, and each mix needs its own atlas.
    folders = dict.fromkeys([texture.folder, *(frame.folder if frame else "missing" for frame in frames)])
    alpha = "alpha" if any(frame and frame.alpha != "none" for frame in frames) else ""
    stem = layout.texture("+".join(folders), name, alpha, bake, "atlas")
    return _only_step(graph, stem, frames, lambda: Work(make_atlas, frames=frames, bake=bake, stem=stem))


def texture_step(graph: Graph, picture: Picture, bake: Bake = "") -> Step:
    stem = layout.texture(picture.folder, picture.name, _ALPHA_TAGS[picture.alpha], bake)
    return _only_step(graph, stem, [picture], lambda: Work(convert, picture=picture, bake=bake, stem=stem))


def _only_step(graph: Graph, stem: str, pictures: list[Picture | None], make: Callable[[], Work]) -> Step:
    """Returns the one step that writes `stem`. Raises an error if different images would be written to that file.

    Outputs are named so that this should never happen. The check ensures that no asset gets the wrong image.
    """
    labels = [source.label for picture in pictures if picture for source in (picture.image, picture.mask) if source]
    if (first := graph.once(stem, lambda: labels)) != labels:
        raise BuildError(
            phrase(
                "It would be made both from {first} and from {labels}. Rename one.",
                first=listed(first),
                labels=listed(labels),
            ),
            stem,
        )
    return graph.step(f"texture:{stem[_PREFIX:]}", make)


def step(graph: Graph, request: Request) -> Step:
    """Returns the step that writes an image both plain and with the game's alpha. Only materials get bakes."""

    def plan() -> Plan:
        plain, with_alpha = map(graph.inputs.images[request.subject], (False, True))
        yield from with_alpha.findings
        yield [texture_step(graph, picture) for picture in (*plain.frames, *with_alpha.frames) if picture]
        return None

    return graph.step(f"image:{request.subject}", plan)


def plan_sky(graph: Graph, stage: AssetFiles, sky: Sky) -> Waiting[Step | None]:
    """Returns the step that makes a sky's faces. Warns and returns None if the image of any side is missing."""
    pictures = {
        name: graph.game.find_texture(stage, Material(name, face.texture)).frames[0] for name, face in sky.faces.items()
    }
    if lacking := [sky.faces[name].texture for name, picture in pictures.items() if not picture]:
        message = phrase("The sky {sky} lacks {names}.", sky=sky.name, names=", ".join(lacking))
        remedy = phrase("Copy them from the game into the folder of its other skies.")
        yield Finding(
            "warning", "missing-sky", stage.main.label, None, message, phrase("There is no sky."), remedy, sky.name
        )
        return None
    folder = layout.sky(sky.name)
    sides = {name: (picture, sky.faces[name]) for name, picture in pictures.items() if picture}
    return graph.step(f"texture:{folder[_PREFIX:]}", lambda: Work(make_sky, sides=sides, folder=folder))
