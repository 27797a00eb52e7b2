"""A BNC file holds a fighter's skeleton, in the pose that the skin was bound in."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from pipeline import limits
from pipeline.findings import BuildError, unknown
from pipeline.games.meteor.formats import syntax
from pipeline.phrases import phrase

_NUMBERED = re.compile(r"([bd])([0-9]{1,6})")


@dataclass
class Joint:
    name: str
    line: int
    parent: str = "NULL"
    position: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    """The position is relative to the joint's parent."""
    rotation: list[float] = field(default_factory=lambda: [1.0, 0.0, 0.0, 0.0])
    """The rotation is w, x, y, z."""


@dataclass
class Skeleton:
    bones: list[Joint]
    dummies: list[Joint]

    @cached_property
    def joints(self) -> list[Joint]:
        return self.bones + self.dummies

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {joint.name.lower(): index for index, joint in reversed(list(enumerate(self.joints)))}

    def index_of(self, parent: str, file: str, line: int | None) -> int | None:
        """Returns the index of a parent, which is written as a name, as NULL, or as b or d with a number.

        Names are tried first, since the hips are called `b`.
        """
        word = parent.lower()
        if word in self._indices or word in ("null", ""):
            return self._indices.get(word)
        if (match := _NUMBERED.fullmatch(word)) and int(match[2]) < len(
            self.bones if match[1] == "b" else self.dummies
        ):
            return int(match[2]) + len(self.bones) * (match[1] == "d")
        raise unknown(phrase("bone or dummy"), parent, [joint.name for joint in self.joints], file, line)


def read(text: str, file: str) -> Skeleton:
    skeleton, joint, announced = Skeleton([], []), None, 0
    for line, statement in syntax.statements(text):
        keyword, rest, *_ = *statement.replace(":", " ").split(None, 1), "", ""
        keyword = keyword.lower()
        if keyword == "bones":
            counts = syntax.without_remark(rest).split()[::2]
            announced = sum(syntax.whole(count, phrase("bones"), file, line, limits.JOINTS) for count in counts)
        elif keyword in ("bone", "dummey", "dummy"):
            joint = Joint(rest.strip().strip('"'), line)
            (skeleton.bones if keyword == "bone" else skeleton.dummies).append(joint)
            limits.require(len(skeleton.bones) + len(skeleton.dummies), limits.JOINTS, phrase("bones"), file, line)
        elif joint and keyword == "parent":
            joint.parent = rest.strip().strip('"')
        elif joint and keyword == "pivot":
            joint.position = syntax.numbers(rest, 3, phrase("pivot"), file, line)
        elif joint and keyword == "quaternion":
            joint.rotation = syntax.numbers(rest, 4, phrase("quaternion"), file, line)
        elif keyword not in ("{", "}", "children"):
            raise BuildError(
                phrase(
                    'Expected bone, Dummey, parent, pivot or quaternion, not "{statement}".', statement=statement[:60]
                ),
                file,
                line,
            )
    if not skeleton.bones:
        raise BuildError(phrase("It has no bones. The file is empty or cut short. Copy or export it again."), file, 1)
    if len(skeleton.joints) < announced:
        raise BuildError(
            phrase(
                "It announces {announced} bones and dummies, but has {count}.",
                announced=announced,
                count=len(skeleton.joints),
            ),
            file,
            1,
        )
    return skeleton
