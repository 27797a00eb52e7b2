"""Assets and levels as glTF documents."""

from collections.abc import Mapping

from pipeline.export.gltf import skins
from pipeline.export.gltf.document import Document, Json
from pipeline.export.gltf.nodes import NodeWriter
from pipeline.export.gltf.shared_files import SharedFile, SharedFrames
from pipeline.scene import transforms
from pipeline.scene.asset import Asset
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node, Pose


def write_asset(document: Document, scene: LevelScene, shared: SharedFrames | None = None) -> None:
    """A scene's one asset in a file of its own. Its buffer begins with its geometry, which levels share."""
    asset, writer = scene.stage, NodeWriter(document, scene, buffers={})
    if len(asset.geometry.positions):
        _ = writer.meshes(asset).views
    if asset.kind == "stage":
        nodes = asset.with_ancestors([node for node in asset.nodes if node.role == "static" and node.drawn])
    else:
        nodes = asset.nodes or [Node(asset.name, 0, "marker", Pose(), label=asset.name)]
    targets = {node.entry: writer.add_entry(node, _own_extras(writer, asset, node)) for node in nodes}
    writer.link(nodes, targets)
    for node in nodes:
        writer.add_placed(targets[node.entry], node)
    if asset.joints:
        skins.add_skin(document, asset, targets)
        skins.add_clips(document, asset, targets, shared)
    elif asset.animation:
        writer.add_clips(
            asset, {clip.name + "-loop" * clip.loops: clip.whole() for clip in asset.animation.clips}, targets
        )
    if asset.timeline:
        document.scene_extras["duration"] = asset.timeline.duration
        writer.add_timeline(asset, asset.name, [targets])
    writer.finish()


def _own_extras(writer: NodeWriter, asset: Asset, node: Node) -> Json:
    if asset.kind != "model":
        return {"role": node.role} if asset.kind == "stage" else {}
    extras: Json = {"blocks": node.blocks, "bounds": transforms.local_box(node.primitives)} if node.primitives else {}
    if (node.blocks or node.volume) and len(node.drawn) < len(node.primitives):
        extras["collider_mesh"] = writer.meshes(asset).whole(node)
    return extras


def write_level(document: Document, level: LevelScene, buffers: Mapping[str, SharedFile]) -> None:
    """`buffers` has, by `Asset.key`, the assets whose geometry is to be shared rather than copied."""
    writer, targets = NodeWriter(document, level, buffers), {}
    nodes = [node for node in level.nodes if node.role != "static" or node.drawn]
    for node in nodes:
        extras: Json = {"role": node.role} | ({"hidden": True} if node.hidden else {})
        if node.state and node.state.pickup:
            extras["pickup"] = node.state.pickup
        mirror = level.mirror_of(node)
        targets[node.entry] = writer.add_entry(node, extras, mirror)
        if node.model or node.effect:
            writer.add_placed(targets[node.entry], node, mirror)
    writer.link(nodes, targets)
    writer.finish()
