"""A tree of nodes, and the .tscn file that holds it."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping

import numpy as np

from pipeline.export.godot.values import File, NodePath, Numbers, Resource
from pipeline.names import UniqueNames
from pipeline.scene.nodes import Pose

_NOT_IN_A_NAME = re.compile(r'[.:@/"%\x00-\x1f]')
_AT_REST = Pose()
SMALLEST_SCALE = 1e-4
"""Godot keeps a matrix, in which a scale of 0 would destroy the rotation."""


class Node:
    def __init__(self, name: str, kind: str | File | None, pose: Pose = _AT_REST, **properties: object) -> None:
        """`kind` is a class, or a scene to make an instance of. A node without a kind is inside an instance."""
        self.name, self.kind, self.path = name, kind, "."
        self.properties = _placed(pose) | properties
        self.groups: list[str] = []
        self.children: list[Node] = []
        self.is_editable = False
        self._names = UniqueNames()

    def add(self, name: str, kind: str | File, pose: Pose = _AT_REST, /, **properties: object) -> "Node":
        child = Node(self._names.claim(safe_name(name)), kind, pose, **properties)
        child.path = f"{self.path}/{child.name}".removeprefix("./")
        self.children.append(child)
        return child

    def inside(self, path: str) -> "Node":
        """Returns a node of the scene that this node is an instance of, so that its properties can be changed."""
        self.children.append(child := Node(path.rpartition("/")[2], None))
        child.path = f"{self.path}/{path}"
        return child

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += reversed(node.children)


def safe_name(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name)


def _placed(pose: Pose) -> dict[str, object]:
    placed: dict[str, object] = {"position": pose.position} if pose.position != _AT_REST.position else {}
    if pose.rotation != _AT_REST.rotation:
        placed["quaternion"] = Numbers("Quaternion", list(pose.rotation))
    if pose.scale != _AT_REST.scale:
        placed["scale"] = tuple(part if abs(part) > SMALLEST_SCALE else SMALLEST_SCALE for part in pose.scale)
    return placed


def scene_file(root: Node, path: str, uid: str | None) -> bytes:
    """Every path in the file is relative, so the build directory may lie anywhere in a project."""
    writer, sections = _Writer(path), []
    for node in root.walk():
        heading = f"node name={_quoted(node.name)}" + f' type="{node.kind}"' * isinstance(node.kind, str)
        heading += f" parent={_quoted(posixpath.dirname(node.path) or '.')}" * (node is not root)
        heading += f" groups={writer.value(node.groups)}" if node.groups else ""
        heading += f" instance={writer.value(node.kind)}" if isinstance(node.kind, File) else ""
        sections.append(writer.section(heading, node.properties))
    sections += (f"[editable path={_quoted(node.path)}]\n" for node in root.walk() if node.is_editable)
    first = "[gd_scene format=3" + f' uid="{uid}"' * bool(uid) + "]\n"
    return "\n".join([first, "".join(writer.files), *writer.resources, *sections]).encode(errors="replace")


class _Writer:
    def __init__(self, path: str) -> None:
        self._folder = posixpath.dirname(path)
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
            relative, number = posixpath.relpath(f"/{value.path}", f"/{self._folder}"), len(self.files) + 1
            self.files.append(f'[ext_resource type="{value.kind}" path={_quoted(relative)} id="{number}"]\n')
            self._references[value] = f'ExtResource("{number}")'
        else:
            body = self.section("", value.properties).removeprefix("[]")  # What it refers to comes before it.
            self.resources.append(f'[sub_resource type="{value.kind}" id="{len(self.resources) + 1}"]{body}')
            self._references[value] = f'SubResource("{len(self.resources)}")'
        return self._references[value]


_quoted = json.JSONEncoder(ensure_ascii=False).encode


def _numbers(numbers: tuple[float, ...] | list[float]) -> str:
    return ", ".join(["%.8g"] * len(numbers)) % tuple(numbers)
