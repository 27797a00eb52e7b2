"""Nodes have parents and numbers with gaps, and geometry has any attributes."""

import numpy as np
import pytest
from support import scenes
from support.gltf import assert_valid

from pipeline.export.gltf.writer import write_level
from pipeline.scene.animation import Animation, Clip
from pipeline.scene.level import LevelScene
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.options import LevelOptions
from pipeline.scene.selection import lifted

QUARTER_TURN = (0, 0.5**0.5, 0, 0.5**0.5)


@pytest.fixture
def arm():
    """The hand comes before its parent, which draws nothing."""
    hand = Node("Hand", 40, "static", Pose((1, 0, 0)), parent=7, blocks=True)
    made = scenes.asset("model", [hand, Node("Elbow", 7, "marker", Pose((0, 5, 0), QUARTER_TURN))], "arm")
    positions = np.float32([[(0, 5, 0), (1, 0, 0)], [(0, 5, 0), (3, 0, 0)]])
    rotations = np.float32([[QUARTER_TURN, (0, 0, 0, 1)]] * 2)
    made.animation = Animation(30, [7, 40], positions, rotations, [Clip("reach", 0, 1, True)])
    return made


def test_a_pose_is_relative_to_the_parent(arm):
    assert arm.solid()[0] == pytest.approx(np.array([(0, 5, -2), (0, 6, -1), (1, 5, -1)]), abs=1e-6)


def test_a_placed_model_keeps_its_hierarchy_and_its_clip_finds_its_node(arm, tmp_path):
    stage = scenes.asset("stage", [Node("Prop", 9, "prop", Pose(), model="arm")])
    scene = LevelScene(stage, {"arm": arm}, LevelOptions(clips={"prop": 0}))
    level = scenes.as_gltf(tmp_path, write_level, scene, {})
    (elbow,) = (level.nodes[index] for index in level.node("Prop")["children"])
    assert [level.nodes[index]["name"] for index in elbow["children"]] == ["Hand"]
    ((target, _, _, values),) = level.channels(level.animation("Prop-reach-loop"))
    assert level.nodes[target["node"]]["name"] == "Hand"
    assert values[-1].tolist() == [3, 0, 0]
    assert_valid(tmp_path)


def test_another_attribute_follows_its_vertices():
    nodes = [Node(name, entry, "static", Pose((entry, 0, 0))) for entry, name in enumerate("ab")]
    stage = scenes.asset("stage", nodes, heat=np.array([[1], [2], [3]]))
    part = lifted(LevelScene(stage, {}, LevelOptions()), ["b"]).stage
    assert part.geometry.attributes["heat"].tolist() == [[1], [2], [3]]
