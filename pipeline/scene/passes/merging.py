"""This pass merges meshes, so that a level looks the same but takes as few draw calls as possible."""

from collections import Counter
from collections.abc import Hashable
from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from pipeline.names import UniqueNames
from pipeline.scene import rigid, transforms
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset
from pipeline.scene.geometry import Geometry
from pipeline.scene.nodes import Look, Node, Pose, Primitive, Wave
from pipeline.scene.options import Mirror
from pipeline.scene.physics import Physics, Solid
from pipeline.scene.pieces import Piece, joined
from pipeline.scene.textures import Surface
from pipeline.scene.tree import Collider, Copy, Instance, Mesh, Scene

_MOST_TRIANGLES_IN_A_COLLIDER = 20_000


class _Batch(Struct):
    """A batch holds the faces that become one mesh."""

    parent: int | None
    look: Look
    mirror: Mirror | None
    pieces: list[tuple[Surface, Primitive, Array]] = []


def merged(scene: Scene, level_id: str) -> Scene:
    """Returns the merged scene. Props, pickups and triggers stay separate. New assets are named after the level."""
    names = UniqueNames()

    def name_for(asset: Asset) -> str:
        return names.claim(f"{asset.name} merged in level {level_id}")

    model_of = cache(lambda model: _merged_model(model, name_for(model.asset)))
    stage = _with_few_colliders(_merged_stage(scene.root, name_for(scene.root.asset)), level_id)
    instances = [replace(it, model=model_of(it.model)) if it.model else it for it in stage.instances]
    return replace(scene, root=replace(stage, instances=instances))


def _may_merge(mesh: Mesh) -> bool:
    """A billboard needs its own pivot, and so does a mesh that follows the camera."""
    is_sorted = all(_is_sorted(mesh.surface_of(primitive)) for primitive in mesh.primitives)
    return mesh.shown and not (mesh.look.billboard or mesh.look.follows_camera or is_sorted)


def _is_sorted(surface: Surface) -> bool:
    """Alpha blends are drawn from far to near, so each needs its own centre. Additive blends work in any order."""
    return surface.material.blend == "alpha"


def _kept_apart_by(surface: Surface, node: Node) -> int | None:
    """Returns a key that only faces which may share a batch have in common."""
    return node.entry if _is_sorted(surface) else None


def _merged_stage(stage: Copy, name: str) -> Copy:
    """The stage gets one mesh for each material."""
    batches: dict[Hashable, _Batch] = {}
    instances = []
    for instance in stage.instances:
        if (mesh := instance.mesh) and _may_merge(mesh) and not instance.triggers:
            matrix = stage.matrices[instance.node.entry]
            look = replace(mesh.look, wave=_moved(mesh.look.wave, matrix))
            for surface, primitive in ((mesh.surface_of(it), it) for it in mesh.primitives):
                key = surface, look, mesh.mirror, _kept_apart_by(surface, instance.node)
                batches.setdefault(key, _Batch(None, look, mesh.mirror)).pieces.append((surface, primitive, matrix))
            instance = replace(instance, mesh=None)
        instances.append(instance)
    return replace(stage, instances=instances + _instances(stage, list(batches.values()), name))


def _merged_model(model: Copy, name: str) -> Copy:
    """Gives one mesh to each group of parts that move together in the first clip.

    If another clip may move the parts apart, their own meshes stay too, but are not shown.
    """
    if any(node.physics.moves for node in model.nodes):
        return model
    still = (it for it in model.instances if not it.node.look.wave)
    parts = {it.node.entry: it.mesh for it in still if it.mesh and _may_merge(it.mesh)}
    clips, nodes = [model.playing.clip] if model.playing else [], [node for node in model.nodes if node.entry in parts]
    batches: dict[Hashable, _Batch] = {}
    for group in rigid.groups(model.nodes, nodes, model.asset.animation, clips):
        parent = group[0].entry if clips else None
        to_parent = np.eye(4) if parent is None else np.linalg.pinv(model.matrices[parent])
        for node in group:
            mesh, matrix = parts[node.entry], to_parent @ model.matrices[node.entry]
            for surface, primitive in ((mesh.surface_of(it), it) for it in mesh.primitives):
                key = parent, mesh.look, _kept_apart_by(surface, node)
                batch = batches.setdefault(key, _Batch(parent, mesh.look, mesh.mirror))
                batch.pieces.append((surface, primitive, matrix))
    if all(len({piece[0] for piece in batch.pieces}) == len(batch.pieces) for batch in batches.values()):
        return model
    may_part, instances = len(model.asset.clips) > 1, []
    for it in model.instances:
        is_merged = it.mesh and it.node.entry in parts
        instances.append(
            replace(it, mesh=replace(it.mesh, shown=False) if may_part else None) if it.mesh and is_merged else it
        )
    return replace(model, instances=instances + _instances(model, list(batches.values()), name))


def _instances(copy: Copy, batches: list[_Batch], name: str) -> list[Instance]:
    """Returns a new instance for each batch, with a new asset that holds their geometry."""
    source, numbers = copy.asset, dict[Surface, int]()
    meshes = [
        [
            Piece([replace(run, material=numbers.setdefault(surface, len(numbers)))], matrix)
            for surface, run, matrix in own
        ]
        for own in (batch.pieces for batch in batches)
    ]
    in_atlas = (
        run for batch in batches for surface, run, _ in batch.pieces if surface.texture and surface.texture.atlas
    )
    geometry, primitives = joined(_in_first_repeat(source.geometry, list(in_atlas)), meshes)
    surfaces = {(number, fits): surface for surface, number in numbers.items() for fits in (False, True)}
    asset = Asset(source.kind, name, [], [it.material for it in numbers], geometry, source.placed_in, surfaces=surfaces)
    labels, instances = UniqueNames(node.label for node in source.nodes), []
    for number, (batch, own) in enumerate(zip(batches, primitives, strict=True), 1):
        label = labels.claim(f"Merged {batch.pieces[0][0].material.name}" if source.kind == "stage" else "Merged")
        node = Node(label, -number, "static", Pose(), batch.parent, label, own, batch.look)
        instances.append(Instance(node, Mesh(asset, own, batch.look, batch.mirror)))
    return instances


def _in_first_repeat(geometry: Geometry, primitives: list[Primitive]) -> Geometry:
    """Moves the primitives' UVs into the texture's first repeat, since a flip-book's atlas serves only one repeat."""
    uvs = geometry.uvs.copy()
    for primitive in primitives:
        uvs[primitive.vertices] = geometry.uvs[primitive.vertices] - (primitive.tile or 0)
    return replace(geometry, attributes=geometry.attributes | {"uv": uvs})


def _moved(wave: Wave | None, matrix: Array) -> Wave | None:
    """Returns the same wave for vertices that `matrix` has moved. Rounding lets equal waves compare as equal."""
    if wave is None:
        return None
    gradient = wave.gradient @ np.linalg.pinv(matrix[:3, :3])
    phase = round(float(wave.phase - gradient @ matrix[:3, 3] + 1) % (2 * np.pi) - 1, 3) + 0.0
    amplitude = matrix[:3, :3] @ wave.amplitude
    return Wave(transforms.vector(amplitude.round(4)), wave.frequency, transforms.vector(gradient.round(5)), phase)


def _with_few_colliders(stage: Copy, level_id: str) -> Copy:
    """Joins the stage's colliders into a few. Only faces with the same physics and sounds share a collider."""
    groups: list[tuple[Solid | None, list[Piece]]] = []
    last: dict[Solid | None, list[Piece]] = {}
    room: Counter[Solid | None] = Counter()
    for entry, own in ((it.node.entry, it.collider) for it in stage.instances if it.collider):
        for piece in own.pieces:
            if room[own.floor] <= 0:
                last[own.floor], room[own.floor] = [], _MOST_TRIANGLES_IN_A_COLLIDER
                groups.append((own.floor, last[own.floor]))
            last[own.floor].append(piece.moved(stage.matrices[entry]))
            room[own.floor] -= sum(primitive.triangle_count for primitive in piece.primitives)
    instances = [replace(instance, collider=None) for instance in stage.instances]
    lowest, labels = min([0, *(node.entry for node in stage.nodes)]), UniqueNames(node.label for node in stage.nodes)
    for number, (floor, pieces) in enumerate(groups, 1):
        label = labels.claim("Collision")
        collider = Collider(stage.asset, pieces, f"{label} of level {level_id}", floor)
        node = Node(label, lowest - number, "static", Pose(), label=label, physics=Physics(floor))
        instances.append(Instance(node, collider=collider))
    return replace(stage, instances=instances)
