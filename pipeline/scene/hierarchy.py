"""Nodes with parents. Each function takes all the nodes of one asset, or of one copy of it."""

from collections.abc import Iterable, Sequence

from pipeline.scene import transforms
from pipeline.scene.arrays import Array
from pipeline.scene.nodes import Node


def parents_first(nodes: Sequence[Node]) -> list[Node]:
    children: dict[int | None, list[Node]] = {}
    for node in nodes:
        children.setdefault(node.parent, []).append(node)
    ordered = children.pop(None, [])
    for node in ordered:
        ordered += children.pop(node.entry, [])
    return ordered


def matrices(nodes: Sequence[Node]) -> dict[int, Array]:
    """Returns the matrix from each node's space to the asset's, by entry."""
    ordered, found = parents_first(nodes), dict[int, Array]()
    for node, own in zip(ordered, transforms.matrices([node.pose for node in ordered]), strict=True):
        found[node.entry] = own if node.parent is None else found[node.parent] @ own
    return found


def with_ancestors(nodes: Sequence[Node], entries: Iterable[int]) -> set[int]:
    parents, found = {node.entry: node.parent for node in nodes}, set[int]()
    for entry in entries:
        link: int | None = entry
        while link is not None and link not in found:
            found.add(link)
            link = parents[link]
    return found
