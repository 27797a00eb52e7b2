// What is shown, and all that moves in it. A level and a single model are two kinds of this.

import * as THREE from "three";
import { Clips } from "./clips.js";
import { Download } from "./download.js";
import { Materials } from "./materials.js";
import { descendants } from "./nodes.js";
import { Emitter } from "./particles.js";

const UP = new THREE.Vector3(0, 1, 0);

export class World {
  scene = new THREE.Scene();
  /** What the game has, without the sky or overlays. */
  objects = new THREE.Group();
  materials = new Materials();
  clips = new Clips();
  seconds = 0;
  /** The nodes that play a sound. */
  speakers = [];
  emitters = [];
  /** The clips that the panel offers. */
  clipsToChoose = [];
  #loaded = new Map();

  /** `url` is the address from which relative ones count. */
  constructor(url, { withParticles }) {
    this.download = new Download(url);
    this.withParticles = withParticles;
    this.scene.add(this.objects);
  }

  /** Returns a glTF with its true materials. Each file is loaded once. */
  gltf(uri) {
    const load = async () => {
      const gltf = await this.download.gltf(uri);
      for (const { userData: { sound } } of descendants(gltf.scene, ({ userData }) => userData.sound?.uri)) {
        sound.url = new URL(sound.uri, this.download.absolute(uri)).href;
      }
      for (const node of descendants(gltf.scene, ({ userData }) => userData.emitter)) {
        node.add(Emitter.meshWith(await gltf.parser.getDependency("material", node.userData.emitter.material)));
      }
      await this.materials.applyTo(gltf);
      return gltf;
    };
    if (!this.#loaded.has(uri)) this.#loaded.set(uri, load());
    return this.#loaded.get(uri);
  }

  /** Starts the effects in `root`, which holds a glTF's nodes or a copy of them. */
  startEffects(gltf, root) {
    for (const clip of gltf.animations) if ("duration" in clip.userData) this.clips.play(clip, root, { loops: true });
    this.speakers.push(...descendants(root, ({ userData }) => userData.sound?.url));
    if (this.withParticles) this.emitters.push(...descendants(root, ({ userData }) => userData.isParticles).map((mesh) => new Emitter(mesh)));
  }

  update(elapsed, camera) {
    const seconds = (this.seconds += elapsed), eye = camera.position;
    this.materials.update(seconds);
    this.clips.update(seconds);
    let order = 0;
    const middle = new THREE.Vector3();
    this.objects.traverseVisible((object) => {
      if (object.userData.follows_camera) object.position.copy(object.parent.worldToLocal(eye.clone()));
      if (object.mover) spinAndBob(object, seconds);
      if (object.userData.billboard) face(object, camera);
      object.updateWorldMatrix(false, false);
      if (!object.isMesh) return;
      // Solid things in the file's order, then what blends, from far to near.
      object.geometry.boundingBox.getCenter(middle).applyMatrix4(object.matrixWorld);
      object.renderOrder = object.material.transparent ? -middle.distanceToSquared(eye) : order++;
    });
    for (const emitter of this.emitters) emitter.update(seconds, camera);
  }

  dispose() {
    freeMeshes(this.scene);
    this.materials.dispose();
    this.download.dispose();
  }
}

export function freeMeshes(root) {
  root.traverse((object) => {
    object.geometry?.dispose();
    object.material?.dispose();
  });
}

function spinAndBob(object, seconds) {
  const { mover, userData: { pickup: { spin, lift, bob, bob_rate: rate } } } = object;
  object.worldToLocal(object.getWorldPosition(mover.position).addScaledVector(UP, lift + bob * Math.sin(rate * seconds)));
  mover.rotation.y = spin * seconds;
}

/** Turns a billboard's local +Y, which is the game's +Z, to the eye, or at right angles to the screen. */
function face(object, camera) {
  const { billboard, faces_screen: isParallel } = object.userData;
  const forward = isParallel ? camera.getWorldDirection(new THREE.Vector3()).negate() : camera.position.clone().sub(object.getWorldPosition(new THREE.Vector3()));
  if (billboard === "upright") forward.y = 0;
  const up = isParallel ? UP.clone().applyQuaternion(camera.quaternion) : UP.clone();
  const right = up.cross(forward.normalize()).normalize();
  if (!right.lengthSq() || !object.parent.matrixWorld.determinant()) return;
  const basis = new THREE.Matrix4().makeBasis(right, forward, right.clone().cross(forward));
  const parent = object.parent.getWorldQuaternion(new THREE.Quaternion());
  object.quaternion.setFromRotationMatrix(basis).premultiply(parent.invert());
}
