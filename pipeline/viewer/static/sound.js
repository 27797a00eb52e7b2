// Placed sounds and music. Nothing is decoded until the user first turns the sound on.

import * as THREE from "three";
import { notify } from "./messages.js";
import { effectOf, isShown, turnAt } from "./nodes.js";
import { t } from "./words.js";

/** Within this many heights of the eyes, a sound is at its full volume. */
const FULL_VOLUME = 4;
const MUSIC_VOLUME = 0.5;
/** The game's editor leaves keys a little off the ends of a turn. */
const NO_GAP_SECONDS = 0.1;

export class Sound {
  isMuted = true;
  #camera;
  #listener = null;
  #world = null;
  #voices = new Map();
  #music = Object.assign(new Audio(), { loop: true, volume: MUSIC_VOLUME });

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
    this.audio = new THREE.PositionalAudio(listener).setRefDistance(FULL_VOLUME * world.size).setLoop(this.sound.loops);
    this.#node = node.add(this.audio);
    this.#period = effectOf(node).period;
    world.download.sound(this.sound.url).then((buffer) => this.audio.setBuffer(buffer), () => complain(this.sound.url));
  }

  /** A sound starts once in each turn of its effect. A looping sound stops at its end time, and any other plays to its own end. */
  update(seconds, speed) {
    const { audio, sound: { start, end, loops } } = this;
    const { turn, time } = turnAt(seconds, this.#period);
    const isEndless = loops && this.#period - (end - start) < NO_GAP_SECONDS;
    const isOver = !speed || !isShown(this.#node) || (loops && !isEndless && (time < start || time > end));
    if (isOver && audio.isPlaying) audio.stop();
    if (speed && speed !== audio.playbackRate) audio.setPlaybackRate(speed);
    if (isOver || !audio.buffer || audio.isPlaying) return;
    if (loops || (time >= start && turn !== this.#turn)) audio.play();
    if (audio.isPlaying) this.#turn = turn;
  }

  dispose() {
    if (this.audio.isPlaying) this.audio.stop();
    this.audio.removeFromParent();
  }
}

function complain(url) {
  notify("sound", t("The browser cannot play {file}.", { file: decodeURIComponent(url.split("/").at(-1)) }));
}
