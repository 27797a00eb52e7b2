"""Material assets: what each is called, and whether it is shared or belongs to one level."""

from pipeline.export.unity import images, importers, properties
from pipeline.export.unity.folders import Folder
from pipeline.export.unity.library import Library
from pipeline.export.unity.text import Reference
from pipeline.names import UniqueNames
from pipeline.scene.asset import Asset
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Primitive
from pipeline.scene.options import LevelOptions, Mirror
from pipeline.scene.textures import Surface


class Materials:
    def __init__(self, library: Library, level: Folder, options: LevelOptions) -> None:
        """Those that the options change go in the level's folder."""
        self._library, self._level, self._shadow_strength = library, level, options.shadow_strength
        self._mirror_names = {mirror: name for name, mirror in options.mirrors.items()}
        self._names: dict[str, dict[Material, str]] = {}

    def of(self, asset: Asset, node: Node, mirror: Mirror | None = None) -> list[Reference]:
        """In the order of the node's submeshes."""
        return [self._add(asset, node, primitive, mirror) for primitive in node.drawn]

    def _add(self, asset: Asset, node: Node, primitive: Primitive, mirror: Mirror | None) -> Reference:
        surface, original = asset.surface_of(node, primitive), asset.materials[primitive.material]
        strength = self._shadow_strength if surface.material.blend == "shadow" else 1
        folder = self._library.folder_of(asset) / "Materials"
        if mirror or strength != 1 or surface.material != original:
            folder = self._level / "Materials" / f"{asset.kind} {asset.name}"
        if asset.key not in self._names:
            self._names[asset.key] = _names(asset.materials)
        words = [self._names[asset.key][original], *_words_for(node)]
        words += [f"mirror {self._mirror_names[mirror]}"] if mirror else []
        return folder.add(
            ", ".join(words), importers.MATERIAL, lambda name: self._write(name, surface, node, strength, mirror)
        )

    def _write(self, name: str, surface: Surface, node: Node, strength: float, mirror: Mirror | None) -> bytes:
        library, material, texture = self._library, surface.material, surface.texture
        values = properties.of_surface(material, texture, node)
        values.floats["_Strength"] = strength
        if texture and (path := texture.atlas or texture.frames[0]):
            wrap = "clamp" if texture.atlas else material.wrap
            values.textures["_MainTex"] = images.add_texture(library.game, path, wrap, library.read)
        if mirror:
            cubemap = images.add_cubemap(self._level / "Probes", mirror.probe, mirror.faces, library.read)
            values.textures["_Cubemap"] = cubemap
            values.floats["_ReflectionAmount"] = mirror.amount
            values.vectors["_ReflectionTint"] = (*mirror.tint, 1)
        return properties.material_file(name, library.shader, values)


def _names(materials: list[Material]) -> dict[Material, str]:
    """A name says how its material differs from others of the same texture, so a new one renames none."""
    names = UniqueNames()
    return {material: names.claim(_described(material)) for material in dict.fromkeys(materials)}


def _described(material: Material) -> str:
    factors = "".join(f" {properties.BLEND_MODES[factor]}" for factor in material.factors or ())
    words = {
        material.blend + factors: factors or material.blend != "opaque",
        "2-sided": material.two_sided,
        "lit": material.emissive is not None,
        "sphere": material.sphere_mapped,
    }
    return ", ".join([material.name or "unnamed", *(word for word, applies in words.items() if applies)])


def _words_for(node: Node) -> list[str]:
    """An object that scrolls or waves has materials of its own, which keep their names when its speed is edited."""
    if node.scroll or node.wave:
        return [f"on {node.label}"]
    return [word for word in (node.billboard, "at camera" if node.follows_camera else None) if word]
