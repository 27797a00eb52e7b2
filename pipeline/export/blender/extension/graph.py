"""This module builds node trees from formulas. It finds no node by its name, which Blender may have translated."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import bpy

Operand: TypeAlias = "Value | float | Sequence[float]"
_COLUMN, _ROW = 220, 200


@dataclass
class Value:
    """A value is an output socket. Arithmetic on a value adds nodes."""

    graph: Graph
    socket: Any

    def __add__(self, other: Operand) -> Value:
        return self.graph.math("ADD", self, other)

    def __sub__(self, other: Operand) -> Value:
        return self.graph.math("SUBTRACT", self, other)

    def __rsub__(self, other: Operand) -> Value:
        return self.graph.math("SUBTRACT", other, self)

    def __mul__(self, other: Operand) -> Value:
        return self.graph.math("MULTIPLY", self, other)

    def __truediv__(self, other: Operand) -> Value:
        return self.graph.math("DIVIDE", self, other)

    def __matmul__(self, other: Operand) -> Value:
        return self.graph.add("ShaderNodeVectorMath", self, other, operation="DOT_PRODUCT")[1]

    __radd__, __rmul__ = __add__, __mul__

    def parts(self) -> list[Value]:
        return self.graph.add("ShaderNodeSeparateXYZ", self)


class Graph:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        tree.nodes.clear()
        self._rows: Counter[int] = Counter()

    @classmethod
    def group(cls, name: str, kind: str, socket: str) -> Graph:
        """Returns the graph of a new node group with one input and one output."""
        tree = bpy.data.node_groups.new(name, kind)
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket(side.title(), in_out=side, socket_type=socket)
        return cls(tree)

    def add(self, kind: str, *inputs: Operand | None, **properties: object) -> list[Value]:
        """Adds a node to the right of its inputs, and returns its outputs. An input of None keeps its default."""
        node, column = self.tree.nodes.new(kind), 0
        for name, setting in properties.items():
            setattr(node, name, setting)
        for socket, given in zip(node.inputs, inputs, strict=False):
            if isinstance(given, Value):
                self.tree.links.new(given.socket, socket)
                column = max(column, round(given.socket.node.location.x / _COLUMN) + 1)
            elif given is not None:
                socket.default_value = _fitted(given, socket)
        node.location = column * _COLUMN, -self._rows[column] * _ROW
        self._rows[column] += 1
        return [Value(self, socket) for socket in node.outputs]

    def math(self, operation: str, *operands: Operand) -> Value:
        kind = "ShaderNodeVectorMath" if any(map(_is_vector, operands)) else "ShaderNodeMath"
        return self.add(kind, *operands, operation=operation)[0]

    def vector(self, *parts: Operand) -> Value:
        return self.add("ShaderNodeCombineXYZ", *parts)[0]

    def driven(self, expression: str, keys: Sequence[tuple[float, float]] = ()) -> Value:
        """Returns a number that a driver computes for each frame. `keys` map the expression's result to the number."""
        value = self.add("ShaderNodeValue")[0]
        curve = drive(value.socket, "default_value", expression)
        for place, result in keys:
            curve.keyframe_points.insert(place, result, options={"FAST"}).interpolation = "LINEAR"
        curve.update()
        return value


def drive(owner: Any, path: str, expression: str, index: int = -1) -> Any:
    """Adds a driver. Blender computes simple expressions itself, so they need neither Python nor this extension."""
    curve = owner.driver_add(path, index)
    curve.driver.expression = expression
    curve.keyframe_points.clear()
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    return curve


def seconds() -> str:
    """Returns a driver's expression for the time in seconds."""
    render = bpy.context.scene.render
    return f"(frame / {render.fps / render.fps_base})"


def z_up(vector: Sequence[float]) -> tuple[float, float, float]:
    """Converts a vector from glTF's axes to Blender's."""
    return vector[0], -vector[2], vector[1]


def _is_vector(operand: Operand) -> bool:
    return operand.socket.type != "VALUE" if isinstance(operand, Value) else isinstance(operand, Sequence)


def _fitted(given: float | Sequence[float], socket: Any) -> object:
    parts = given if isinstance(given, Sequence) else (given,) * 3
    return {"VECTOR": parts, "RGBA": (*parts, 1)}.get(socket.type, given)
