// Fetches a level in the order of its load plan, which knows every size, so the progress is true.

import { AudioLoader, ImageBitmapLoader, LoadingManager } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { t } from "./words.js";

const AT_ONCE = 6;

async function get(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(t("{file} has not been built.", { file: decodeURIComponent(new URL(response.url).pathname) }));
  return response;
}

export const getJson = async (url) => (await get(url)).json();

export class Download {
  #base;
  #fetched = new Map();
  #sounds = new Map();
  #manager = new LoadingManager().setURLModifier((url) => this.#fetched.get(this.absolute(url)) ?? url);

  /** `base` is the address of level.json, from which the plan's URIs count. */
  constructor(base) {
    this.#base = new URL(base, location.href);
  }

  async follow(plan, onProgress) {
    let done = 0;
    for (const step of plan.steps) {
      onProgress(step.name, done, plan.bytes);
      const waiting = step.files.map((uri) => this.absolute(uri)).values();
      await Promise.all(Array.from({ length: AT_ONCE }, async () => {
        for (const url of waiting) {
          const blob = await (await get(url)).blob();
          this.#fetched.set(url, URL.createObjectURL(blob));
          onProgress(step.name, (done += blob.size), plan.bytes);
        }
      }));
    }
  }

  /** Returns whether the plan had that file. */
  has(uri) {
    return this.#fetched.has(this.absolute(uri));
  }

  gltf(uri) {
    return new GLTFLoader(this.#manager).loadAsync(this.absolute(uri));
  }

  image(uri) {
    return new ImageBitmapLoader(this.#manager).loadAsync(this.absolute(uri));
  }

  sound(url) {
    if (!this.#sounds.has(url)) this.#sounds.set(url, new AudioLoader(this.#manager).loadAsync(url));
    return this.#sounds.get(url);
  }

  dispose() {
    for (const url of this.#fetched.values()) URL.revokeObjectURL(url);
  }

  absolute(uri) {
    return new URL(uri, this.#base).href;
  }
}
