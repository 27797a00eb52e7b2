"""A pose of the list as a clip: when each of its frames comes, and what the game does meanwhile."""

from contextlib import suppress
from itertools import accumulate
from typing import Any

from pipeline import limits
from pipeline.games.meteor.formats.pose_list import Block
from pipeline.scene.animation import Clip

_WINDOWS = {"attack": "attacks", "drag": "trails", "nextpose": "next_poses"}
_SLOWEST = 0.001


def span_of(block: Block, file: str, start: str = "start", end: str = "end") -> tuple[int, int] | None:
    first, last = block.number(start, file), block.number(end, file)
    return None if first is None else (int(first), int(first if last is None else last))


def clip_of(number: int, pose: Block, first: int, last: int, fps: float, joints: dict[str, str], file: str) -> Clip:
    """`joints` has the skeleton's names as the list spells them: in lower case, with spaces."""
    speeds = [1.0] * (last - first + 1)
    for kind in ("blend", "action"):  # An action counts before a blend, and the first of a kind before the later ones.
        for block in reversed(pose.blocks):
            if (
                block.name == kind
                and (span := span_of(block, file))
                and (speed := block.number("speed", file) or 0) >= _SLOWEST
            ):
                low, high = max(span[0], first) - first, min(span[1], last) - first + 1
                speeds[low : max(high, low)] = [speed] * len(speeds[low : max(high, low)])
    times = [round(time, 6) for time in accumulate((1 / (fps * min(speed, 100)) for speed in speeds), initial=0.0)]

    def window(span: tuple[int, int]) -> dict[str, Any]:
        start, end = (times[min(max(frame - first, 0), len(speeds))] for frame in (span[0], span[1] + 1))
        return {"first_frame": span[0], "last_frame": span[1], "start": start, "end": end}

    data: dict[str, Any] = {"pose": number}
    loop = span_of(pose, file, "loopstart", "loopend")
    if loop and first <= loop[0] <= loop[1] and loop[0] <= last:
        data["loop"] = window((loop[0], min(loop[1], last)))
    if (link := pose.number("link", file)) is not None:
        data["link"] = int(link)
    if (effect := "".join(pose.values.get("effectid", [])[:1])) not in ("", "0"):
        data["effect"] = effect.lower()
    for block in pose.blocks:
        if block.name in _WINDOWS and (span := span_of(block, file)):
            values = {key: _plain(words) for key, words in block.values.items() if key not in ("start", "end", "bone")}
            bones = (
                {"bones": [joints.get(name.lower(), name) for name in block.values["bone"]]}
                if "bone" in block.values
                else {}
            )
            data.setdefault(_WINDOWS[block.name], []).append(window(span) | bones | {"values": values})
    loops = "loop" in data and (data["loop"]["first_frame"], data["loop"]["last_frame"]) == (first, last)
    return Clip(f"pose{number}", first, last, loops, times[:-1], data)


def _plain(words: list[str]) -> Any:
    def value(word: str) -> int | float | str:
        with suppress(ValueError):
            if abs(number := float(word)) <= limits.COORDINATE:
                return int(number) if number.is_integer() else number
        return word

    return value(words[0]) if len(words) == 1 else list(map(value, words))
