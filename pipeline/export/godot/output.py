"""An output is the files of one scene. Its own parts are in a folder of its name, and shared files in godot/shared/."""

import re
from collections.abc import Collection
from functools import cache
from importlib import resources

from pipeline.export.godot.binary import binary_file
from pipeline.export.godot.nodes import Node
from pipeline.export.godot.place import Place
from pipeline.export.godot.text import scene_file
from pipeline.export.godot.values import File, Resource
from pipeline.names import UniqueNames, file_name

SHARED = "godot/shared"
_SURFACE = f"{SHARED}/surface.gdshaderinc"
_LONGEST_NAME = 48
_OTHER_SCRIPT = re.compile(r'"(\w+)\.gd"')
_IMPORT_SETTINGS = b"""\
[params]

mipmaps/generate=true
process/fix_alpha_border=false
detect_3d/compress_to=0
"""
"""These settings name no importer, so Godot adds the project's own defaults on top, such as its compression."""


class Output:
    def __init__(self, place: Place, playable: Collection[str], files: dict[str, bytes]) -> None:
        """`playable` are the sounds that Godot can import. The files are added to `files`."""
        self._stem, self._uid, self._twins = place.stem, place.uid, place.twins
        self._playable, self.files = playable, files
        self._names, self._added = UniqueNames(), dict[Resource, File]()
        self._included: dict[File, None] = {}

    def add_main_scene(self, root: Node) -> None:
        # Godot's export finds the files that scripts and shaders include only if a scene names them.
        root.properties["metadata/_included"] = [*self._included, File("ShaderInclude", _SURFACE)]
        self.files[_SURFACE] = _source("surface.gdshaderinc")
        path = f"{self._stem}.tscn"
        self.files[path] = scene_file(root, path, self._uid, self._add_resource)

    def add_part(self, root: Node, name: str) -> File:
        """Adds a scene that the main scene refers to."""
        path = self._path_for(name, ".tscn")
        self.files[path] = scene_file(root, path, None, self._add_resource)
        return File("PackedScene", path)

    def add_shared(self, resource: Resource) -> File:
        return self._add(f"{SHARED}/{file_name(resource.bulk_name)}.res", resource)

    def _add_resource(self, resource: Resource) -> File:
        if resource not in self._added:
            self._added[resource] = self._add(self._path_for(resource.bulk_name, ".res"), resource)
        return self._added[resource]

    def _add(self, path: str, resource: Resource) -> File:
        self.files[path] = binary_file(resource)
        return File(resource.kind, path)

    def texture(self, path: str) -> File:
        path = self._twins.get(path, path)
        self.files[f"{path}.import"] = _IMPORT_SETTINGS
        return File("Texture2D", path)

    def sound(self, path: str | None) -> File | None:
        return File("AudioStream", path) if path and path in self._playable else None

    def script(self, name: str) -> File:
        if (path := f"{SHARED}/{name}.gd") not in self.files:
            self.files[path] = source = _source(f"{name}.gd")
            self._included |= dict.fromkeys(self.script(other) for other in _OTHER_SCRIPT.findall(source.decode()))
        return File("Script", path)

    def shader(self, switches: list[str]) -> File:
        path, defines = (
            f"{SHARED}/{'-'.join(['surface', *switches]).lower()}.gdshader",
            [f"#define {it}" for it in switches],
        )
        self.files[path] = "\n".join(["shader_type spatial;", *defines, '#include "surface.gdshaderinc"\n']).encode()
        return File("Shader", path)

    def _path_for(self, name: str, suffix: str) -> str:
        return f"{self._stem}/{self._names.claim(file_name(name[:_LONGEST_NAME]).replace('#', '_'))}{suffix}"


@cache
def _source(name: str) -> bytes:
    return (resources.files(__package__) / name).read_text("utf-8").encode()  # Git may have changed the line ends.
