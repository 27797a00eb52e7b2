import json
from collections import Counter

import numpy as np
import pytest
from support.gltf import Gltf, assert_valid
from support.project import pixels

from pipeline.games.ballance.formats import objects
from pipeline.layout import FACES
from pipeline.scene import cube

LEVELS = {f"Level_{number:02}.NMO": str(number) for number in (1, 2, 4, 6, 8, 12)}
MAPS = {"Level_01_resaved.NMO": "level_01_resaved", "TestMap.nmo": "testmap"}


@pytest.mark.parametrize(("file", "level_id"), (LEVELS | MAPS).items())
def test_figures(real_ballance, data, file, level_id):
    expected = json.loads((data / "ballance-expected.json").read_bytes())[file]
    source = data / "ballance-custom" / file if file in MAPS else real_ballance.raw / "3D Entities/Level" / file
    if file in MAPS:
        real_ballance.must_build(f"level:{source.stem}", map=source)
    contents, manifest = (
        objects.read(source.read_bytes(), file, "gb18030"),
        real_ballance.json(f"levels/{level_id}/level.json"),
    )
    solid = [entity for entity in contents.entities.values() if entity.mesh != objects.NONE]
    counts = Counter((p["type"], p["sector"]) for p in manifest["placements"] if (p["type"] or "").startswith("P_"))
    per_sector = {kind: [counts[kind, sector["number"]] for sector in manifest["sectors"]] for kind, _ in counts}
    assert expected == {
        "objects_3d": len(solid),
        "hidden_objects": sum(entity.hidden for entity in solid),
        "meshes": len(contents.meshes),
        "triangles": sum(len(contents.meshes[entity.mesh].faces) for entity in solid),
        "triangles_unique_meshes": sum(len(mesh.faces) for mesh in contents.meshes.values()),
        "sectors": len(manifest["sectors"]),
        "checkpoints": len(manifest["checkpoints"]),
        "reset_points": len(manifest["reset_points"]),
        "placeholders": {
            kind: {"total": sum(row), "max_in_one_sector": manifest["load"]["pools"][kind.lower()], "per_sector": row}
            for kind, row in per_sector.items()
        },
    }
    gltf = Gltf(real_ballance.out / f"levels/{level_id}/level.gltf")
    for node in gltf.with_role("static"):
        entity = contents.entities[node["extras"]["entry"]]
        mesh = contents.meshes[entity.mesh]
        world = (mesh.positions @ entity.matrix[:3] + entity.matrix[3]) * (0.25, 0.25, -0.25)
        wanted = world[mesh.faces[mesh.faces[:, 3].argsort(kind="stable")][:, [0, 2, 1]]]
        found = gltf.triangles(node)
        # Primitives go by material rather than by slot, so the two are compared in one order.
        ordered = [np.sort(triangles.reshape(-1, 9), axis=0) for triangles in (found, wanted)]
        assert np.abs(ordered[0] - ordered[1]).max() < 1e-3, node["name"]


def test_every_output_is_valid(real_ballance):
    assert assert_valid(real_ballance.out) >= 26 + 6 * 3


def test_the_level_table_and_a_known_pose(real_ballance):
    manifest = real_ballance.json("levels/1/level.json")
    assert manifest["sky"]["name"] == "L"
    assert manifest["music"] == "1"
    assert manifest["start_ball"] == "Ball_Wood"
    assert manifest["mode"] is None
    assert manifest["reset_points"][0]["position"] == pytest.approx(
        np.array([54.0956, 17.6565, 153.0718]) / 4, abs=1e-4
    )
    assert "A01_Geländer_01" in {
        node["name"] for path in real_ballance.out.glob("stages/*.gltf") for node in Gltf(path).nodes
    }


def test_models_leave_out_colliders_and_strangers(real_ballance):
    balloon = Gltf(real_ballance.out / "models/pe_balloon.gltf")
    assert "PE_UFO_Body" not in {node["name"] for node in balloon.nodes}
    assert "mesh" not in balloon.node("PE_Box_slide")
    assert "collider_mesh" in balloon.node("PE_Box_slide")["extras"]


def test_the_sky_has_no_seams(real_ballance):
    faces = np.stack([pixels(real_ballance.out / f"textures/sky/f/{face}.png")[..., :3] for face in FACES])
    size = faces.shape[1]
    face, across, down = cube.locate(cube.directions(size, border=1)[:, [0, -1], 1:-1])
    beyond = faces[face, (down * size).astype(int), (across * size).astype(int)]
    assert np.abs(beyond - faces[:, [0, -1]]).mean(axis=(2, 3)).max() < 2


def test_no_retail_level_breaks_a_rule(real_ballance):
    assert real_ballance.check() == []
    assert [bars["reached"] for bars in real_ballance.checked["loading"].values()] == [8] * 6
