// One fighter, model or effect on its own.

import * as THREE from "three";
import { clipsOf } from "./clips.js";
import { boxOf, shapesOf } from "./nodes.js";
import { World } from "./world.js";

const BACKDROP = 0x30353f;
const MOMENTS_MEASURED = 8;

export class Single extends World {
  /** All that it covers. An effect is measured through a whole turn. */
  box = new THREE.Box3();
  #clips = new Map();

  static async load(url, options) {
    const single = new Single(url, options);
    single.#show(await single.gltf(url));
    return single;
  }

  get size() {
    return this.box.getSize(new THREE.Vector3()).length() / 3;
  }

  get isEmpty() {
    return !this.objects.getObjectByProperty("isMesh", true);
  }

  get clipNames() {
    return [...this.#clips.keys()];
  }

  /** Every clip repeats here, so that a short one can be studied. */
  play(name) {
    this.clips.play(this.#clips.get(name), this.objects, { begin: this.seconds, loops: true, owner: this });
  }

  #show(gltf) {
    this.objects.add(gltf.scene);
    this.materials.light(gltf.scene.userData.sun);
    this.#clips = new Map(clipsOf(gltf).map((clip) => [clip.name.replace(/-loop$/, ""), clip]));
    this.startEffects(gltf, gltf.scene);
    this.#measure(gltf.scene.userData.duration ?? 0);
    const floor = new THREE.GridHelper(this.size * 4, 12, 0x59616f, 0x434a57);
    floor.position.copy(this.box.getCenter(new THREE.Vector3())).setY(Math.min(this.box.min.y, 0));
    this.scene.add(floor).background = new THREE.Color(BACKDROP);
  }

  #measure(duration) {
    const camera = new THREE.Camera();
    for (let moment = 0; moment < MOMENTS_MEASURED; moment++) {
      this.update(duration / (MOMENTS_MEASURED + 1), camera);
      this.objects.updateMatrixWorld();
      this.box.union(boxOf(shapesOf(this.objects)));
      for (const emitter of this.emitters) this.box.union(emitter.box);
    }
    this.seconds = 0;
    if (!this.size) this.box.setFromArray([-1, 0, -1, 1, 1, 1]);
  }
}
