"""This module writes the MTL of an OBJ, with its images.

trimesh's own MTL has no opacity, and trimesh encodes every JPEG again.
"""

from collections.abc import Callable

from PIL import Image

from pipeline.export.obj.names import PlainNames
from pipeline.io import images
from pipeline.scene.textures import Surface


class MaterialLibrary:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        """`read` returns the image at a path of the build directory."""
        self._read = read
        self._names: dict[Surface, str] = {}
        self._maps: dict[str, list[str]] = {}
        self._material_names, self._file_names = PlainNames(), PlainNames()
        self.lines: list[str] = []
        self.images: dict[str, bytes] = {}

    def name_of(self, surface: Surface) -> str:
        """Returns the name of a surface's material, and adds that material if it is new."""
        if surface not in self._names:
            material, texture = surface.material, surface.texture
            name = self._names[surface] = self._material_names.claim(material.name)
            path = texture and (texture.baked or texture.frames)[0]
            red, green, blue = (0, 0, 0) if material.blend in ("shadow", "multiply") else material.colour[:3]
            opacity = material.colour[3] * surface.strength
            self.lines += [f"newmtl {name}", f"Kd {red:g} {green:g} {blue:g}", "Ks 0 0 0", f"d {opacity:g}"]
            self.lines += [*(self._maps_of(path) if path else ()), ""]
        return self._names[surface]

    def _maps_of(self, path: str) -> list[str]:
        if path not in self._maps:
            name, data = self._file_names.claim(path.rpartition("/")[2]), self._read(path)
            self._maps[path], self.images[name] = [f"map_Kd {name}"], data
            if path.endswith(".png") and (image := images.decode(data, path)).mode == "RGBA":
                # 3ds Max takes opacity from an image's brightness, and Blender from its alpha. The mask has both.
                mask = self._file_names.claim(f"{name.removesuffix('.png')}.opacity.png")
                self.images[mask] = images.png(Image.merge("LA", [image.getchannel("A")] * 2))
                self._maps[path].append(f"map_d {mask}")
        return self._maps[path]
