"""A pose in a fighter's POS becomes a clip, with the time of each frame and what the game does meanwhile."""

from contextlib import suppress
from itertools import accumulate
from typing import Any

from msgspec.structs import asdict

from pipeline import limits
from pipeline.games.meteor.fighters.actions import ACTIONS
from pipeline.games.meteor.formats.pose_list import Block
from pipeline.scene.animation import Clip, Window

_WINDOWS = {"attack": "attacks", "drag": "trails", "nextpose": "next_poses"}
_SLOWEST = 0.001


def span_of(block: Block, file: str, start: str = "start", end: str = "end") -> tuple[int, int] | None:
    first, last = block.number(start, file), block.number(end, file)
    return None if first is None else (int(first), int(first if last is None else last))


def clip_of(number: int, pose: Block, first: int, last: int, fps: float, joints: dict[str, str], file: str) -> Clip:
    """Returns a pose's clip. `joints` maps the POS's spelling (lower case, with spaces) to the skeleton's names."""
    speeds = [1.0] * (last - first + 1)
    for kind in ("blend", "action"):  # An action wins over a blend, and the first of a kind wins over later ones.
        for block in reversed(pose.blocks):
            if (
                block.name == kind
                and (span := span_of(block, file))
                and (speed := block.number("speed", file) or 0) >= _SLOWEST
            ):
                low, high = max(span[0], first) - first, min(span[1], last) - first + 1
                speeds[low : max(high, low)] = [speed] * len(speeds[low : max(high, low)])
    times = [round(time, 6) for time in accumulate((1 / (fps * min(speed, 100)) for speed in speeds), initial=0.0)]

    def window(span: tuple[int, int]) -> Window:
        start, end = (times[min(max(frame - first, 0), len(speeds))] for frame in (span[0], span[1] + 1))
        return Window(*span, start, end)

    data: dict[str, Any] = {"pose": number}
    span = span_of(pose, file, "loopstart", "loopend")
    loop = window((span[0], min(span[1], last))) if span and first <= span[0] <= min(span[1], last) else None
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
            data.setdefault(_WINDOWS[block.name], []).append(asdict(window(span)) | bones | {"values": values})
    loops = loop is not None and (loop.first_frame, loop.last_frame) == (first, last)
    return Clip(f"pose{number}", first, last, loops, times[:-1], data, loop=loop, action=ACTIONS.get(number, ""))


def give_titles(clips: list[Clip], titles: dict[int, str]) -> None:
    for clip in clips:
        clip.title = titles.get(clip.data["pose"], "")


def _plain(words: list[str]) -> Any:
    def value(word: str) -> int | float | str:
        with suppress(ValueError):
            if abs(number := float(word)) <= limits.COORDINATE:
                return int(number) if number.is_integer() else number
        return word

    return value(words[0]) if len(words) == 1 else list(map(value, words))
