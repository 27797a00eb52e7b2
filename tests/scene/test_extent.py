"""`play_area` and `fall_limit` in level.json."""

import pytest

from pipeline.scene.asset import Asset, StageData
from pipeline.scene.catalogue import Waypoint
from pipeline.scene.extent import fall_limit, play_area
from pipeline.scene.geometry import EMPTY
from pipeline.scene.nodes import Node, Pose, Volume
from pipeline.scene.tree import Copy, Instance, Scene, Trigger

_BOX = (0, 0, 0), (1, 1, 1)


def level(reach, props=(), waypoints=(), kills=(), floats=False):
    """Returns a level with two spawns 20 metres apart, whose bounds reach that far from the middle."""
    things = [Instance(Node("Spawn", 0, "spawn", Pose((x, 1, 0))), ground=(x, 0, 0)) for x in (-10, 10)]
    things += [Instance(Node("Prop", 0, "prop", Pose(place))) for place in props]
    pit = Node("Pit", 0, "static", Pose())
    things += [Instance(pit, triggers=(Trigger("volume", box, Volume("kill")),)) for box in kills]
    data = StageData([Waypoint(place, 1, []) for place in waypoints])
    stage = Copy(Asset("stage", "stage", [], [], EMPTY, "memory", as_stage=data), things)
    return Scene(stage, bounds=((-reach, -15, -5), (reach, 15, 5)), eye_height=2, floats=floats)


@pytest.mark.parametrize(
    ("scene", "widest"),
    [
        (level(15), 15),
        (level(500), 10),
        (level(500, floats=True), 500),
        (level(500, waypoints=[[40, 0, 0]]), 40),
        (level(15, props=[[18, 0, 0], [900, 0, 0]]), 18),
    ],
)
def test_the_play_area_leaves_out_scenery_and_stray_props(scene, widest):
    assert play_area(scene)[1][0] == widest


@pytest.mark.parametrize(
    ("scene", "limit"),
    [
        (level(50), None),
        (level(50, waypoints=[[0, -4, 0]]), -10),
        (level(50, waypoints=[[0, -4, 0]], kills=[_BOX]), None),
        (level(50, kills=[_BOX, None]), -6),
    ],
)
def test_the_fall_limit_is_only_where_kill_volumes_do_not_serve(scene, limit):
    assert fall_limit(scene) == limit
