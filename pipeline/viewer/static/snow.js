// Snow falls in a cube round the camera. A flake that leaves it comes in again on the other side.

import * as THREE from "three";
import { Quads } from "./quads.js";

const { euclideanModulo, lerp, seededRandom } = THREE.MathUtils;

export class Snow {
  #flakes;
  #side;

  constructor({ weather: { wind, speed, size }, snow: { flakes, side } }) {
    this.#side = side;
    this.#flakes = Array.from({ length: flakes }, () => ({
      start: new THREE.Vector3(seededRandom(), seededRandom(), seededRandom()).multiplyScalar(this.#side),
      velocity: new THREE.Vector3(...wind).sub({ x: 0, y: lerp(...speed, seededRandom()), z: 0 }),
      size: lerp(...size, seededRandom()),
    }));
    const look = { map: flakePicture(), vertexColors: true, transparent: true, depthWrite: false };
    this.mesh = Object.assign(new THREE.Mesh(new Quads(this.#flakes.length), new THREE.MeshBasicMaterial(look)), { frustumCulled: false });
  }

  update(seconds, camera) {
    const side = this.#side;
    this.mesh.geometry.draw(this.#flakes.map(({ start, velocity, size }) => {
      const away = start.clone().addScaledVector(velocity, seconds).sub(camera.position).toArray();
      const position = new THREE.Vector3(...away.map((value) => euclideanModulo(value, side) - side / 2)).add(camera.position);
      return { position, size, turn: camera.quaternion, opacity: 1 };
    }));
  }
}

function flakePicture() {
  const side = 16, texels = new Uint8ClampedArray(side * side * 4).fill(255);
  for (let texel = 0; texel < side * side; texel++) {
    const out = Math.hypot((texel % side) + 0.5 - side / 2, Math.floor(texel / side) + 0.5 - side / 2);
    texels[texel * 4 + 3] = 320 * (1 - out / (side / 2));
  }
  return Object.assign(new THREE.DataTexture(texels, side, side), { magFilter: THREE.LinearFilter, needsUpdate: true });
}
