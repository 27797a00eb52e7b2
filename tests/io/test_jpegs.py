"""A JPEG that passes through is checked without its coded bytes, and must get the verdict of a full decoding."""

import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from pipeline.io import images

NOISE = Image.fromarray(np.random.default_rng(1).integers(0, 256, (24, 40, 3), np.uint8))
KINDS = [{}, {"progressive": True}, {"restart_marker_blocks": 2}, {"optimize": True, "subsampling": 0}]
JPEGS = [images.encode(NOISE, "JPEG", **options) for options in KINDS]


def decodes(data):
    try:
        Image.open(io.BytesIO(data)).load()
    except (OSError, SyntaxError, Image.DecompressionBombError):
        return False
    return True


@pytest.mark.parametrize("whole", JPEGS, ids=map(str, KINDS))
def test_a_whole_jpeg_passes_through_and_one_that_is_cut_short_does_not(whole):
    assert images.as_gltf_jpeg(whole, "f") == whole
    assert not any(images.as_gltf_jpeg(whole[:size], "f") for size in range(2, len(whole) - 20, 7))


@given(st.sampled_from(JPEGS), st.integers(2, 1200), st.binary(min_size=1, max_size=3), st.booleans())
def test_a_damaged_jpeg_that_passes_through_can_be_decoded(whole, place, damage, as_marker):
    damage = b"\xff" * as_marker + damage
    passed = images.as_gltf_jpeg(whole[:place] + damage + whole[place + len(damage) :], "f")
    assert passed is None or decodes(passed)
