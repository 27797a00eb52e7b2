"""This module holds a tree of Godot nodes while the tree is being built."""

import re
from collections.abc import Iterator

from pipeline.export.godot.values import File, Numbers
from pipeline.names import UniqueNames
from pipeline.scene.nodes import Pose

_NOT_IN_A_NAME = re.compile(r'[.:@/"%\x00-\x1f]')
_AT_REST = Pose()
SMALLEST_SCALE = 1e-4
"""No scale is smaller than this. Godot keeps a matrix, in which a scale of 0 would destroy the rotation."""


class Node:
    def __init__(self, name: str, kind: str | File | None, pose: Pose = _AT_REST, **properties: object) -> None:
        """`kind` is a class, or a scene to make an instance of. A node without a kind is inside an instance."""
        self.name, self.kind, self.path = name, kind, "."
        self.properties = _placed(pose) | properties
        self.groups: list[str] = []
        self.children: list[Node] = []
        self.is_editable = False
        self._names = UniqueNames()

    @property
    def parent_path(self) -> str:
        return self.path.rpartition("/")[0] or "."

    def add(self, name: str, kind: str | File, pose: Pose = _AT_REST, /, **properties: object) -> "Node":
        child = Node(self._names.claim(safe_name(name)), kind, pose, **properties)
        child.path = f"{self.path}/{child.name}".removeprefix("./")
        self.children.append(child)
        return child

    def inside(self, path: str) -> "Node":
        """Returns a node inside the scene that this node is an instance of, so that its properties can be changed."""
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
