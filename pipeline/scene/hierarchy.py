"""These functions follow nodes' parents. Each takes all the nodes of one asset, or of one copy of an asset."""

from collections.abc import Iterable, Sequence
from typing import get_args

import numpy as np
from msgspec.structs import astuple

from pipeline.scene import transforms
from pipeline.scene.animation import Property, Track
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


def matrices_over_time(nodes: Sequence[Node], tracks: Iterable[Track], entry: int, times: Array) -> Array:
    """Returns one node's (times, 4, 4) matrices to the asset's space."""
    chain, found = with_ancestors(nodes, [entry]), np.eye(4)
    moved = {(track.entry, track.property): track.at(times) for track in tracks if track.entry in chain}
    for node in parents_first([node for node in nodes if node.entry in chain]):
        rest = zip(get_args(Property), astuple(node.pose), strict=True)
        found = found @ transforms.many_matrices(
            len(times), *(moved.get((node.entry, name), own) for name, own in rest)
        )
    return found


def with_ancestors(nodes: Sequence[Node], entries: Iterable[int]) -> set[int]:
    parents, found = {node.entry: node.parent for node in nodes}, set[int]()
    for entry in entries:
        link: int | None = entry
        while link is not None and link not in found:
            found.add(link)
            link = parents[link]
    return found
