// A player's body on the collision mesh. Lengths here are in heights of the eyes.

import * as THREE from "three";
import { Capsule } from "three/addons/math/Capsule.js";
import { Octree } from "three/addons/math/Octree.js";
import { Dangers } from "./dangers.js";

const RADIUS = 0.25;
/** The capsule begins this far above the feet, so lower steps are walked over. */
const STEP = 0.4;
const SPEED = 4;
const GRAVITY = 16;
/** A jump is as high as a fighter's in Meteor. */
const JUMP = 2.1;
/** At this speed, one tick never carries the capsule through a face. */
const FASTEST_FALL = 20;
const SECONDS_A_TICK = 1 / 120;
/** The least upward part of a floor's normal. */
const FLAT_ENOUGH = 0.5;
const UP = new THREE.Vector3(0, 1, 0);
const DOWN = new THREE.Vector3(0, -1, 0);

export class Walker {
  #world = Object.assign(new Octree(), { maxLevel: 5, trianglesPerLeaf: 32 });
  #height;
  #dangers;
  #onSentBack;
  #home = new THREE.Vector3();
  #feet = new THREE.Vector3();
  #rise = 0;
  #onFloor = false;
  /** The height of the floor on which the body last stood. */
  #lastFloor = 0;

  /** `onSentBack` gets the sentence that says why the body is back at the start. */
  constructor(level, onSentBack) {
    const { colliders, size } = level;
    [this.#height, this.#dangers, this.#onSentBack] = [size, new Dangers(level), onSentBack];
    colliders.updateMatrixWorld();
    colliders.traverseVisible((mesh) => mesh.isMesh && this.#addFaces(mesh));
    if (this.#world.triangles.length) this.#world.build();
  }

  /** `home` is the place of the feet to which a fall, a kill volume or `goHome` leads back. */
  putAt(eye, home) {
    this.#home.copy(home).divideScalar(this.#height).addScaledVector(UP, STEP);
    this.#place(eye.clone().divideScalar(this.#height).sub(UP));
  }

  goHome() {
    this.#place(this.#home);
  }

  /** Returns where the eyes then are. `direction` is in the camera's axes, and `ahead` is where that looks. */
  move(elapsed, direction, ahead, { hurries, jumps }) {
    const velocity = direction.clone().setY(0).applyAxisAngle(UP, Math.atan2(-ahead.x, -ahead.z));
    velocity.setLength(SPEED * (hurries ? 2 : 1));
    const ticks = Math.ceil(elapsed / SECONDS_A_TICK);
    for (let tick = 0; tick < ticks; tick++) {
      this.#tick(elapsed / ticks, velocity, jumps);
      this.#meetDangers();
    }
    return this.#feet.clone().add(UP).multiplyScalar(this.#height);
  }

  #place(feet) {
    this.#feet.copy(feet);
    [this.#rise, this.#onFloor, this.#lastFloor] = [0, false, feet.y];
  }

  #meetDangers() {
    const [feet, home] = [this.#feet, this.#home].map((point) => point.clone().multiplyScalar(this.#height));
    const isBelowEverything = this.#feet.y < Math.min(this.#world.bounds.min.y, this.#home.y) - FASTEST_FALL;
    const reason = this.#dangers.reasonAt(feet, home, this.#lastFloor - this.#feet.y > JUMP, isBelowEverything);
    if (!reason) return;
    this.goHome();
    this.#onSentBack(reason);
  }

  #tick(seconds, velocity, jumps) {
    if (jumps && this.#onFloor) this.#rise = Math.sqrt(2 * GRAVITY * JUMP);
    this.#rise = Math.max(this.#rise - GRAVITY * seconds, -FASTEST_FALL);
    const feet = this.#feet.addScaledVector(velocity, seconds).addScaledVector(UP, this.#rise * seconds);
    const above = (height) => feet.clone().addScaledVector(UP, height);

    const pushes = this.#pushOut(() => new Capsule(above(STEP + RADIUS), above(1.1 - RADIUS), RADIUS));
    if (pushes.some(({ y }) => y < -FLAT_ENOUGH)) this.#rise = Math.min(this.#rise, 0);

    // A standing body follows the floor down a step too. Over a crack, the capsule itself rests on the edges.
    const floor = this.#rise <= 0 && this.#world.rayIntersect(new THREE.Ray(above(STEP + RADIUS), DOWN));
    const isNear = floor && floor.distance <= STEP + RADIUS + (this.#onFloor ? STEP : 0);
    const stands = isNear && floor.triangle.getNormal(new THREE.Vector3()).y >= FLAT_ENOUGH;
    if (stands) feet.y = floor.position.y;
    this.#onFloor = stands || (this.#rise <= 0 && pushes.some(({ y }) => y >= FLAT_ENOUGH));
    if (this.#onFloor) [this.#rise, this.#lastFloor] = [0, feet.y];
  }

  /** Returns the directions of the pushes. The deepest goes first, or the seams of a flat wall would push sideways. */
  #pushOut(body) {
    const near = [], touch = (triangle) => this.#world.triangleCapsuleIntersect(body(), triangle);
    this.#world.getCapsuleTriangles(body(), near);
    const middle = body().getCenter(new THREE.Vector3());
    const faces = (triangle) => triangle.getPlane(new THREE.Plane()).distanceToPoint(middle) >= 0;
    const touched = near.filter(faces).filter(touch).sort((a, b) => touch(b).depth - touch(a).depth);
    return touched.flatMap((triangle) => {
      const push = touch(triangle);
      if (push) this.#feet.addScaledVector(push.normal, push.depth);
      return push ? push.normal : [];
    });
  }

  /** A face blocks from both sides, and the octree knows only fronts. */
  #addFaces({ geometry: { index, attributes }, matrixWorld }) {
    const corner = (number) =>
      new THREE.Vector3().fromBufferAttribute(attributes.position, index.getX(number)).applyMatrix4(matrixWorld).divideScalar(this.#height);
    for (let first = 0; first < index.count; first += 3) {
      const [a, b, c] = [0, 1, 2].map((number) => corner(first + number));
      const sides = [new THREE.Triangle(a, b, c), new THREE.Triangle(c, b, a)];
      for (const side of sides) if (side.getArea() > 0) this.#world.addTriangle(side);
    }
  }
}
