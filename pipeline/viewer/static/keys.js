// The keys that move the camera. They work wherever the focus is, except in a search box or its list.

import { Vector3 } from "three";

const DIRECTIONS = { KeyW: [0, 0, -1], KeyS: [0, 0, 1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyQ: [0, -1, 0], KeyE: [0, 1, 0] };

export const isForTheView = ({ target, ctrlKey, metaKey, altKey }) => !(target.closest(".search") || ctrlKey || metaKey || altKey);

export class Keys {
  /** While this is false, the space bar presses the button that has the focus. */
  takesSpace = false;
  #held = new Set();

  constructor() {
    addEventListener("keydown", (event) => {
      if (!isForTheView(event)) return;
      this.#held.add(event.code);
      this.#claim(event);
    });
    addEventListener("keyup", (event) => this.#held.delete(event.code) && this.#claim(event));
    addEventListener("blur", () => this.#held.clear());
  }

  /** The direction that the held keys ask for, in the camera's own axes. */
  get direction() {
    return [...this.#held].reduce((sum, code) => sum.add(new Vector3(...(DIRECTIONS[code] ?? []))), new Vector3());
  }

  get hurries() {
    return this.#held.has("ShiftLeft") || this.#held.has("ShiftRight");
  }

  get jumps() {
    return this.#held.has("Space");
  }

  /** A list would otherwise choose the entry that begins with that letter. */
  #claim(event) {
    if (event.code in DIRECTIONS || (this.takesSpace && event.code === "Space")) event.preventDefault();
  }
}
