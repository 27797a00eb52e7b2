// A mesh of many small squares in the world's space, for particles and snow.

import * as THREE from "three";

const SQUARE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
const TRIANGLE = [[-0.5, -0.5], [0.5, -0.5], [0, 0.5], [0, 0.5]];
const corner = new THREE.Vector3();

export class Quads extends THREE.BufferGeometry {
  #corners;

  constructor(count = 0, asTriangles = false) {
    super();
    this.#corners = asTriangles ? TRIANGLE : SQUARE;
    const each = (values) => Array.from({ length: count }, (_, number) => values(number)).flat(2);
    this.setAttribute("position", new THREE.BufferAttribute(new Float32Array(count * 12), 3));
    this.setAttribute("color", new THREE.BufferAttribute(new Float32Array(count * 16).fill(1), 4));
    this.setAttribute("uv", new THREE.Float32BufferAttribute(each(() => this.#corners.map(([x, y]) => [0.5 + x, 0.5 - y])), 2));
    this.setIndex(each((number) => [0, 1, 2, 0, 2, 3].map((index) => number * 4 + index)));
    this.boundingBox = new THREE.Box3();
  }

  /** `squares` have a position, a size, a turn and an opacity. */
  draw(squares) {
    const { position: positions, color: colours } = this.attributes;
    this.boundingBox.makeEmpty();
    squares.forEach(({ position, size, turn, opacity }, number) => {
      this.#corners.forEach(([x, y], index) => {
        corner.set(x * size, y * size, 0).applyQuaternion(turn).add(position);
        positions.setXYZ(number * 4 + index, corner.x, corner.y, corner.z);
        colours.setW(number * 4 + index, opacity);
        this.boundingBox.expandByPoint(corner);
      });
    });
    positions.needsUpdate = colours.needsUpdate = true;
    this.setDrawRange(0, squares.length * 6);
  }
}
