"""A prop follows the scene's rules, whether it comes from level.gltf or is placed from level.json."""

import numpy as np
import pytest
from support import stages
from support.browser import picture, viewing

from pipeline.games.meteor.sample.studio import SHADOW, Paint

_FOUND = """() => {
  const found = { strengths: [] };
  viewer.level.objects.traverseVisible(({ userData, matrixWorld, material }) => {
    if (material?.userData.blend === "shadow") found.strengths.push(material.uniforms.strength.value);
    if (["Bun", "Heat"].includes(userData.name)) found[userData.name] = matrixWorld.elements.slice(12, 15);
  });
  return found;
}"""


@pytest.mark.parametrize("built_mode", ["story", "siege"])
def test_a_shadow_has_the_level_s_strength_and_a_pickup_leaves_its_effect(browser, project, built_mode):
    studio, tree = stages.unlit(), stages.unlit()
    tree.add("Shade", (0, 0, 0), [(stages.square(), Paint(None, SHADOW))])
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("Tree", (50, 0, 0), model="Tree", ticket="6")
    studio.dummy("Gem", (0, 0, 0), model="Item01", effect="Embers", ticket="6")
    for path, data in (studio.files("sn99/sn99") | tree.files("cmodel/Tree")).items():
        project.write(path, data)
    project.must_build("level:sn99", mode=built_mode, shadow_strength=0.3)
    with viewing(browser, project.out, "still&mode=story", size=(32, 32)) as page:
        picture(page)
        first = page.evaluate(_FOUND)
        picture(page, 0.25)
        later = page.evaluate(_FOUND)
    assert first["strengths"] == [0.3]
    assert np.subtract(later["Bun"], first["Bun"]) == pytest.approx([0, -0.15 * np.sin(1.25), 0])
    assert later["Heat"] == pytest.approx(first["Heat"])
