"""This pass makes whole props billboards, for a writer whose shader turns each mesh about that mesh's own pivot."""

from msgspec.structs import replace

from pipeline.scene import transforms
from pipeline.scene.nodes import Billboard, Pose
from pipeline.scene.pieces import Piece, joined
from pipeline.scene.tree import Copy, Instance, Scene


def with_one_pivot(scene: Scene, level_id: str) -> Scene:
    """Gives every part of a billboard prop the prop's own pivot. Such a prop has no clips."""

    def changed(it: Instance) -> Instance:
        if not (it.model and (kind := it.node.look.billboard)):
            return it
        return replace(it, model=_about_origin(it.model, kind, f"as {it.node.label} in level {level_id}"))

    return scene.with_instances(list(map(changed, scene.root.instances)))


def _about_origin(copy: Copy, kind: Billboard, name: str) -> Copy:
    meshes = [[Piece(it.mesh.primitives, copy.matrices[it.node.entry])] if it.mesh else [] for it in copy.instances]
    geometry, primitives = joined(copy.asset.geometry, meshes)
    model, instances = replace(copy.asset, name=f"{copy.asset.name} {name}", geometry=geometry, animation=None), []
    for it, own in zip(copy.instances, primitives, strict=True):
        matrix, look = copy.matrices[it.node.entry], replace(it.node.look, billboard=kind)
        instance = replace(it, node=replace(it.node, pose=Pose(), parent=None, look=look, primitives=own))
        if it.mesh:
            instance.mesh = replace(it.mesh, asset=model, primitives=own, look=look)
        if it.collider:
            pieces = [piece.moved(matrix) for piece in it.collider.pieces]
            instance.collider = replace(it.collider, pieces=pieces, name=f"{it.collider.name} {name}")
        instance.triggers = tuple(replace(one, box=transforms.moved_box(matrix, one.box)) for one in it.triggers)
        instances.append(instance)
    return Copy(model, instances)
