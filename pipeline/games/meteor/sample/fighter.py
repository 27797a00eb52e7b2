"""The sample's fighter is a wooden training figure, which stands, walks, runs and strikes."""

import numpy as np

from pipeline.games.meteor.formats import amb, bnc, skc, syntax
from pipeline.games.meteor.formats.pak import write_pak
from pipeline.games.meteor.sample import art, writers
from pipeline.games.sample_shapes import ball, lathe
from pipeline.games.shapes import Shape, Triple, box, joined
from pipeline.scene.arrays import Array

_BONES: dict[str, tuple[str, Triple]] = {
    "b": ("d_base", (0, 0, 19)),
    "bau_Spine": ("b", (0, 0, 3)),
    "bau_Head": ("bau_Spine", (0, 0, 10)),
    "bau_L_Arm": ("bau_Spine", (4, 0, 8)),
    "bau_R_Arm": ("bau_Spine", (-4, 0, 8)),
    "bad_L_Leg": ("b", (2.2, 0, 0)),
    "bad_R_Leg": ("b", (-2.2, 0, 0)),
}
_DUMMIES: dict[str, tuple[str, Triple]] = {
    "d_base": ("NULL", (0, 0, 0)),
    "d_wpnL": ("b3", (12, 0, 0)),
    "d_wpnR": ("b4", (-12, 0, 0)),
}
_POSES = """\
Pose 0   # standing
{
  source 1   Start 1   End 41   LoopStart 1   LoopEnd 41
}
Pose 140   # walking
{
  source 1   Start 42   End 72   LoopStart 42   LoopEnd 72
}
Pose 144   # running: a first step, and then a stride that repeats
{
  source 1   Start 73   End 92   LoopStart 77   LoopEnd 92
}
Pose 262   # a cut with the sword
{
  source 0   Start 1   End 21
  Attack { bone = "weapon" Start 8 End 14 }
}
Pose 200   # a strike
{
  source 0   Start 1   End 21   link 0
  Action { Start 8 End 14 Speed 2 }
  Attack { bone = "weapon","bau R Arm" Start 10 End 14 TargetValue 15 }
}"""
_X, _Y, _Z = np.eye(3)


def files() -> dict[str, bytes]:
    skeleton = bnc.Skeleton(
        *(
            [bnc.Joint(name, 0, parent, list(place)) for name, (parent, place) in own.items()]
            for own in (_BONES, _DUMMIES)
        )
    )
    return {
        "pmodel/p0.bnc": writers.write_bnc(skeleton),
        "pmodel/p0.skc": writers.write_skc(_skin()),
        "pmodel/p0.amb": writers.write_amb(_own_frames(skeleton)),
        "pmodel/P0.POS": syntax.encoded(_POSES.split("\n")),
        "Common/character.amb": writers.write_amb(_shared_frames(skeleton)),
        "PTexture.pak": write_pak("PTexture", art.fighter_textures()),
    }


def at_rest(skeleton: bnc.Skeleton, count: int) -> amb.Frames:
    """Returns `count` frames of the bind pose."""
    bones, dummies = skeleton.bones, skeleton.dummies
    frames = np.zeros(count, amb.frame_type(len(bones), len(dummies)))
    frames["marker"], frames["number"] = -1, np.arange(count)
    frames["position"], frames["rotations"] = bones[0].position, [bone.rotation for bone in bones]
    frames["dummies"] = np.array([(joint.parent, joint.position, joint.rotation) for joint in dummies], amb.DUMMY)
    return amb.Frames(len(bones), len(dummies), 30, frames)


def _skin() -> skc.Skin:
    parts: list[tuple[Shape, int]] = [
        (lathe([(0, 13), (5, 13), (3.2, 20), (3.2, 22), (4.4, 30), (1, 32)], 8), 1),
        (ball(3.2, 8).moved((0, 0, 35)), 2),
        *((box((10 * side, 0, 30), (12, 2, 2)), bone) for side, bone in ((1, 3), (-1, 4))),
        *(
            (joined(box((x, 0, 9.5), (2.4, 2.4, 19)), box((x, -1, 0.7), (2.6, 5, 1.4))), bone)
            for x, bone in ((2.2, 5), (-2.2, 6))
        ),
    ]
    whole = joined(*(shape for shape, _ in parts))
    bones = np.repeat([bone for _, bone in parts], [len(shape.positions) for shape, _ in parts])
    # The robe follows the hips below the waist, and the spine above it.
    above = ((whole.positions[:, 2] - 17) / 8).clip(0, 1).tolist()
    weights = [
        {0: 1 - share, 1: share} if bone == 1 else {bone: 1.0}
        for bone, share in zip(bones.tolist(), above, strict=True)
    ]
    faces = np.column_stack([bones[whole.faces[:, 0]] != 1, whole.faces])
    materials = [skc.Material("figureb01.jpg"), skc.Material("figuref01.jpg")]
    return skc.Skin(
        "Figure", materials, np.hstack([whole.positions, whole.uvs]).tolist(), weights, list(map(tuple, faces.tolist()))
    )


def _turn(frames: Array, bone: str, axis: Array, angles: Array | float) -> None:
    half = np.reshape(angles, (-1, 1)) / 2
    frames["rotations"][:, list(_BONES).index(bone)] = np.hstack([np.cos(half), np.sin(half) * axis])


def _own_frames(skeleton: bnc.Skeleton) -> amb.Frames:
    made = at_rest(skeleton, 93)
    standing, walking, running = made.frames[1:42], made.frames[42:73], made.frames[73:]
    for frames, stride, period in ((standing, 0, 40), (walking, 0.5, 30), (running, 0.9, 16)):
        swing = np.sin(np.linspace(0, 2 * np.pi * (len(frames) - 1) / period, len(frames)))
        frames["position"][:, 2] -= 0.5 * swing**2
        for side, sign in (("L", 1), ("R", -1)):
            _turn(frames, f"bau_{side}_Arm", _Y, sign * (1.2 + 0.08 * swing))
            _turn(frames, f"bad_{side}_Leg", _X, sign * stride * swing)
    return made


def _shared_frames(skeleton: bnc.Skeleton) -> amb.Frames:
    made = at_rest(skeleton, 22)
    striking, reach = made.frames[1:], np.sin(np.linspace(0, np.pi, 21))
    _turn(striking, "bau_L_Arm", _Y, 1.2)
    _turn(striking, "bau_R_Arm", _Z, 1.6 * reach)
    _turn(striking, "bau_Spine", _Z, 0.5 * reach)
    striking["dummies"]["position"][:, 0, 1] = np.linspace(0, -10, len(striking))
    return made
