"""This module writes a .tscn file, which is Godot's text form of a scene."""

import json
import posixpath
from collections.abc import Callable, Mapping

import numpy as np

from pipeline.export.godot.nodes import Node
from pipeline.export.godot.values import File, NodePath, Numbers, Resource


def scene_file(root: Node, path: str, uid: str | None, as_file: Callable[[Resource], File]) -> bytes:
    """Returns a .tscn whose paths are relative, so it may be anywhere in a project.

    `as_file` writes large resources.
    """
    writer, sections = _Writer(path, as_file), []
    for node in root.walk():
        heading = f"node name={_quoted(node.name)}" + f' type="{node.kind}"' * isinstance(node.kind, str)
        heading += f" parent={_quoted(node.parent_path)}" * (node is not root)
        heading += f" groups={writer.value(node.groups)}" if node.groups else ""
        heading += f" instance={writer.value(node.kind)}" if isinstance(node.kind, File) else ""
        sections.append(writer.section(heading, node.properties))
    sections += (f"[editable path={_quoted(node.path)}]\n" for node in root.walk() if node.is_editable)
    first = "[gd_scene format=3" + f' uid="{uid}"' * bool(uid) + "]\n"
    return "\n".join([first, "".join(writer.files), *writer.resources, *sections]).encode(errors="replace")


class _Writer:
    def __init__(self, path: str, as_file: Callable[[Resource], File]) -> None:
        self._path, self._as_file = path, as_file
        self._references: dict[File | Resource, str] = {}
        self.files: list[str] = []
        self.resources: list[str] = []

    def section(self, heading: str, properties: Mapping[str, object]) -> str:
        return f"[{heading}]\n" + "".join(f"{name} = {self.value(value)}\n" for name, value in properties.items())

    def value(self, value: object) -> str:
        match value:
            case tuple():
                return f"Vector{len(value)}({_numbers(value)})"
            case Numbers(kind, numbers):
                return f"{kind}({_numbers(numbers)})"
            case File() | Resource():
                return self._references.get(value) or self._add(value)
            case NodePath(path):
                return f"NodePath({_quoted(path)})"
            case np.ndarray():
                kind = "Int32" if value.dtype.kind == "i" else "Float32" if value.ndim == 1 else "Vector3"
                return f"Packed{kind}Array({_numbers(value.ravel().tolist())})"
            case list():
                return f"[{', '.join(map(self.value, value))}]"
            case dict():
                return "{" + ", ".join(f"{self.value(key)}: {self.value(own)}" for key, own in value.items()) + "}"
        return _quoted(value)

    def _add(self, value: File | Resource) -> str:
        if isinstance(value, File):
            path, number = posixpath.relpath(f"/{value.path}", posixpath.dirname(f"/{self._path}")), len(self.files) + 1
            self.files.append(f'[ext_resource type="{value.kind}" path={_quoted(path)} id="{number}"]\n')
            self._references[value] = f'ExtResource("{number}")'
        elif value.bulk_name:
            self._references[value] = self._add(self._as_file(value))
        else:
            body = self.section("", value.properties).removeprefix("[]")  # Its own resources are written first.
            self.resources.append(f'[sub_resource type="{value.kind}" id="{len(self.resources) + 1}"]{body}')
            self._references[value] = f'SubResource("{len(self.resources)}")'
        return self._references[value]


_quoted = json.JSONEncoder(ensure_ascii=False).encode


def _numbers(numbers: tuple[float, ...] | list[float]) -> str:
    return ", ".join(["%.8g"] * len(numbers)) % tuple(numbers)
