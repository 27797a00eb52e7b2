"""`play_area` and `fall_limit` in level.json."""

import pytest

from pipeline.export.extent import fall_limit, play_area

_BOX = {"min": [0, 0, 0], "max": [1, 1, 1]}


def level(reach, props=(), waypoints=(), kills=()):
    """Returns a level with two spawns 20 metres apart, whose bounds reach that far from the middle."""
    spawns = [{"role": "spawn", "position": [x, 1, 0], "ground": [x, 0, 0]} for x in (-10, 10)]
    return {
        "bounds": {"min": [-reach, -15, -5], "max": [reach, 15, 5]},
        "spawns": spawns,
        "placements": [*spawns, *({"role": "prop", "position": place} for place in props)],
        "waypoints": [{"position": place} for place in waypoints],
        "volumes": [{"kind": "kill", "box": box} for box in kills],
    }


@pytest.mark.parametrize(
    ("described", "floats", "widest"),
    [
        (level(15), False, 15),
        (level(500), False, 10),
        (level(500), True, 500),
        (level(500, waypoints=[[40, 0, 0]]), False, 40),
        (level(15, props=[[18, 0, 0], [900, 0, 0]]), False, 18),
    ],
)
def test_the_play_area_leaves_out_scenery_and_stray_props(described, floats, widest):
    assert play_area(described, floats)["max"][0] == widest


@pytest.mark.parametrize(
    ("described", "limit"),
    [
        (level(50), None),
        (level(50, waypoints=[[0, -4, 0]]), -10),
        (level(50, waypoints=[[0, -4, 0]], kills=[_BOX]), None),
        (level(50, kills=[_BOX, None]), -6),
    ],
)
def test_the_fall_limit_is_only_where_kill_volumes_do_not_serve(described, limit):
    assert fall_limit(described, eye_height=2) == limit
