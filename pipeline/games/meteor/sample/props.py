"""This module makes the sample's models."""

import numpy as np

from pipeline.games.meteor.sample import writers
from pipeline.games.meteor.sample.studio import Paint, Studio
from pipeline.games.sample_shapes import ball, lathe
from pipeline.games.shapes import box, joined

_WOOD = Paint("wood.jpg")
_STEEL = Paint(None, tint=(0.85, 0.9, 1, 1))


def models() -> dict[str, bytes]:
    return {f"cmodel/{name}": data for name, data in (_crate() | _trap() | _sword() | _bun()).items()}


def _crate() -> dict[str, bytes]:
    """Returns a crate's files. In clip 0 the crate is whole, and in clip 1 its lid flies off."""
    studio = Studio()
    studio.add("Body", (0, 0, 11), [(box((0, 0, 0), (24, 24, 22)), Paint("crate.jpg"))])
    studio.add("Lid", (0, 0, 23), [(box((0, 0, 0), (26, 26, 2)), _WOOD)])
    time = np.linspace(0, 1, 21)
    poses = np.zeros((len(time), 2, 7))
    poses[:, 0, 2:4] = 11, 1
    poses[:, 1, 0], poses[:, 1, 2] = 30 * time, 23 + 90 * time * (1 - time) - 22 * time
    poses[:, 1, 3], poses[:, 1, 5] = np.cos(time * np.pi / 2), np.sin(time * np.pi / 2)
    return studio.files("BBox01") | {
        "BBox01.fmc": writers.write_fmc(poses),
        "BBox01.pos": writers.write_pos((0, 0), (0, 20)),
    }


def _trap() -> dict[str, bytes]:
    """Returns a training post's files. In clip 1 its arms spin, and so does the unseen box that hurts."""
    studio = Studio()
    studio.add("Post", (0, 0, 0), [(lathe([(9, 0), (5, 5), (4, 46), (0, 49)], 8), _WOOD)])
    arms = joined(box((0, 0, 4), (56, 3, 3)), box((0, 0, -6), (3, 56, 3)))
    studio.add("Arms", (0, 0, 30), [(arms, _WOOD)], blockplayer="no")
    studio.add(
        "Reach", (0, 0, 30), [(box((0, 0, 0), (56, 56, 16)), _WOOD)], visible="0", blockplayer="no", name="damage20"
    )
    half_turns = np.linspace(0, np.pi, 61)
    poses = np.zeros((len(half_turns), 3, 7))
    poses[..., 3], poses[:, 1:, 2] = 1, 30
    poses[:, 1:, 3], poses[:, 1:, 6] = np.cos(half_turns)[:, None], np.sin(half_turns)[:, None]
    return studio.files("Trap01") | {
        "Trap01.fmc": writers.write_fmc(poses),
        "Trap01.pos": writers.write_pos((0, 0), (0, 60)),
    }


def _sword() -> dict[str, bytes]:
    studio = Studio()
    blade = lathe([(1.2, 0), (1.2, 24), (0, 28)], 4)
    studio.add(
        "Sword",
        (0, 0, 0),
        [(blade, _STEEL), (joined(box((0, 0, 0), (6, 2, 1)), box((0, 0, -3), (1.4, 1.4, 6))), _WOOD)],
    )
    studio.dummy("d_tip", (0, 0, 28))
    return studio.files("W0_0", as_text=True)


def _bun() -> dict[str, bytes]:
    studio = Studio()
    studio.add("Bun", (0, 0, 5), [(ball(5, 10), Paint(None, tint=(1, 0.96, 0.88, 1)))])
    return studio.files("Item01")
