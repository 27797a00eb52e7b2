import pytest

from pipeline.findings import BuildError
from pipeline.settings import loading


def load(tmp_path, data, **variables):
    (tmp_path / "p.yaml").write_bytes(data if isinstance(data, bytes) else data.encode())
    return loading.load({"config": str(tmp_path / "p.yaml"), **variables}).settings


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("quote", ["", '"', "'"])
@pytest.mark.windows
def test_as_notepad_saves_it(tmp_path, encoding, quote):
    text = f"# 设置\r\nRaw: {quote}D:\\new games\\流星蝴蝶剑{quote}\r\n"
    text += "strict:\u3000Yes\r\nlevels:\r\n\t15:\r\n\t\tshadow_strength: .5\r\n"
    settings = load(tmp_path, text.encode(encoding))
    assert settings.raw == "D:/new games/流星蝴蝶剑"
    assert settings.strict
    assert settings.levels["15"].shadow_strength == 0.5


@pytest.mark.parametrize("colon", ["：", "： ", ":"])
@pytest.mark.windows
def test_a_key_s_colon_as_a_chinese_keyboard_types_it(tmp_path, colon):
    settings = load(
        tmp_path, f"raw{colon}D:/游戏：新\nmod:\n- D:/a\naccept: [a，b:c]\nlevels：\n  炎硫岛：\n    mode：story"
    )
    assert settings.raw == "D:/游戏：新"
    assert settings.mod == ["D:/a"]
    assert settings.accept == ["a", "b:c"]
    assert settings.levels["炎硫岛"].mode == "story"


@pytest.mark.parametrize("typed", ["“D:/a b”", "'D:/a b'", 'D:/a b"', "D：/a b"])
@pytest.mark.windows
def test_a_path_as_windows_passes_it_on(tmp_path, typed):
    settings = load(tmp_path, "", raw=typed, build=typed, mod=typed)
    assert [settings.raw, settings.build, *settings.mod] == ["D:/a b"] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("raw: a\nbiuld: b", 'p.yaml:2: There is no setting "biuld". Did you mean "build"?'),
        ("levels:\n  15:\n    hdie: [a]", 'p.yaml:3: There is no setting "hdie"'),
        ("scale: 0", "p.yaml:1: scale is not valid"),
        ("raw: a\nraw: b", 'p.yaml:2: "raw" is set on line 1 too'),
        ("raw=a", "ASCII colon"),
        ("levels: {15: {blend: {a: glow}}}", "expected one of opaque, mask"),
        ("levels: {15: {probes: {a: {size: 9999}}}}", "<= 2048"),
        ("encoding: klingon", 'p.yaml:1: There is no encoding "klingon"'),
        pytest.param("a: " + "[" * 5000, "not YAML", marks=pytest.mark.slow, id="nesting"),
    ],
)
def test_mistakes_name_their_line(tmp_path, text, message):
    with pytest.raises(BuildError) as raised:
        load(tmp_path, text)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("hide: [Crug]", 'pipeline.yaml:3: There is no object in level 15 called "Crug". Did you mean "Crag"?'),
        ("clips: {Crag: 0}", 'no placement in level 15 called "crag"'),
        ("blend: {skye.jpg: alpha}", 'Did you mean "sky.jpg"'),
        ("reflect: {Crag: {probe: hall}}", 'no probe "hall"'),
        ("mode: siege", "pipeline.yaml:3: Level 15 (Lantern Lake) does not offer siege"),
    ],
)
def test_a_level_s_settings_must_name_what_it_has(project, text, message):
    project.settings.write_text(f"levels:\n  15:\n    {text}")
    assert message in project.errors()
    assert (project.out / "levels/2/level.json").exists()


def test_an_unknown_level_is_an_error_unless_optional(project):
    project.settings.write_text("levels:\n  sn41: {mode: story}")
    with pytest.raises(BuildError, match=r'pipeline.yaml:2: There is no level "sn41". Did you mean "sn14"'):
        project.build()
    project.settings.write_text("levels:\n  sn41: {mode: story, optional: true}")
    assert project.build("index").succeeded


def test_the_command_line_beats_a_level_s_settings_which_beat_the_general_ones(project):
    def mode(text, **variables):
        project.settings.write_text(text)
        project.must_build("level:15", **variables)
        return project.json("levels/15/level.json")["mode"]

    general, own = "mode: free-for-all\n", "levels: {sn14: {mode: team-deathmatch}}"
    assert [mode(general), mode(general + own), mode(general + own, mode="story")] == [
        "free-for-all",
        "team-deathmatch",
        "story",
    ]
