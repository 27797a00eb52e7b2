"""This module writes assets and levels as glTF documents."""

from collections.abc import Mapping

from pipeline.export.extras import in_a_level
from pipeline.export.gltf import skins
from pipeline.export.gltf.document import Document, Json
from pipeline.export.gltf.nodes import NodeWriter
from pipeline.export.gltf.shared_files import SharedFile, SharedFrames
from pipeline.scene import transforms
from pipeline.scene.asset import Asset
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.tree import Copy, Instance, Scene


def write_asset(document: Document, scene: Scene, shared: SharedFrames | None = None) -> None:
    """Writes a scene's root asset in a file of its own. The buffer begins with the geometry, which levels share."""
    root, asset, writer = scene.root, scene.root.asset, NodeWriter(document, scene, buffers={})
    if len(asset.geometry.positions):
        _ = writer.meshes(asset).views
    if asset.kind == "stage":
        root = root.keeping([instance for instance in root.instances if instance.mesh])
    elif not root.instances:
        root = Copy(asset, [Instance(Node(asset.name, 0, "marker", Pose(), label=asset.name))])
    targets = {it.node.entry: writer.add_entry(it, _own_extras(writer, asset, it.node)) for it in root.instances}
    writer.link(root, targets)
    for instance in root.instances:
        writer.add_placed(targets[instance.node.entry], instance)
    if asset.skin:
        skins.add_skin(document, root, asset.skin, targets)
        skins.add_clips(document, asset, asset.skin, targets, shared)
    elif asset.animation:
        writer.add_clips(root, {clip.name + "-loop" * clip.loops: clip.whole() for clip in asset.clips}, targets)
    if asset.timeline:
        document.scene_extras["duration"] = asset.timeline.duration
        writer.add_timeline(asset, asset.name, [targets])
    writer.finish()


def _own_extras(writer: NodeWriter, asset: Asset, node: Node) -> Json:
    if asset.kind != "model":
        return {"role": node.role} if asset.kind == "stage" else {}
    rules, box = node.rules, transforms.local_box(node.primitives)
    extras: Json = {"blocks": rules.blocks, "bounds": box} if box else {}
    if (rules.blocks or rules.volume or node.physics.body) and len(node.drawn) < len(node.primitives):
        extras["collider_mesh"] = writer.meshes(asset).whole(node)
    return extras


def write_level(document: Document, scene: Scene, buffers: Mapping[str, SharedFile]) -> None:
    """Writes a scene that is in one mode. `buffers` has, by `Asset.key`, the geometry that is shared and not copied."""
    writer, targets = NodeWriter(document, scene, buffers), {}
    root = scene.root.keeping([it for it in scene.root.instances if not it.is_undrawn])
    for instance in root.instances:
        targets[instance.node.entry] = writer.add_entry(instance, in_a_level(instance))
        writer.add_placed(targets[instance.node.entry], instance)
    writer.link(root, targets)
    writer.finish()
