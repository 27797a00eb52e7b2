"""Placed sounds, music, and effects that are only a sound."""

import io
import wave

import numpy as np
import pytest
from support import stages
from support import yard as yards
from support.browser import View, go, options

from pipeline.games.meteor.sample.studio import Paint

_LOUDNESS, _FULL_VOLUME_METRES = 0.5, 4 * 1.65
_LISTEN = """() => {
  const { panner, context } = viewer.level.objects.getObjectByProperty("type", "Audio");
  const ears = new AnalyserNode(context), samples = new Float32Array(ears.fftSize);
  panner.connect(ears);
  window.peak = () => (ears.getFloatTimeDomainData(samples), Math.max(...samples));
}"""
_NOTE_THE_MUSIC = """() => {
  const play = HTMLMediaElement.prototype.play;
  HTMLMediaElement.prototype.play = function () { return play.call((window.music = this)); };
}"""


def tone():
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((np.sin(np.arange(8000) * np.pi / 16) * _LOUDNESS * 32767).astype("<i2").tobytes())
    return buffer.getvalue()


@pytest.fixture(scope="module")
def sounding(tmp_path_factory, sample_files):
    """Level 2 has music, and one effect whose sound is an even tone."""
    game, studio = yards.project(tmp_path_factory.mktemp("sounding"), sample_files), stages.unlit()
    studio.add("Floor", (0, 0, 0), [(stages.square(), Paint(None))])
    studio.dummy("D", (20, 40, 0), name="user01", effect="Embers")
    for path, data in (studio.files("sn01/sn01") | {"Music/s1.mp3": tone()}).items():
        game.write(path, data)
    game.repak("Waves", {"crackle.wav": tone()})
    return View(game, "level:2", "model:w0_0")


def test_sound_starts_muted_comes_from_its_place_and_fades_but_music_does_not(browser, sounding):
    def loudness_at(metres, expected):
        page.evaluate("z => viewer.rig.aim({x: 1, y: 0, z: z - 2}, {x: 1, y: 0, z: -2})", metres)
        page.wait_for_function("expected => Math.abs(peak() / expected - 1) < 0.05", arg=expected)

    (placed,) = sounding.project.json("levels/2/level.json")["sounds"]
    with sounding.page(browser, "level=2", size=(340, 400)) as page:
        assert page.evaluate("viewer.sound.playing") == []
        page.evaluate(_NOTE_THE_MUSIC)
        page.click("text=Sound off")
        page.wait_for_function("viewer.sound.playing.length == 2 && music.currentTime > 0")
        assert {url.rpartition("/")[2] for url in page.evaluate("viewer.sound.playing")} == {"crackle.wav", "s1.mp3"}
        page.wait_for_function(
            """([x, , z]) => viewer.level.objects.getObjectsByProperty("type", "Audio").every(({ panner }) =>
                 Math.hypot(panner.positionX.value - x, panner.positionZ.value - z) < 0.01)""",
            arg=placed["position"],
        )
        page.evaluate(_LISTEN)
        # The usual model of two ears colours the sound, and this one only shares it between them.
        page.evaluate("viewer.level.objects.getObjectByProperty('type', 'Audio').panner.panningModel = 'equalpower'")
        near = _LOUDNESS / np.sqrt(2)
        loudness_at(1, near)
        loudness_at(4 * _FULL_VOLUME_METRES, near / 4)
        assert page.evaluate("[music.volume, music.loop, music.paused]") == [0.5, True, False]
        page.click("#pause")
        page.wait_for_function("viewer.sound.playing.length == 1 && !music.paused")
        page.click("#mute")
        assert page.evaluate("viewer.sound.playing") == []
        page.click("#mute")
        go(page, "model=w0_0")
        assert page.evaluate("viewer.sound.playing") == []


def test_an_effect_that_is_only_a_sound_is_marked_and_is_no_fault(browser, yard, language):
    with yard.page(browser, "effect=shout", size=(340, 400), locale=language.locale) as page:
        marked = language.choose({"shout · only sound", "void · empty"}, {"shout · 只有声音", "void · 空"})
        assert marked < set(options(page, "#subject"))
        button = language.choose("Sound off", "声音：关")
        assert f"“{button}”" in page.inner_text("#remarks")
        assert page.text_content("#notices") == ""
        page.click(f"button:text('{button}')")
        page.wait_for_function("viewer.sound.playing.length == 1")
        assert page.inner_text("#remarks") == language.choose("This effect is only a sound.", "这个特效只有声音。")
        go(page, "effect=void")
        assert page.inner_text("#remarks") == language.choose("It has nothing that is drawn.", "它没有可显示的内容。")
        assert page.text_content("#notices") == ""
