"""This module writes a fighter's skin and clips. A clip's keys are a range of frames that are stored only once."""

import numpy as np
from msgspec import Struct

from pipeline.export.gltf.buffers import Accessor
from pipeline.export.gltf.document import COMPONENT_TYPES, Document, Json
from pipeline.export.gltf.shared_files import FrameLayout, SharedFrames
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.arrays import Array
from pipeline.scene.asset import Asset, Skin
from pipeline.scene.tree import Copy

_FLOAT = COMPONENT_TYPES[np.dtype(np.float32)]


class _Channel(Struct, gc=False):
    sampler: int
    target: Json


class _Sampler(Struct, gc=False):
    input: int
    output: int
    interpolation: str


def frame_data(animation: Animation) -> tuple[FrameLayout, bytes]:
    columns = {entry: column for column, entry in enumerate(animation.entries)}
    positions = animation.positions[:, [columns[entry] for entry in animation.translated]]
    data = b"".join(values.transpose(1, 0, 2).tobytes() for values in (animation.rotations, positions))
    return FrameLayout(len(animation.rotations), animation.fps, animation.entries, animation.translated), data


def add_skin(document: Document, root: Copy, skin: Skin, targets: dict[int, int]) -> None:
    inverses = np.linalg.inv([root.matrices[entry] for entry in skin.joints]).round(7) + 0.0
    matrices = document.accessor(inverses.transpose(0, 2, 1).reshape(-1, 16).astype(np.float32))
    joints = [targets[entry] for entry in skin.joints]
    index = document.add("skins", {"name": root.asset.name, "joints": joints, "inverseBindMatrices": matrices})
    for instance in root.instances:
        if instance.mesh and instance.mesh.look.is_skinned:
            document.lists["nodes"][targets[instance.node.entry]]["skin"] = index


def add_clips(
    document: Document, asset: Asset, skin: Skin, targets: dict[int, int], shared: SharedFrames | None
) -> None:
    clips: list[tuple[Clip, _Frames]] = []
    if asset.animation and asset.animation.clips:
        layout, data = frame_data(asset.animation)
        frames = _Frames(document, layout, document.view(data), "own", targets)
        clips += [(clip, frames) for clip in asset.animation.clips]
    if skin.borrowed and shared:
        buffer, offset = document.shared_data(shared.file)
        view = document.add("bufferViews", {"buffer": buffer, "byteOffset": offset, "byteLength": shared.file.size})
        frames = _Frames(document, shared.layout, view, "shared", targets)
        clips += [(clip, frames) for clip in skin.borrowed]
    for clip, frames in sorted(clips, key=lambda pair: (len(pair[0].name), pair[0].name)):
        frames.add(clip)


class _Frames:
    def __init__(
        self, document: Document, layout: FrameLayout, view: int, source: str, targets: dict[int, int]
    ) -> None:
        self._document, self._layout, self._view, self._source = document, layout, view, source
        self._tracks = layout.tracks()
        self._channels = [
            _Channel(number, {"node": targets[entry], "path": name})
            for number, (entry, name, *_) in enumerate(self._tracks)
        ]
        self._outputs: dict[tuple[int, int], list[int]] = {}

    def add(self, clip: Clip) -> None:
        document, span = self._document, (clip.first_frame, len(clip.times))
        if span not in self._outputs:
            own = {(track.entry, track.property): track.values for track in clip.own_tracks}
            self._outputs[span] = [
                document.accessor(own[entry, name])
                if (entry, name) in own
                else document.add(
                    "accessors", Accessor(self._view, offset + span[0] * width * 4, span[1], _FLOAT, f"VEC{width}")
                )
                for entry, name, offset, width in self._tracks
            ]
        times = document.accessor(_rising(np.array(clip.times, np.float32)), bounded=True)
        frames = {
            "source": self._source,
            "first_frame": clip.first_frame,
            "last_frame": clip.last_frame,
            "fps": self._layout.fps,
        }
        known = {"loop": clip.loop, "title": clip.title, "action": clip.action}
        animation = {
            "name": document.names["animations"].claim(clip.name + "-loop" * clip.loops),
            "channels": self._channels,
            "samplers": [_Sampler(times, output, "LINEAR") for output in self._outputs[span]],
            "extras": clip.data | frames | {key: value for key, value in known.items() if value},
        }
        document.add("animations", animation)


def _rising(times: Array) -> Array:
    """Returns the times with each later than the one before.

    Late in a very slow clip, two fast frames may round to the same time. Positive floats sort as their bits do, so the
    work is done on integers.
    """
    steps = np.arange(len(times), dtype=np.int32)
    result: Array = (np.maximum.accumulate(times.view(np.int32) - steps) + steps).view(np.float32)
    return result
