"""A fighter's POS: its poses, each with its frames, their speed, and when it hurts. A model's POS is simpler."""

from contextlib import suppress
from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError
from pipeline.games.meteor.formats import syntax


@dataclass(slots=True)
class Block:
    name: str
    """In lower case, as are its keys."""
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def number(self, key: str, file: str) -> float | None:
        if not (words := self.values.get(key)):
            return None
        with suppress(ValueError):
            if abs(value := float(words[0])) <= limits.COORDINATE:
                return value
        raise BuildError(f'In this block, {key} needs a number, not "{words[0][:40]}".', file, self.line)


def read(text: str, file: str) -> dict[int, Block]:
    """By number. Where a number repeats, the later pose counts."""
    poses: dict[int, Block] = {}
    opened: list[Block] = []
    key, after = "", list[str]()
    for line, word in syntax.words(text):
        if word == "{":
            opened.append(_open(key, after, opened, poses, file, line))
        elif word == "}":
            if not opened:
                raise BuildError('This "}" closes nothing.', file, line)
            opened.pop()
            key, after = "", []
        elif word[0].isalpha() and not (key == "effectid" and not after):
            key, after = word.lower(), []
            if opened:
                opened[-1].values[key] = after
        else:
            after.append(word.strip('"'))
    if opened:
        raise BuildError('This block is never closed: a "}" is missing.', file, opened[0].line)
    if not poses:
        raise BuildError('A fighter\'s POS lists blocks such as "Pose 0 { source 1 Start 1 End 65 }".', file, 1)
    return poses


def _open(name: str, after: list[str], opened: list[Block], poses: dict[int, Block], file: str, line: int) -> Block:
    block = Block(name, line)
    if name != "pose" and len(opened) == 1:
        opened[0].blocks.append(block)
    elif opened:
        raise BuildError('This block is never closed: a "}" is missing.', file, opened[-1].line)
    elif name == "pose" and after:
        poses[syntax.whole(after[0], "the pose", file, line)] = block
    else:
        raise BuildError('Expected "Pose" and its number before this "{".', file, line)
    return block
