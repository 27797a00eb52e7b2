// The camera, and the two ways to move it.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const KEYS = { KeyW: [0, 0, -1], KeyS: [0, 0, 1], KeyA: [-1, 0, 0], KeyD: [1, 0, 0], KeyQ: [0, -1, 0], KeyE: [0, 1, 0] };
const RADIANS_PER_PIXEL = 0.004;
export const HINTS = {
  orbit: "Drag to turn, right-drag to pan, scroll to zoom. Click to inspect.",
  fly: "Drag to look, W A S D to move, Q E down and up, Shift for speed.",
};

export class Rig {
  camera = new THREE.PerspectiveCamera(60);
  #orbit;
  #held = new Set();
  #eyeHeight = 1;

  constructor(canvas) {
    this.#orbit = new OrbitControls(this.camera, canvas);
    canvas.addEventListener("pointermove", (event) => event.buttons && !this.#orbit.enabled && this.#look(event));
    addEventListener("keydown", (event) => this.#held.add(event.code));
    addEventListener("keyup", (event) => this.#held.delete(event.code));
    addEventListener("blur", () => this.#held.clear());
  }

  set flying(flying) {
    this.#orbit.enabled = !flying;
  }

  set eyeHeight(height) {
    this.#eyeHeight = height;
    Object.assign(this.camera, { near: height / 16, far: height * 4000 }).updateProjectionMatrix();
  }

  aim(eye, target) {
    this.camera.position.copy(eye);
    this.#orbit.target.copy(target);
    this.#orbit.update();
  }

  /** A fighter faces its pivot's +Z. */
  standAt({ position, rotation }) {
    const eye = new THREE.Vector3(...position).add({ x: 0, y: this.#eyeHeight, z: 0 });
    const ahead = new THREE.Vector3(0, 0, 1).applyQuaternion(new THREE.Quaternion(...rotation)).setY(0);
    this.aim(eye, (ahead.lengthSq() ? ahead : ahead.setZ(1)).setLength(this.#eyeHeight * 3).add(eye));
  }

  update(elapsed) {
    if (this.#orbit.enabled) return;
    const step = new THREE.Vector3();
    for (const key of this.#held) step.add(new THREE.Vector3(...(KEYS[key] ?? [])));
    const speed = this.#eyeHeight * (this.#held.has("ShiftLeft") || this.#held.has("ShiftRight") ? 24 : 6);
    step.applyQuaternion(this.camera.quaternion).multiplyScalar(speed * elapsed);
    this.camera.position.add(step);
    this.#orbit.target.add(step);
  }

  #look({ movementX, movementY }) {
    const offset = this.#orbit.target.clone().sub(this.camera.position);
    const angles = new THREE.Spherical().setFromVector3(offset);
    angles.theta -= movementX * RADIANS_PER_PIXEL;
    angles.phi = THREE.MathUtils.clamp(angles.phi + movementY * RADIANS_PER_PIXEL, 0.01, Math.PI - 0.01);
    this.aim(this.camera.position, offset.setFromSpherical(angles).add(this.camera.position));
  }
}
