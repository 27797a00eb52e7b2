"""The buffers that several glTFs point into. Planning uses this module, so it imports no numpy."""

from typing import Literal

from msgspec import Struct


class SharedFile(Struct):
    path: str
    size: int
    digest: str


class FrameLayout(Struct):
    """All the frames of one node's rotation lie together, node after node. The positions follow in the same way."""

    frames: int
    fps: float
    rotated: list[int]
    translated: list[int]

    def tracks(self) -> list[tuple[int, Literal["rotation", "translation"], int, int]]:
        """Each one's entry, property, offset in bytes, and number of floats in a key."""
        rotations = self.frames * 16 * len(self.rotated)
        return [
            *((entry, "rotation", self.frames * 16 * n, 4) for n, entry in enumerate(self.rotated)),
            *((entry, "translation", rotations + self.frames * 12 * n, 3) for n, entry in enumerate(self.translated)),
        ]


class SharedFrames(Struct):
    """The file of frames that all fighters point into."""

    file: SharedFile
    layout: FrameLayout
