"""The real game, against figures and a reading of its files that owe nothing to the pipeline."""

import json
import re
import struct

import numpy as np
import pytest
import trimesh
from support.gltf import Gltf, assert_valid, matrix

TO_GLTF = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])
MILLIMETRE = 1e-3


@pytest.fixture(scope="module")
def expected(data):
    return {
        key: value for key, value in json.loads((data / "meteor-expected.json").read_bytes()).items() if key != "_about"
    }


def drawn_triangles(path):
    """Each object's drawn triangles in metres, grouped by shader."""
    if path.suffix.lower() == ".gmc":
        header, *bodies = re.split(r"(?m)^\s*Object\s", path.read_text("latin-1"))
        shaders = len(re.findall(r"(?m)^\s*shader\s", header))
        rows = [[line.split() for line in body.splitlines() if line.strip()] for body in bodies]
        objects = [
            (
                np.array([r[1:4] for r in lines if r[0] == "v"], float),
                np.array([r[1:5] for r in lines if r[0] == "f"], int),
            )
            for lines in rows
        ]
    else:
        with open(path, "rb") as file:

            def number():
                return struct.unpack("<i", file.read(4))[0]

            file.read(10)
            for _ in range(number()):
                file.read(number())
            for _ in range(shaders := number()):
                number(), file.read(number() + 1), file.read(number() + 4)
            objects, count = [], struct.unpack("<4i", file.read(16))[0]
            for _ in range(count):
                file.read(number())
                v, f = number(), number()
                vertices = np.frombuffer(file.read(36 * v), "<f4").reshape(-1, 9)[:, :3]
                objects.append((vertices, np.frombuffer(file.read(28 * f), "<i4").reshape(-1, 7)[:, :4]))
    for vertices, faces in objects:
        faces = faces.reshape(-1, 4)
        faces = faces[(faces[:, 0] >= 0) & (faces[:, 0] < shaders)]
        yield vertices.reshape(-1, 3)[faces[faces[:, 0].argsort(kind="stable"), 1:]] @ TO_GLTF.T * 0.05


def test_every_output_is_valid(real_meteor):
    assert {path.stem for path in real_meteor.out.glob("effects/*.gltf")} == {
        *("deathkn1", "goalblue", "goalred", "pot_blue", "pot_free", "pot_red"),
        *("ssriver", "sswfall", "sswind01", "sswind02"),
    }
    assert len(list(real_meteor.out.glob("models/*.gltf"))) == 225
    assert assert_valid(real_meteor.out) == 225 + 17 + 18 * 2 + 10


def test_figures(real_meteor, expected):
    assert [level["id"] for level in real_meteor.json("index.json")["levels"]] == list(expected)
    for level_id, figures in expected.items():
        gltf, manifest = (
            Gltf(real_meteor.out / f"levels/{level_id}/level.gltf"),
            real_meteor.json(f"levels/{level_id}/level.json"),
        )
        triangles = np.concatenate([gltf.triangles(node) for node in gltf.with_role("static")])
        found = {key: manifest[key] for key in ("stage", "modes", "mode")} | {
            "solids": manifest["placements"][0]["entry"],
            "dummies": len(manifest["placements"]),
            "static_objects": len(gltf.with_role("static")),
            "static_triangles": len(triangles),
            "props": len(gltf.with_role("prop")),
            "loot": len(gltf.with_role("loot")),
            "spawns": len(gltf.with_role("spawn")),
            "waypoints": len(manifest["waypoints"]),
            "bounds": pytest.approx(np.array([triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))]), abs=0.011),
        }
        assert figures | {"bounds": np.array(figures["bounds"])} == found, level_id


def test_trimesh_finds_every_drawn_triangle_of_every_level(real_meteor, expected):
    for level_id, figures in expected.items():
        path = real_meteor.out / f"levels/{level_id}/level.gltf"
        source = list(drawn_triangles(real_meteor.raw / figures["stage"] / f"{figures['stage']}.gmb"))
        resolver = trimesh.resolvers.FilePathResolver(path.parent, allow_anywhere=True)
        scene = trimesh.load_scene(path, resolver=resolver, process=False, skip_materials=True)
        for node in Gltf(path).with_role("static"):
            frames = scene.graph.transforms.children.get(node["name"]) or [node["name"]]
            posed = [(scene.geometry[scene.graph[frame][1]], scene.graph[frame][0]) for frame in frames]
            found = np.concatenate([trimesh.transform_points(mesh.vertices, pose)[mesh.faces] for mesh, pose in posed])
            assert np.abs(found - source[node["extras"]["entry"]]).max() < MILLIMETRE, (level_id, node["name"])


def test_every_model_has_its_drawn_triangles(real_meteor):
    compared = 0
    for path in (real_meteor.raw / "cmodel").glob("*.[gG][mM][bBcC]"):
        gltf = Gltf(real_meteor.out / f"models/{path.stem.lower()}.gltf")
        for node, source in zip(gltf.nodes, drawn_triangles(path), strict=False):
            if node["extras"].get("properties", {}).get("visible") == "0" or not len(source):
                assert "mesh" not in node
            else:
                assert np.abs(gltf.triangles(node) - source).max() < MILLIMETRE, path.name
                compared += 1
    assert compared > 225


def test_an_object_keeps_all_its_materials(real_meteor):
    names = [
        material["extras"]["name"] for material in Gltf(real_meteor.out / "levels/14/level.gltf").materials("ian1633")
    ]
    assert len(names) == 5
    assert {"sn13h07.jpg", "sn13h03.jpg"} <= set(names)


def test_objects_of_one_name_each_have_their_own_pivot(real_meteor):
    gltf, des = Gltf(real_meteor.out / "levels/6/level.gltf"), (real_meteor.raw / "sn05/sn05.des").read_text()
    for name in ("Box84", "Box85"):
        pivots = np.array([row.split() for row in re.findall(rf"Object {name}\s*{{\s*Position:(.*)", des)], float)
        found = [gltf.node(label)["translation"] for label in (name, f"{name}#2")]
        assert found == pytest.approx(pivots @ TO_GLTF.T * 0.05)


def test_clips_follow_the_fmc_of_every_animated_model(real_meteor):
    files = {path.name.lower(): path for path in (real_meteor.raw / "cmodel").iterdir()}
    animated = [name[:-4] for name in files if name.endswith(".fmc")]
    assert len(animated) == 37
    for name in animated:
        gltf, spans = Gltf(real_meteor.out / f"models/{name}.gltf"), files[f"{name}.pos"].read_text().split("pose")[1:]
        rows = re.findall(r"(?m)^\s*t (.*) q (.*)", files[f"{name}.fmc"].read_text())
        poses = np.array([f"{position} {rotation}".split() for position, rotation in rows], float).reshape(
            -1, len(gltf.nodes), 7
        )
        for clip, span in zip(gltf.json["animations"], spans, strict=True):
            start = int(re.search(r"start (\d+)", span)[1])
            end = int(match[1]) if (match := re.search(r"end (\d+)", span)) else start
            for frame in {start, (2 * start + end) // 3, (start + end) // 2, end}:
                nodes = [dict(node) for node in gltf.nodes]
                for target, _, times, values in gltf.channels(clip):
                    nodes[target["node"]][target["path"]] = [
                        np.interp((frame - start) / 30, times, axis) for axis in values.T
                    ]
                for node, pose in zip(nodes, poses[frame], strict=True):
                    rotation = TO_GLTF @ trimesh.transformations.quaternion_matrix(pose[3:])[:3, :3] @ TO_GLTF.T
                    wanted = np.column_stack([rotation, TO_GLTF @ pose[:3] * 0.05])
                    assert matrix(node)[:3] == pytest.approx(wanted, abs=2e-4), (name, clip["name"], frame)


def test_each_missing_thing_is_said_once(real_meteor):
    masks = [f"aitem09{suffix}.bmp" for suffix in ("", "01", "02", "03")]
    assert sorted(warning.subject for warning in real_meteor.result.warnings) == [
        *masks,
        "baojian041133.bmp",
        "hot",
        "w6_5",
    ]


def test_the_same_command_again_runs_nothing(real_meteor):
    assert real_meteor.ran("level", "model") == set()


def test_the_stock_game_checks_without_errors_and_with_few_warnings(real_meteor):
    findings = real_meteor.check()
    assert {finding["severity"] for finding in findings} == {"warning"}
    assert len(findings) <= 12


def test_packs_and_a_looping_trap(real_meteor, tmp_path):
    settings = tmp_path / "settings.yaml"
    trap = next(p["name"] for p in real_meteor.json("levels/9/level.json")["placements"] if p.get("model") == "sn08b01")
    settings.write_text(f"levels:\n  9:\n    clips: {{{trap}: 1}}\n")
    real_meteor.must_build("level:9", "pack:15", build=tmp_path / "out", config=settings)
    real_meteor.must_build("pack:14", object="ian1633", build=tmp_path / "out")
    assert_valid(tmp_path / "out")
    assert len(Gltf(tmp_path / "out/packs/14/ian1633.glb").json["materials"]) == 5
    level = Gltf(tmp_path / "out/levels/9/level.gltf")
    assert max(times[-1] for _, _, times, _ in level.channels(level.animation(f"{trap}-clip1-loop"))) == 30
