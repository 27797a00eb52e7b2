"""A fighter's POS lists its poses, each with its frames, speed and attacks. A model's POS is simpler: see pos.py."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pipeline import limits
from pipeline.findings import BuildError, Finding, did_you_mean
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import NOTHING, Phrase, listed, phrase, term

_SPELLINGS = {
    "pose": "source Start End LoopStart LoopEnd EffectType EffectID link",
    "blend": "Start End Speed",
    "action": "Start End Speed",
    "attack": "bone Start End AttackType CheckFriend DefenseValue DefenseMove TargetValue TargetMove "
    "TargetPose TargetPoseFront TargetPoseBack TargetPoseLeft TargetPoseRight",
    "drag": "Start End Time Color",
    "nextpose": "Start End Time",
}
"""Each kind of block has these keys."""
_KEYS = {name: frozenset(keys.lower().split()) for name, keys in _SPELLINGS.items()}
_INNER_BLOCKS = ("Blend", "Action", "Attack", "Drag", "NextPose")
_EVERY_WORD = frozenset(_KEYS).union(*_KEYS.values())
_NOT_ONE_NUMBER = ("effectid", "bone", "color")
_NO_EFFECT = phrase("It has no effect, so the clip may be wrong or missing.")
_MOST_WARNINGS = 50


@dataclass(slots=True)
class Block:
    name: str
    """The name is in lower case, and so are the keys of `values`."""
    line: int
    values: dict[str, list[str]] = field(default_factory=dict)
    blocks: list["Block"] = field(default_factory=list)

    def number(self, key: str, file: str) -> float | None:
        if not (words := self.values.get(key)):
            return None
        if not _is_number(words[0]):
            raise BuildError(
                phrase('In this block, {key} needs a number, not "{word}".', key=key, word=words[0][:40]),
                file,
                self.line,
            )
        return float(words[0])


def read(text: str, file: str, findings: list[Finding]) -> dict[int, Block]:
    """Returns the poses by number, and adds a warning to `findings` for each typing mistake."""
    parser = _Parser(file)
    for line, word, values, end in _phrases(text):
        if end == "{":
            parser.open(line, word, values)
        elif word or values:
            parser.set(line, word, values)
        if end == "}":
            parser.close(line)
    if parser.opened:
        raise BuildError(phrase('This block is never closed: a "}}" is missing.'), file, parser.opened[0].line)
    if not parser.poses:
        raise BuildError(
            phrase('A fighter\'s POS lists blocks such as "Pose 0 {{ source 1 Start 1 End 65 }}".'), file, 1
        )
    findings += parser.warnings
    return parser.poses


def _phrases(text: str) -> Iterator[tuple[int, str, list[str], str]]:
    """Yields (line, key, values, brace) for each key. The brace follows the values, and is empty if there is none."""
    first_line, key, values = 1, "", list[str]()
    for line, word in syntax.words(text):
        if word in ("{", "}"):
            yield first_line if key or values else line, key, values, word
            key, values = "", []
        elif word[0].isalpha() and (values or not key or not _is_value(word, key, line == first_line)):
            if key or values:
                yield first_line, key, values, ""
            first_line, key, values = line, word, []
        else:
            first_line = first_line if key or values else line
            values.append(word.strip('"'))
    yield first_line, key, values, ""


def _is_value(word: str, key: str, on_its_line: bool) -> bool:
    """Says whether a word belongs to the key just before it, as in "EffectID Pos260" or the mistyped "End l2"."""
    return key.lower() == "effectid" or (on_its_line and word.lower() not in _EVERY_WORD)


def _is_number(word: str) -> bool:
    try:  # This runs for every line, and suppress() would take a quarter of the reader's time.
        return abs(float(word)) <= limits.COORDINATE
    except ValueError:
        return False


class _Parser:
    def __init__(self, file: str) -> None:
        self._file = file
        self.poses: dict[int, Block] = {}
        self.opened: list[Block] = []
        self.warnings: list[Finding] = []

    def open(self, line: int, word: str, values: list[str]) -> None:
        block = Block(word.lower(), line)
        if block.name != "pose" and len(self.opened) == 1:
            self.opened[0].blocks.append(block)
            if block.name not in _KEYS:
                self._warn_of_unknown(line, word, "block", _INNER_BLOCKS)
        elif self.opened:
            raise BuildError(phrase('This block is never closed: a "}}" is missing.'), self._file, self.opened[-1].line)
        elif block.name == "pose" and values:
            number = syntax.whole(values[0], phrase("the pose"), self._file, line)
            if (earlier := self.poses.get(number)) and earlier.values:
                words = (
                    phrase("Pose {number} is on line {line} too.", number=number, line=earlier.line),
                    phrase("Only this later one counts."),
                )
                self._warn(line, *words, phrase("Give each pose its own number."))
            self.poses[number] = block
        else:
            raise BuildError(phrase('Expected "Pose" and its number before this "{{".'), self._file, line)
        self.opened.append(block)

    def set(self, line: int, word: str, values: list[str]) -> None:
        if not (self.opened and word):
            message = phrase(
                '"{name}" belongs to no {value}.',
                name=" ".join([word, *values]).strip()[:40],
                value=phrase("key") if self.opened else phrase("pose"),
            )
            self._warn(line, message, _NO_EFFECT, phrase("Check the braces and the words around it."))
            return
        block, key = self.opened[-1], word.lower()
        if block.name in _KEYS and key not in _KEYS[block.name]:
            self._warn_of_unknown(line, word, "key", _SPELLINGS[block.name].split())
        elif key not in _NOT_ONE_NUMBER and not (len(values) == 1 and _is_number(values[0])):
            message = phrase('{word} needs one number, not "{name}".', word=word[:40], name=" ".join(values)[:40])
            self._warn(line, message, _NO_EFFECT, phrase("Correct the number."))
            return
        elif key in block.values:
            self._warn(
                line,
                phrase("This block has {word} twice.", word=word[:40]),
                phrase("Only this later one counts."),
                phrase("Remove one of them."),
            )
        block.values[key] = values

    def close(self, line: int) -> None:
        if not self.opened:
            raise BuildError(phrase('This "}}" closes nothing.'), self._file, line)
        block = self.opened.pop()
        is_explained = self.warnings and (self.warnings[-1].line or 0) >= block.line
        if "end" in block.values and "start" not in block.values and not is_explained:
            self._warn(block.line, phrase("This block has an End but no Start."), _NO_EFFECT, phrase("Add its Start."))

    def _warn_of_unknown(self, line: int, word: str, what: str, known: Sequence[str]) -> None:
        if len(self.warnings) < _MOST_WARNINGS:  # The search for a near word is slow.
            nearest = did_you_mean(word.rstrip("0123456789:："), known)
            remedy = nearest or phrase("Choose from {known}.", known=listed(known, 20))
            self._warn(
                line,
                phrase('The game has no {what} "{word}" here.', what=term(what), word=word[:40]),
                _NO_EFFECT,
                remedy,
            )

    def _warn(self, line: int, message: Phrase, consequence: Phrase = NOTHING, remedy: Phrase = NOTHING) -> None:
        if len(self.warnings) < _MOST_WARNINGS:
            self.warnings.append(Finding("warning", "pose-mistake", self._file, line, message, consequence, remedy))
