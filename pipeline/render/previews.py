"""The report's pictures, each with the figures of what it shows."""

from collections import Counter

from PIL import Image

from pipeline.io import images
from pipeline.io.sources import Read, Source
from pipeline.render import drawing, viewpoints
from pipeline.render.renderer import Camera, Renderer
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene

Figures = dict[str, int]
_LEVEL_SIZE, _LEVEL_DEGREES = (416, 234), 50
_MODEL_SIZE, _MODEL_DEGREES = (128, 128), 24
_BACKDROP = (96, 104, 118)


def of_level(
    level: LevelScene, eye_height: float, textures: list[Source], sky: list[Source], read: Read
) -> tuple[bytes, Figures]:
    eye, direction = viewpoints.of_level(level, eye_height, floats=bool(sky))
    drawn = drawing.of_level(level, eye, eye_height)
    camera = Camera.towards(direction, *_LEVEL_SIZE, _LEVEL_DEGREES)
    roles = Counter(node.role for node in level.nodes if node.role != "static" or node.drawn)
    assets = [level.stage, *filter(None, map(level.drawn_model_of, level.nodes))]
    images_used = {surface.first_frame for asset in assets for surface in asset.surfaces.values()}
    figures = {"triangles": len(drawn.triangles), "objects": roles["static"], "props": roles["prop"]}
    figures |= {"loot": roles["loot"], "spawns": roles["spawn"], "textures": len(images_used - {None})}
    return _jpeg(Renderer(drawn, textures, sky, read, texture_side=64), camera), figures


def of_model(model: Asset, textures: list[Source], read: Read) -> tuple[bytes, Figures]:
    eye, direction, radius = viewpoints.of_model(model, _MODEL_DEGREES)
    drawn, animation = drawing.of_asset(model, eye, radius), model.animation
    camera = Camera.towards(direction, *_MODEL_SIZE, _MODEL_DEGREES)
    figures = {"triangles": len(drawn.triangles), "clips": len(animation.clips) if animation else 0}
    return _jpeg(Renderer(drawn, textures, [], read, _BACKDROP, 64), camera), figures


def _jpeg(renderer: Renderer, camera: Camera) -> bytes:
    return images.encode(Image.fromarray(renderer.picture(camera)), "JPEG", quality=86)
