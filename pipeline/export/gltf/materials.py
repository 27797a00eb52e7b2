"""Each glTF material looks right with no plug-in, and says in `extras` what the game really does."""

from collections.abc import Iterable

import numpy as np

from pipeline.export.gltf import colour
from pipeline.export.gltf.document import Document, Json, inert
from pipeline.export.textures.atlas import Grid
from pipeline.export.textures.variants import bake_of
from pipeline.scene.arrays import Array
from pipeline.scene.options import Mirror
from pipeline.scene.textures import Surface, TextureFiles

Scroll = tuple[float, float]
_WHITE = (1.0, 1.0, 1.0, 1.0)
_MIRROR_ROUGHNESS = 0.05


class Materials:
    """This class adds each distinct material to a document once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._indices: dict[object, int] = {}
        self.scrolling: dict[int, Scroll] = {}
        self.colouring: dict[int, tuple[Array, Array]] = {}
        """This has the times and values of each baseColorFactor that changes, by the material's index."""
        self.flipping: dict[int, TextureFiles] = {}

    def index(self, surface: Surface, scroll: Scroll | None, mirror: Mirror | None) -> int:
        key = (surface, scroll, mirror)
        if (index := self._indices.get(key)) is None:
            index = self._indices[key] = self._add(surface, scroll, mirror)
        return index

    def _add(self, surface: Surface, scroll: Scroll | None, mirror: Mirror | None) -> int:
        document, material, texture = self._document, surface.material, surface.texture
        blend = material.blend
        pbr: Json = {"metallicFactor": 0}
        extras = self._extras(surface)
        json: Json = {"name": document.names["materials"].claim(inert(material.name)), "pbrMetallicRoughness": pbr}
        index = document.add("materials", json)
        if material.colour_keys:
            keys = np.array(material.colour_keys)
            factors = colour.factors(keys[:, 1:], bake_of(material), bool(surface.first_frame))
            pbr["baseColorFactor"] = factors[0].tolist()
            if (keys[:, 1:] != keys[0, 1:]).any():
                self.colouring[index], extras["colour_keys"] = (keys[:, 0], factors), material.colour_keys
        elif blend == "shadow" or blend == "multiply":
            pbr["baseColorFactor"] = [0, 0, 0, surface.strength]
        elif material.colour != _WHITE:
            pbr["baseColorFactor"] = colour.factor(material.colour)
        if blend == "mask":
            json |= {"alphaMode": "MASK", "alphaCutoff": material.cutoff}
        elif blend != "opaque":
            json["alphaMode"] = "BLEND"
        if material.two_sided:
            json["doubleSided"] = True

        if texture and (path := texture.atlas or (texture.baked or texture.frames)[0]):
            info: Json = {"index": document.texture(path, "clamp" if texture.atlas else material.wrap)}
            pbr["baseColorTexture"] = info
            if texture.atlas:
                self.flipping[index] = texture
                info["extensions"] = {"KHR_texture_transform": {"offset": Grid(texture.cell_count).offset(0)}}
            elif scroll:
                self.scrolling[index] = extras["scroll"] = scroll
                info["extensions"] = {"KHR_texture_transform": {"offset": (0, 0)}}
            document.extensions.update(info.get("extensions", ()))
            if material.emissive and any(material.emissive):
                json["emissiveTexture"] = info

        if mirror:
            extras["reflection"] = self._reflection(mirror)
            tinted = [
                base + (tint - base) * mirror.amount for base, tint in zip(material.colour, mirror.tint, strict=False)
            ]
            pbr["baseColorFactor"] = colour.factor([*tinted, material.colour[3]])
            pbr |= {"metallicFactor": mirror.amount, "roughnessFactor": _MIRROR_ROUGHNESS}
        elif material.emissive is None:
            json["extensions"] = {"KHR_materials_unlit": {}}
            document.extensions.add("KHR_materials_unlit")
        if material.emissive and any(material.emissive):
            json["emissiveFactor"] = colour.factor(material.emissive)
        json["extras"] = extras
        return index

    def _extras(self, surface: Surface) -> Json:
        material, texture = surface.material, surface.texture
        extras: Json = {"name": material.name, "blend": material.blend}
        if material.factors:
            extras["factors"] = {"source": material.factors[0], "destination": material.factors[1]}
            extras["depth_write"] = material.depth_write
        if material.cutoff is not None:
            extras["cutoff"] = material.cutoff
        if material.blend == "shadow":
            extras["strength"] = surface.strength
        if material.colour != _WHITE:
            extras["colour"] = material.colour
        if material.emissive:
            extras["emissive"] = material.emissive
        if material.sphere_mapped:
            extras["sphere_mapped"] = True
        if texture and (bake_of(material) or texture.atlas):
            extras["texture"] = self._references(texture.frames[:1], material.wrap)[0]
        if texture and texture.fps:
            extras["flipbook"] = {"fps": texture.fps, "frames": self._references(texture.frames, material.wrap)}
            if texture.baked:
                extras["flipbook"]["baked_frames"] = self._references(texture.baked, material.wrap)
        return extras

    def _reflection(self, mirror: Mirror) -> Json:
        return {
            "formula": "lerp(base, tint * cubemap(reflect(view, normal)), amount)",
            "probe": mirror.probe,
            "tint": mirror.tint,
            "amount": mirror.amount,
            "faces": self._references(mirror.faces, "clamp"),
        }

    def _references(self, paths: Iterable[str | None], wrap: str) -> list[Json | None]:
        return [self._document.texture_reference(path, wrap) if path else None for path in paths]
