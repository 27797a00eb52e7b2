"""The package as a file: its form, its names, and its place in the build."""

import gzip
import io
import os
import re
import tarfile
from copy import deepcopy

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from support import stages
from support.project import image, need, tree
from support.unity import Package, documents, load_yaml, package_of
from support.unity_checks import Layout, assert_sound
from unitypackage_extractor.extractor import extractPackage

from pipeline import layout
from pipeline.export.unity import text
from pipeline.games.meteor.sample.studio import Paint
from pipeline.io import folders

pytestmark = pytest.mark.slow


@pytest.fixture
def unity_s_own(data):
    folder = data.parent / "unity/samples/2019"
    need(folder.is_dir(), "the files that Unity wrote are not beside PIPELINE_DATA")
    return folder


def test_the_sample_is_sound(project):
    assert_sound(package_of(project, 15))
    assert_sound(package_of(project, 2))


def test_ballance_is_sound(ballance):
    assert_sound(package_of(ballance, 1))


def test_the_layout_check_passes_unity_s_own_files_and_fails_changed_ones(unity_s_own):
    for name in ("Box.prefab", "Plane.prefab", "Clip_0.anim", "Icosphere.mat", "single-0.asset"):
        for document in documents((unity_s_own / name).read_bytes()).values():
            if document.class_name != "MonoBehaviour":
                assert Layout(document).faults == []
                lacking, mistyped, newer = (deepcopy(document) for _ in range(3))
                lacking.fields.popitem()
                mistyped.fields["m_ObjectHideFlags"] = "0.5"
                newer.fields["serializedVersion"] = "99"
                assert [len(Layout(changed).faults) for changed in (lacking, mistyped, newer)] == [1, 1, 1]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("/stone.jpg", "chevron_down.png"),
        ("/ball.png", "ReflectionProbe-0.exr"),
        ("/Meshes/Lid.asset", "single-0.asset"),
        ("/stone.jpg.mat", "Icosphere.mat"),
        ("/trap01/Clips/clip0.anim", "Clip_0.anim"),
        ("/level-15.prefab", "Plane.prefab"),
        ("/Surface.shader", "EffectGrayDepth.shader"),
        ("/Levels", "OopsAllBalls"),
    ],
)
def test_a_meta_has_the_keys_of_one_that_unity_wrote(project, unity_s_own, ours, theirs):
    def keys(meta):
        """Each platform repeats the same keys."""
        return [
            line.partition(b":")[0]
            for line in re.sub(
                rb"(?s)  - serializedVersion: 3\n    buildTarget: [Ai].*?(?=  spriteSheet)", b"", meta
            ).splitlines()
        ]

    assert keys(package_of(project, 15).find(ours).meta_text) == keys((unity_s_own / f"{theirs}.meta").read_bytes())


def test_only_phones_get_compressed_textures_and_only_physics_gets_readable_meshes(project):
    package = package_of(project, 15)
    platforms = package.find("/stone.jpg").meta["TextureImporter"]["platformSettings"]
    assert [
        (it["buildTarget"], it["textureFormat"], it["textureCompression"], it["overridden"]) for it in platforms
    ] == [
        ("DefaultTexturePlatform", "-1", "0", "0"),
        ("Android", "50", "1", "1"),
        ("iPhone", "50", "1", "1"),
    ]
    for path, mesh in ((path, asset) for path, asset in package.by_path.items() if path.endswith(".asset")):
        assert (mesh.main["m_IsReadable"] == "1") == ("/Colliders/" in path or path.endswith(" particles.asset")), path
    assert package.prefab()["Common/D_BBox01/Lid"].materials[0].main["m_EnableInstancingVariants"] == "1"


def test_the_archive_is_as_tarfile_writes_it_under_the_name_that_unity_needs(project):
    package_of(project, 15)
    data = (project.out / "unity/15.unitypackage").read_bytes()
    assert data[10:].startswith(b"archtemp.tar\0")
    tar = gzip.decompress(data)
    with tarfile.open(fileobj=io.BytesIO(tar)) as archive:
        for member in archive:
            assert tar[member.offset : member.offset_data] == member.tobuf(tarfile.GNU_FORMAT)


def test_the_bytes_do_not_depend_on_the_process_or_the_place(project):
    for seed in "12":
        project.cli("unity:15", f"build=out{seed}", env=os.environ | {"PYTHONHASHSEED": seed})
    assert tree(project.root / "out1") == tree(project.root / "out2")


def test_it_is_incremental_and_makes_none_of_gltf_s_bakes(project):
    ran = project.ran("unity:15")
    assert "texture:sn14/glow.jpg" in ran
    assert [name for name in ran if name.endswith((".shadow", ".multiply")) or ".additive" in name] == []
    assert [name for name in ran if name.startswith(("scene:", "stage:", "model:", "effect:"))] == []
    assert tree(project.out).keys() == {"index.json", "unity/15.unitypackage"}
    assert project.ran("unity:15") == set()
    project.repak("sn14", {"falls1.jpg": image((1, 2, 3))})
    assert project.ran("unity:15") == {"texture:sn14/falls.ifl.atlas", "unity:15"}
    project.assert_as_clean("unity:15")


def test_an_imported_package_is_never_read_as_a_source(project):
    package = package_of(project, 15)
    before = set(folders.walk(str(project.raw), []))
    extractPackage(str(project.out / "unity/15.unitypackage"), str(project.raw))
    assert all((project.raw / path).read_bytes() == one.data for path, one in package.by_path.items() if one.data)
    assert set(folders.walk(str(project.raw), [])) == before
    assert project.ran("unity:15") == set()
    (project.raw / "Assets/MeteorPipeline" / layout.MARKER).unlink()
    assert "Assets/MeteorPipeline/meteor/Textures/sn14/stone.jpg" in set(folders.walk(str(project.raw), []))


@given(st.text() | st.sampled_from(["null", "No", "1e3", "0x1F", "~", "a\n", "- a", ""]))
def test_any_name_is_read_back_as_that_text(name):
    line = f"m_Name: {text.string(name)}\n"
    assert line.isascii()
    assert yaml.safe_load(line) == load_yaml(line) == {"m_Name": name}


@pytest.mark.windows
def test_awkward_names_make_valid_distinct_paths(tmp_path):
    names = [
        "a:b",
        "a_b",
        "Box",
        "box",
        "BOX",
        "con",
        "..",
        "炎硫岛",
        "x" * 200,
        "x" * 201,
        "&a",
        "*a",
        "[b]",
        "c/d",
        "c_d",
    ]
    studio, model = stages.unlit(), stages.unlit()
    for number, name in enumerate(names):
        studio.add(name, (0, 0, 0), [(stages.square(number + 1), Paint("100% #1.jpg"))])
    model.add("Part", (0, 0, 0), [(stages.square(), Paint(None))])
    game = stages.game(tmp_path, studio, {"100% #1.jpg": image((9, 9, 9))})
    for name in ("Editor", "Resources", "a.bundle"):
        studio.dummy(name, (0, 0, 0), model=name)
        for path, data in (model.files(f"cmodel/{name}") | studio.files("sn99/sn99")).items():
            game.write(path, data)
    game.must_build("unity")
    package = Package(game.out / "unity/sn99.unitypackage")
    assert_sound(package)
    stage = package.prefab()["Stage"]
    assert stage.names == [*names[:-2], "c_d", "c_d#2"]
    assert [one.mesh().uvs.max() for one in stage.children] == list(range(1, len(names) + 1))
    assert package.find("/Meshes/炎硫岛.asset").main["m_Name"] == "炎硫岛"
    assert len(package.prefab()["Common"].having("MeshRenderer")) == 3
    assert [path for path in package.by_path if path.endswith(".bundle")] == []
