"""Each rule about an effect, on a scene made in memory."""

import numpy as np
from support import scenes
from support.scenes import corners

from pipeline.export.obj.writer import obj_files
from pipeline.scene.animation import Timeline, Track
from pipeline.scene.compose import Assets, compose
from pipeline.scene.effects import EffectPart, Element
from pipeline.scene.materials import Material
from pipeline.scene.nodes import Node, Pose
from pipeline.scene.passes.moment import fullest


def test_a_still_of_an_effect_shows_a_brief_shape_at_its_fullest():
    flash = Node("Flash", 0, "static", Pose(scale=(0, 0, 0)), in_effect=EffectPart(Element("plane", 0.1, 0.2)))
    keys = (0.1, 1, 1, 1, 0), (0.15, 1, 1, 1, 0.8), (0.2, 1, 1, 1, 0)
    effect = scenes.asset("effect", [flash], material=Material("flash", colour=keys[0][1:], colour_keys=keys))
    sizes = Track(0, "scale", np.array([0.099, 0.1, 0.2, 0.201]), np.outer([0, 2, 2, 0], [1, 1, 1]))
    effect.timeline = Timeline(3, [sizes])
    files = obj_files(fullest(compose(Assets(effect))), "flash", None)
    assert scenes.corners_of_obj(files["flash.obj"]) == corners(2 * np.eye(3))
    assert "d 0.8" in files["flash.mtl"].decode().splitlines()
