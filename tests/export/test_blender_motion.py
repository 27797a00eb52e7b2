"""What moves in an imported level, and what stays in its place."""

import numpy as np
import pytest
from support import stages
from support.gltf import Gltf

from pipeline.games.meteor.sample.studio import Paint

pytestmark = pytest.mark.slow


def test_a_trap_s_boxes_move_a_pickup_s_effect_stays_and_the_camera_is_on_the_ground(blender, project):
    studio = stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D_user01", (0, 0, 100), name="user01")
    studio.dummy("Trap", (100, 0, 0), model="Trap01", name="damage300")
    studio.dummy("Gem", (-100, 0, 0), model="Item01", effect="Embers")
    script = 'Scene_OnInit() { SetSceneItem("Trap", "pose", 1, 1); }'
    for path, data in (studio.files("sn99/sn99") | {"sn99/sn99.pst": script}).items():
        project.write(path, data)
    project.must_build("level:sn99")
    gltf = Gltf(project.out / "levels/sn99/level.gltf")
    turn = round(24 * gltf.node("Gem")["extras"]["effect_duration"])
    found = blender.run("watching.places", file=gltf.path, frames=[3, 3 + turn, 8])
    first, next_turn, later = found["moments"]

    assert found["camera"] == pytest.approx([0, 1.65, 0], abs=1e-4)
    for moment, degrees in ((first, 22.5), (later, 60)):  # The unseen box is 2.8 m wide, and turns once in 2 seconds.
        half = 1.4 * (np.cos(np.radians(degrees)) + np.sin(np.radians(degrees)))
        assert moment["volumes"] == [pytest.approx([5 - half, -half, 1.1, 5 + half, half, 1.9], abs=0.01)]
    assert first["meshes"]["Heat"] == pytest.approx(next_turn["meshes"]["Heat"], abs=1e-4)
