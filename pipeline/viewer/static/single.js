// One fighter, model or effect on its own.

import * as THREE from "three";
import { clipsOf, nameOf } from "./clips.js";
import { boxOf, shapesOf } from "./nodes.js";
import { World } from "./world.js";

const BACKDROP = 0x30353f;
const MOMENTS_MEASURED = 16;

export class Single extends World {
  /** The space that is used during the chosen clip, or during a whole turn of an effect. */
  box = new THREE.Box3().setFromArray([-1, 0, -1, 1, 1, 1]);
  /** A typical length. It is measured at rest, and stays the same in every clip. */
  size = 1;
  clipName = null;

  static async load(url, options) {
    const single = new Single(url, options);
    single.#show(await single.gltf(url));
    return single;
  }

  /** Returns the world that stands in for a subject without a file. */
  static empty() {
    return new Single(location.href, {});
  }

  get isEmpty() {
    return !this.objects.getObjectByProperty("isMesh", true);
  }

  /** Every clip repeats here, so that a short one can be studied. */
  play(name) {
    const clip = this.clipsToChoose.find((offered) => nameOf(offered) === name);
    this.clipName = name;
    this.clips.play(clip, this.objects, { loops: true, owner: this });
    this.#measure(clip.duration);
  }

  #show(gltf) {
    this.objects.add(gltf.scene);
    this.materials.light(gltf.scene.userData.sun);
    this.clipsToChoose = clipsOf(gltf);
    this.startEffects(gltf, gltf.scene);
    this.#measure(gltf.scene.userData.duration ?? 0);
    this.size = this.box.getSize(new THREE.Vector3()).length() / 3;
    const floor = new THREE.GridHelper(this.size * 4, 12, 0x59616f, 0x434a57);
    floor.position.copy(this.box.getCenter(new THREE.Vector3())).setY(Math.min(this.box.min.y, 0));
    this.scene.add(floor).background = new THREE.Color(BACKDROP);
  }

  /** Runs the clock through that time to find `box`, and then sets the clock back to 0. */
  #measure(duration) {
    const box = new THREE.Box3(), camera = new THREE.Camera();
    for (let moment = 0; moment <= MOMENTS_MEASURED; moment++) {
      this.seconds = duration * Math.min(moment / MOMENTS_MEASURED, 0.999); // At its very end, a loop is at its start again.
      this.update(0, camera);
      this.objects.updateMatrixWorld();
      box.union(boxOf(shapesOf(this.objects), true));
      for (const emitter of this.emitters) box.union(emitter.box);
    }
    this.seconds = 0;
    if (box.getSize(new THREE.Vector3()).length()) this.box = box;
  }
}
