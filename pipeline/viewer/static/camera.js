// The camera, and the ways to move it.

import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { Keys } from "./keys.js";

const RADIANS_PER_PIXEL = 0.004;

export class Rig {
  camera = new THREE.PerspectiveCamera(60);
  /** This is called after each change of the view. */
  onMove = () => {};
  #orbit;
  #keys = new Keys();
  #walker = null;
  #size = 1;

  constructor(canvas) {
    this.#orbit = new OrbitControls(this.camera, canvas);
    this.#orbit.addEventListener("change", () => this.onMove());
    canvas.addEventListener("pointermove", (event) => event.buttons && !this.#orbit.enabled && this.#look(event));
  }

  /** If `orbits` is true, dragging turns the camera about its target. Otherwise the camera turns in its place. */
  setStyle(orbits, walker = null) {
    this.#orbit.enabled = orbits;
    this.#walker = walker;
    this.#keys.takesSpace = Boolean(walker);
  }

  /** A length typical of what is shown, such as the height of a player's eyes. */
  set size(size) {
    this.#size = size;
    this.#setDepths();
  }

  get view() {
    return { eye: this.camera.position.clone(), at: this.#orbit.target.clone() };
  }

  aim(eye, target) {
    this.camera.position.copy(eye);
    this.#orbit.target.copy(target);
    this.#orbit.update();
    this.#setDepths();
    this.onMove();
  }

  update(elapsed) {
    const { eye, at } = this.view;
    const direction = this.#keys.direction;
    const step = this.#walker
      ? this.#walker.move(elapsed, direction, at.clone().sub(eye), this.#keys).sub(eye)
      : direction.applyQuaternion(this.camera.quaternion).multiplyScalar(this.#size * (this.#keys.hurries ? 24 : 6) * elapsed);
    if (step.length() > this.#size * 1e-6) this.aim(eye.add(step), at.add(step));
  }

  /** The overview of a very large level is further away than the usual limit. */
  #setDepths() {
    const far = Math.max(this.#size * 4000, this.#orbit.getDistance() * 3);
    Object.assign(this.camera, { near: this.#size / 16, far }).updateProjectionMatrix();
  }

  #look({ movementX, movementY }) {
    const { eye, at } = this.view;
    const angles = new THREE.Spherical().setFromVector3(at.sub(eye));
    angles.theta -= movementX * RADIANS_PER_PIXEL;
    angles.phi = THREE.MathUtils.clamp(angles.phi + movementY * RADIANS_PER_PIXEL, 0.01, Math.PI - 0.01);
    this.aim(eye, at.setFromSpherical(angles).add(eye));
  }
}
