"""This module reads a fighter's files as one neutral asset."""

import numpy as np

from pipeline import limits
from pipeline.findings import BuildError, Finding
from pipeline.games.base import AssetFiles, ReadOptions
from pipeline.games.meteor import axes, lint
from pipeline.games.meteor.fighters.clips import clip_of, span_of
from pipeline.games.meteor.fighters.files import HANDS
from pipeline.games.meteor.fighters.frames import Reparented, animation_of, require_no_cycle
from pipeline.games.meteor.formats import amb, bnc, pose_list, skc, syntax
from pipeline.games.meteor.shaders import texture_name
from pipeline.io.sources import Read, Source
from pipeline.phrases import phrase
from pipeline.scene import geometry, transforms
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.asset import Asset, Skin
from pipeline.scene.geometry import Geometry
from pipeline.scene.materials import Material
from pipeline.scene.nodes import UNDRAWN, Look, Node, Origin, Places, Pose, Primitive, give_labels

_MOST_WEIGHTS = 4


def read_fighter(files: AssetFiles, read: Read, options: ReadOptions) -> Asset:
    def text(part: str) -> tuple[str, str]:
        source = files.parts[part]
        return syntax.fighter_text(read(source), source.label, options.encoding), source.label

    if "bnc" not in files.parts:
        raise BuildError(
            phrase("There is no {files}.bnc, which holds its skeleton. Put it beside this file.", files=files.name),
            files.main.label,
        )
    skeleton = bnc.read(*text("bnc"))
    skin = skc.read(*text("skc"), len(skeleton.bones))
    joints = _joints(skeleton, files.parts["bnc"].label, options.scale)
    built, primitives = _geometry(skin, options.scale)
    body = Node(files.name, len(joints), "static", Pose(), primitives=primitives, look=Look(is_skinned=True))
    asset = Asset("fighter", files.name, [*joints, body], list(map(_material, skin.materials)), built, files.main.label)
    asset.skin = Skin([joint.entry for joint in joints], weapon_joint=HANDS["r"])
    asset.findings += lint.of_names((joint.name for joint in joints), files.parts["bnc"].label, options.encoding)
    asset.findings += lint.of_names((own.texture for own in skin.materials), files.main.label, options.encoding)
    if "pos" in files.parts:
        _add_clips(asset, files, skeleton, pose_list.read(*text("pos"), asset.findings), read, options.scale)
    else:
        words = (
            phrase("There is no {files}.pos.", files=files.name),
            phrase("It has no clips."),
            phrase("Copy one from another fighter."),
        )
        asset.findings.append(Finding("warning", "missing-pos", files.main.label, None, *words))
    _hold(asset, files.arguments.get("holds", {}))
    _give_one_root(asset)
    give_labels(asset.nodes)
    return asset


def read_shared_frames(source: Source, read: Read, options: ReadOptions) -> Animation:
    return animation_of(amb.read(read(source), source.label), options.scale)


def _joints(skeleton: bnc.Skeleton, file: str, scale: float) -> list[Node]:
    nodes = []
    for index, joint in enumerate(skeleton.joints):
        position, rotation = axes.vectors(np.array(joint.position)) * scale, axes.rotations(np.array(joint.rotation))
        pose = Pose(transforms.vector(position), transforms.quaternion(rotation))
        nodes.append(
            Node(
                joint.name,
                index,
                "marker",
                pose,
                skeleton.index_of(joint.parent, file, joint.line),
                origin=Origin(joint.line),
            )
        )
    require_no_cycle([node.parent for node in nodes], [node.name for node in nodes], file)
    return nodes


def _geometry(skin: skc.Skin, scale: float) -> tuple[Geometry, list[Primitive]]:
    # Programs that read glTF take four weights. A vertex that has no weights follows the hips.
    heaviest = [sorted(own.items(), key=lambda pair: -pair[1])[:_MOST_WEIGHTS] or [(0, 1.0)] for own in skin.weights]
    pairs = np.array([own + [(0, 0.0)] * (_MOST_WEIGHTS - len(own)) for own in heaviest])
    weights = (pairs[..., 1] / pairs[..., 1].sum(axis=1, keepdims=True)).astype(np.float32)
    vertices, faces = np.array(skin.vertices), np.array(skin.faces)
    attributes = {
        "position": axes.vectors(vertices[:, :3]) * scale + 0.0,
        "normal": np.zeros((len(vertices), 3)),
        "uv": vertices[:, 3:] * (1, -1) + (0, 1),
        "colour": np.full((len(vertices), 4), 255, np.uint8),
        "joints": (pairs[..., 0] * (weights > 0)).astype(np.uint16),
        "weights": weights,
    }
    materials = np.where((faces[:, 0] >= 0) & (faces[:, 0] < len(skin.materials)), faces[:, 0], UNDRAWN)
    built, (primitives,) = geometry.assemble(
        geometry.SourceMeshes(attributes, faces[:, 1:], 0 * materials, materials), 1
    )
    return built, primitives


def _material(source: skc.Material) -> Material:
    texture = texture_name(source.texture)
    return Material(texture or "plain", texture or None, source.two_sided, cutoff=0.5 if source.has_alpha else None)


def _add_clips(
    asset: Asset, files: AssetFiles, skeleton: bnc.Skeleton, poses: dict[int, pose_list.Block], read: Read, scale: float
) -> None:
    file, joints = files.parts["pos"].label, asset.nodes[: len(skeleton.joints)]
    spelled = {joint.name.lower().replace("_", " "): joint.name for joint in joints}
    keys = 0
    for part, is_own in (("amb", True), ("shared", False)):
        listed = {n: pose for n, pose in sorted(poses.items()) if bool(pose.number("source", file)) == is_own}
        frames = _frames(asset, files.parts.get(part), skeleton, read)
        if frames is None:
            if is_own and part not in files.parts and any(span_of(pose, file) for pose in listed.values()):
                words = (
                    phrase("There is no {files}.amb.", files=files.name),
                    phrase("Its own clips are left out."),
                    phrase("Put it beside this file."),
                )
                asset.findings.append(Finding("warning", "missing-amb", file, None, *words))
            continue
        reparented = Reparented(frames, skeleton, joints, files.parts[part].label, scale)
        clips: list[Clip] = []
        for number, pose in listed.items():
            if span := _within(asset, number, pose, len(frames.frames), file):
                keys += (span[1] - span[0] + 1) * (len(pose.blocks) + 1)
                limits.require(keys, limits.ELEMENTS, phrase("frames in clips"), file, pose.line)
                limits.require(len(clips) * len(joints), limits.TRACKS, phrase("clips times bones"), file, pose.line)
                clips.append(clip_of(number, pose, *span, frames.fps, spelled, file))
        if is_own:
            asset.animation = reparented.animation or animation_of(frames, scale)
            asset.animation.positions[:, 1 : frames.bones] = np.reshape(
                [j.pose.position for j in joints[1 : frames.bones]], (-1, 3)
            )
            asset.animation.clips = clips
        else:
            asset.skin = Skin([joint.entry for joint in joints], clips, HANDS["r"])
            for clip in clips:
                clip.own_tracks = reparented.tracks(clip)
                keys += sum(len(track.times) for track in clip.own_tracks)
                limits.require(keys, limits.ELEMENTS, phrase("frames in clips"), file)


def _frames(asset: Asset, source: Source | None, skeleton: bnc.Skeleton, read: Read) -> amb.Frames | None:
    frames = source and amb.read(read(source), source.label)
    if source and frames and (frames.bones, frames.dummies) != (len(skeleton.bones), len(skeleton.dummies)):
        message = phrase(
            "It moves {bones} bones and {dummies} dummies, but {fighter}.bnc has {own_bones} and {own_dummies}.",
            bones=frames.bones,
            dummies=frames.dummies,
            fighter=asset.name,
            own_bones=len(skeleton.bones),
            own_dummies=len(skeleton.dummies),
        )
        words = message, phrase("Its clips are left out."), phrase("Export both from one skeleton.")
        asset.findings.append(Finding("warning", "amb-mismatch", source.label, None, *words))
        return None
    return frames or None


def _within(asset: Asset, number: int, pose: pose_list.Block, count: int, file: str) -> tuple[int, int] | None:
    span = span_of(pose, file)
    if span is None or 0 <= span[0] <= span[1] < count:
        return span
    message = phrase(
        "Pose {number} runs from frame {span} to {last}, and its AMB from 0 to {count}.",
        number=number,
        span=span[0],
        last=span[1],
        count=count - 1,
    )
    words = message, phrase("The clip is cut to fit."), phrase("Correct Start and End.")
    asset.findings.append(Finding("warning", "clip-range", file, pose.line, *words))
    first = min(max(span[0], 0), count - 1)
    return first, min(max(span[1], first), count - 1)


def _hold(asset: Asset, holds: dict[str, str]) -> None:
    for hand, model in holds.items():
        node = next((node for node in asset.nodes if node.name.lower() == hand.lower()), None)
        if node is None:
            raise BuildError(
                phrase("Its skeleton has no dummy {hand}, which would hold the weapon.", hand=hand), asset.placed_in
            )
        node.places = Places(model, model)


def _give_one_root(asset: Asset) -> None:
    """glTF wants all of a skin's joints under one node."""
    roots = [node for node in asset.nodes if node.parent is None and not node.look.is_skinned]
    if len(roots) > 1:
        asset.nodes.append(Node("skeleton", len(asset.nodes), "marker", Pose()))
        for root in roots:
            root.parent = asset.nodes[-1].entry
