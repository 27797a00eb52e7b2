// Placed sounds and music. Nothing is decoded until the user first turns the sound on.

import * as THREE from "three";
import { notify } from "./messages.js";
import { effectOf, isShown, turnAt } from "./nodes.js";
import { t } from "./words.js";

export class Sound {
  isMuted = true;
  #camera;
  #listener = null;
  #world = null;
  #voices = new Map();
  #music = Object.assign(new Audio(), { loop: true });

  constructor(camera) {
    this.#camera = camera;
  }

  /** The addresses of what is heard now. */
  get playing() {
    const voices = [...this.#voices.values()].filter(({ audio }) => audio.isPlaying);
    return [...voices.map(({ sound }) => sound.url), ...(this.#music.paused ? [] : [this.#music.src])];
  }

  setMuted(isMuted) {
    this.isMuted = isMuted;
    if (!isMuted && !this.#listener) this.#camera.add((this.#listener = new THREE.AudioListener()));
    this.setWorld(this.#world);
  }

  setWorld(world) {
    for (const voice of this.#voices.values()) voice.dispose();
    this.#voices.clear();
    this.#world = world;
    notify("sound", "");
    const url = !this.isMuted && world?.musicUrl;
    if (!url) return this.#music.pause();
    this.#music.volume = world.manifest.music_volume;
    if (this.#music.src !== url) this.#music.src = url;
    this.#music.play().catch((error) => error.name === "AbortError" || complain(url));
  }

  /** `speed` is that of the world's clock, and is 0 in a pause. The music does not follow it. */
  update(speed) {
    for (const node of this.isMuted ? [] : this.#world?.speakers ?? []) {
      if (!this.#voices.has(node)) this.#voices.set(node, new Voice(node, this.#listener, this.#world));
      this.#voices.get(node).update(this.#world.seconds, speed);
    }
  }
}

class Voice {
  #node;
  #period;
  #turn = null;

  constructor(node, listener, world) {
    this.sound = node.userData.sound;
    this.audio = new THREE.PositionalAudio(listener).setRefDistance(this.sound.full_volume_within).setLoop(this.sound.loops);
    this.#node = node.add(this.audio);
    this.#period = effectOf(node).period;
    world.download.sound(this.sound.url).then((buffer) => this.audio.setBuffer(buffer), () => complain(this.sound.url));
  }

  /** A sound starts as its window opens in each turn, and is stopped as that closes. A sound without a window starts once. */
  update(seconds, speed) {
    const { audio, sound: { window, loops } } = this;
    const [start, end] = window ?? [0, Infinity], { turn, time } = turnAt(seconds, window ? this.#period : 0);
    const isOver = !speed || !isShown(this.#node) || time < start || time >= end;
    if (audio.isPlaying && (isOver || turn !== this.#turn)) audio.stop();
    if (speed && speed !== audio.playbackRate) audio.setPlaybackRate(speed);
    if (isOver || !audio.buffer || audio.isPlaying) return;
    if (loops || turn !== this.#turn) audio.play();
    this.#turn = turn;
  }

  dispose() {
    if (this.audio.isPlaying) this.audio.stop();
    this.audio.removeFromParent();
  }
}

function complain(url) {
  notify("sound", t("The browser cannot play {file}.", { file: decodeURIComponent(url.split("/").at(-1)) }));
}
