"""The text formats as people and their exporters write them: comments, numbers and typing mistakes."""

import pytest

from pipeline.findings import BuildError
from pipeline.games.meteor.formats import skc


def skin(bones="1 0 1"):
    return f"Material\nTexture a.jpg\nv 0 0 0 vt 0 0 Bones {bones}\nf 3 0 0 0 0\n"


@pytest.mark.parametrize(
    ("bones", "weights"),
    [("1 11.199948 1", {11: 1}), ("2 11.9 0.25 2.000000 0.75", {11: 0.25, 2: 0.75}), ("2.0 3.1 0.5 3.7 0.5", {3: 1})],
)
def test_a_bone_with_a_fraction_is_cut_to_a_whole_number(bones, weights):
    assert skc.read(skin(bones), "s", 12).weights == [weights]


@pytest.mark.parametrize("bones", ["1 12.1 1", "1 nan 1", "1 inf 1", "inf 0 1"])
def test_a_bone_that_does_not_exist_is_refused(bones):
    with pytest.raises(BuildError, match="s:3: "):
        skc.read(skin(bones), "s", 12)
