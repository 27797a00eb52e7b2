// The panel's controls for time and sound.

import { nameOf } from "./clips.js";
import { remark } from "./messages.js";
import { fill, ui } from "./page.js";
import { formsOf } from "./search.js";
import { Sound } from "./sound.js";
import { t } from "./words.js";

const SPEEDS = [1, 0.5, 0.25, 0.1];

/** Returns a clip's entry in a list: its name, what the game and we call its move, and its length. */
export function entryOfClip(clip) {
  const { title, action } = clip.userData, value = nameOf(clip), length = t("{seconds} s", { seconds: clip.duration.toFixed(2) });
  return { value, text: [value, title, action, length].filter(Boolean).join(" · "), forms: formsOf(value, title, action) };
}

export class Playback {
  sound;
  #camera;
  #world = null;
  #isBlank = false;
  #isPaused = false;

  constructor(camera) {
    this.#camera = camera;
    this.sound = new Sound(camera);
    fill(ui.speed, SPEEDS.map((speed) => [String(speed), t("Speed × {speed}", { speed })]), "1");
    ui.speed.ariaLabel = t("Speed");
    ui.pause.onclick = () => this.setPaused(!this.#isPaused);
    ui.mute.onclick = () => {
      this.sound.setMuted(!this.sound.isMuted);
      this.#showSound();
    };
  }

  /** `isWhole` is false for the empty world that stands in for one which was not built. */
  enter(world, isWhole) {
    [this.#world, this.#isBlank] = [world, isWhole && world.isEmpty];
    this.sound.setWorld(world);
    ui.mute.hidden = !world.speakers.length && !world.musicUrl;
    this.#showSound();
  }

  setPaused(isPaused) {
    ui.pause.ariaPressed = this.#isPaused = isPaused;
  }

  update(elapsed) {
    const speed = this.#isPaused ? 0 : Number(ui.speed.value);
    this.#world.update(elapsed * speed, this.#camera);
    this.sound.update(speed);
  }

  #showSound() {
    const { isMuted } = this.sound;
    Object.assign(ui.mute, { ariaPressed: isMuted, textContent: isMuted ? t("Sound off") : t("Sound on") });
    remark("blank", this.#isBlank ? this.#whyBlank() : "");
  }

  #whyBlank() {
    if (!this.#world.speakers.length) return t("It has nothing that is drawn.");
    return this.sound.isMuted ? t("This effect is only a sound. To hear it, press the button “Sound off”.") : t("This effect is only a sound.");
  }
}
