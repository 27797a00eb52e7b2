"""Several glTFs point into these buffers. Planning uses this module, so it imports no numpy."""

from typing import Literal

from msgspec import Struct


class SharedFile(Struct):
    path: str
    size: int
    digest: str


class FrameLayout(Struct):
    """The rotations of all frames are stored together for each node in turn. The positions follow in the same way."""

    frames: int
    fps: float
    rotated: list[int]
    translated: list[int]

    def tracks(self) -> list[tuple[int, Literal["rotation", "translation"], int, int]]:
        """Returns each track's entry, its property, its offset in bytes, and the number of floats in a key."""
        rotations = self.frames * 16 * len(self.rotated)
        return [
            *((entry, "rotation", self.frames * 16 * n, 4) for n, entry in enumerate(self.rotated)),
            *((entry, "translation", rotations + self.frames * 12 * n, 3) for n, entry in enumerate(self.translated)),
        ]


class SharedFrames(Struct):
    """All fighters point into this one file of frames."""

    file: SharedFile
    layout: FrameLayout
