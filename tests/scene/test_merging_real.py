"""merge=1 on the real levels."""

import numpy as np
import pytest
from support.gltf import Gltf, assert_valid
from support.project import Project

from pipeline.engine.steps import Job
from pipeline.io import images
from pipeline.io.sources import Reader
from pipeline.render import drawing, viewpoints
from pipeline.render.renderer import Renderer
from pipeline.render.sampler import mipmaps_of
from pipeline.scene.passes.merging import merged
from pipeline.scene.passes.start import at_start


def draws(gltf):
    return sum(len(gltf.primitives(node)) for node in gltf.nodes)


def _draws_in(scene):
    return sum(len(instance.mesh.primitives) for instance, _ in scene.root.walk() if instance.mesh)


def test_the_real_levels_take_half_of_gltfpack_s_draws(data, tmp_path):
    project = Project(tmp_path, raw=data / "meteor")
    project.must_build("pack", merge=1, workers=2)
    counts = {path.stem: draws(Gltf(path)) for path in project.out.glob("packs/*.glb")}
    assert len(counts) == assert_valid(project.out) == 18
    assert sum(counts.values()) <= 5220 / 2
    assert counts["14"] <= 150


@pytest.mark.parametrize(("game", "level"), [*(("meteor", n) for n in (3, 6, 9, 14, 15, 23)), ("ballance", 1)])
def test_a_merged_level_looks_the_same(data, tmp_path, game, level):
    project = Project(tmp_path, raw=data / game, settings=f"levels: {{{level}: {{probes: {{centre: {{size: 4}}}}}}}}")
    (work,) = (step.work for step in project.must_build(f"level:{level}").tally.visited if step.kind == "drawing")
    reader, height = Reader({"build": str(project.out)}), work.arguments["eye_height"]
    scene = work.arguments["level"].compose(Job({key: reader.read(source) for key, source in work.sources.items()}))
    few_draws, plain_draws = (_draws_in(at_start(one)) for one in (merged(scene, "test"), scene))
    assert few_draws < plain_draws
    overview, _ = viewpoints.of_level(at_start(scene))
    for eye in (viewpoints.of_probe(scene, work.arguments["place"], height), overview):
        plain, few = (drawing.of_scene(at_start(one), eye, height) for one in (scene, merged(scene, "test")))
        paths = plain.texture_paths()
        textures = {path: mipmaps_of(images.decode((project.out / path).read_bytes(), path)) for path in paths}
        one, other = (np.array(Renderer(drawn, textures, None).cube(96), float) for drawn in (plain, few))
        print(f"{game} {level}: {np.abs(one - other).mean():.2f} of 255")
        assert len(plain.triangles) == len(few.triangles)
        assert one.std() > 5
        assert np.abs(one - other).mean() < 1
