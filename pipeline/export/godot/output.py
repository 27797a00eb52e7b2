"""The files of one scene. Its own parts are in a folder of its name, and what scenes share is in godot/shared/."""

from collections.abc import Collection, Mapping
from functools import cache
from importlib import resources

from pipeline.export.godot.binary import binary_file
from pipeline.export.godot.nodes import Node, scene_file
from pipeline.export.godot.values import File, Resource
from pipeline.names import UniqueNames, file_name

SHARED = "godot/shared"
_SURFACE = f"{SHARED}/surface.gdshaderinc"
_LONGEST_NAME = 48
_IMPORT_SETTINGS = b"""\
[params]

mipmaps/generate=true
process/fix_alpha_border=false
detect_3d/compress_to=0
"""
"""Without an importer's name, Godot lays the project's own defaults over these, such as its compression."""


class Output:
    def __init__(self, stem: str, uids: Mapping[str, str], playable: Collection[str], files: dict[str, bytes]) -> None:
        """`uids` are those that Godot has given to our files, and `playable` are the sounds that it can import."""
        self._stem, self._uids, self._playable, self._names = stem, uids, playable, UniqueNames()
        self.files = files

    def add_binary(self, name: str, resource: Resource, shared: bool = False) -> File:
        path = f"{SHARED}/{file_name(name)}.res" if shared else self._path_for(name, ".res")
        self.files[path] = binary_file(resource)
        return File(resource.kind, path)

    def add_scene(self, root: Node, name: str | None = None) -> File:
        """The scene without a name is the main one."""
        path = f"{self._stem}.tscn" if name is None else self._path_for(name, ".tscn")
        if name is None:  # An export finds what scripts and shaders include only if a scene names it.
            root.properties["metadata/_included"] = [self.script("timed"), File("ShaderInclude", _SURFACE)]
            self.files[_SURFACE] = _source("surface.gdshaderinc")
        self.files[path] = scene_file(root, path, self._uids.get(path))
        return File("PackedScene", path)

    def texture(self, path: str) -> File:
        self.files[f"{path}.import"] = _IMPORT_SETTINGS
        return File("Texture2D", path)

    def sound(self, path: str | None) -> File | None:
        return File("AudioStream", path) if path and path in self._playable else None

    def script(self, name: str) -> File:
        self.files[f"{SHARED}/{name}.gd"] = _source(f"{name}.gd")
        return File("Script", f"{SHARED}/{name}.gd")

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
    return (resources.files(__package__) / name).read_text("utf-8").encode()  # As text, since git may change line ends.
