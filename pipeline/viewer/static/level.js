// A loaded level: its scene, and all that moves in it.

import * as THREE from "three";
import { Download, getJson } from "./download.js";
import { Materials } from "./materials.js";
import { Overlays, posed } from "./overlays.js";

const UP = new THREE.Vector3(0, 1, 0);

export class Level {
  scene = new THREE.Scene();
  /** The stage and its placements, without the sky or overlays. */
  objects = new THREE.Group();
  #materials = new Materials();
  #mixer = new THREE.AnimationMixer(this.objects);
  #byEntry = new Map();
  #models = new Map();
  #playing = new Map();
  #seconds = 0;

  static async load(url, onProgress) {
    const level = new Level();
    const manifest = (level.manifest = await getJson(url));
    const download = (level.download = new Download(url));
    await download.follow(manifest.load, onProgress);
    const [gltf, collision] = await Promise.all([download.gltf("level.gltf"), download.gltf("collision.gltf")]);
    await level.#materials.applyTo(gltf);
    for (const object of [...gltf.scene.children]) level.#add(object);
    for (const clip of gltf.animations) level.#start(clip);
    level.overlays = new Overlays(manifest, collision.scene);
    level.scene.add(level.objects, level.overlays.root);
    if (manifest.sky?.faces.length) {
      level.scene.add(level.#materials.sky(await Promise.all(manifest.sky.faces.map((uri) => download.image(uri)))));
    }
    return level;
  }

  /** level.gltf holds one mode. The props of the others are placed from level.json, as an engine would. */
  async setMode(mode) {
    const present = (this.isPresent = (item) => mode === null || item.modes.includes(mode));
    const props = this.manifest.placements.filter((item) => present(item) && !item.hidden && item.uri);
    await Promise.all(props.map((placement) => this.#place(placement)));
    for (const placement of this.manifest.placements) {
      const object = this.#byEntry.get(placement.entry);
      if (object) object.visible = this.isPresent(placement) && !placement.hidden;
    }
    this.overlays.setMode(this.isPresent);
  }

  placementOf(object) {
    return this.manifest.placements.find((placement) => placement.entry === object.userData.entry);
  }

  model(uri) {
    const load = async () => {
      const gltf = await this.download.gltf(uri);
      await this.#materials.applyTo(gltf);
      return gltf;
    };
    if (!this.#models.has(uri)) this.#models.set(uri, load());
    return this.#models.get(uri);
  }

  /** Plays one of a model's clips on a placed copy of it. */
  play(object, model, clip) {
    const parts = new Map(object.children.map((part) => [part.userData.part, part]));
    const tracks = clip.tracks.flatMap((track) => {
      const { nodeName, propertyName } = THREE.PropertyBinding.parseTrackName(track.name);
      const part = parts.get(THREE.PropertyBinding.findNode(model.scene, nodeName).userData.entry);
      return part ? Object.assign(track.clone(), { name: `${part.uuid}.${propertyName}` }) : [];
    });
    this.#playing.get(object)?.stop();
    this.#playing.set(object, this.#start(new THREE.AnimationClip(clip.name, clip.duration, tracks)));
  }

  update(elapsed, eye) {
    this.#materials.update((this.#seconds += elapsed));
    this.#mixer.update(elapsed);
    let order = 0;
    const middle = new THREE.Vector3();
    this.objects.traverseVisible((object) => {
      if (object.userData.follows_camera) object.position.copy(object.parent.worldToLocal(eye.clone()));
      if (object.userData.pickup) spinAndBob(object, this.#seconds);
      if (object.userData.billboard) face(object, eye);
      object.updateWorldMatrix(false, false);
      if (!object.isMesh) return;
      // Solid things in the file's order, then what blends, from far to near.
      object.geometry.boundingBox.getCenter(middle).applyMatrix4(object.matrixWorld);
      object.renderOrder = object.material.transparent ? -middle.distanceToSquared(eye) : order++;
    });
  }

  dispose() {
    this.scene.traverse((object) => {
      object.geometry?.dispose();
      object.material?.dispose();
    });
    this.#materials.dispose();
    this.download.dispose();
  }

  #start(clip) {
    const action = this.#mixer.clipAction(clip);
    if (!clip.name.endsWith("-loop")) action.setLoop(THREE.LoopOnce).clampWhenFinished = true;
    return action.play();
  }

  #add(object) {
    this.#byEntry.set(object.userData.entry, object);
    this.objects.add(object);
  }

  async #place(placement) {
    if (this.#byEntry.has(placement.entry)) return;
    const object = posed(new THREE.Group(), placement);
    object.userData = { ...placement, pickup: placement.motion };
    this.#add(object);
    for (const part of (await this.model(placement.uri)).scene.clone().children.slice()) {
      part.userData.part = part.userData.entry;
      object.add(part);
    }
    if (placement.blocks) this.overlays.addCollider(object);
  }
}

function spinAndBob(object, seconds) {
  const { spin, lift, bob, bob_rate: rate } = object.userData.pickup;
  const rest = (object.userData.rest ??= { height: object.position.y, turn: object.quaternion.clone() });
  object.position.y = rest.height + lift + bob * Math.sin(rate * seconds);
  object.quaternion.setFromAxisAngle(UP, spin * seconds).premultiply(rest.turn);
}

/** Turns a billboard's local +Y, which is the game's +Z, to the eye. */
function face(object, eye) {
  const forward = eye.clone().sub(object.getWorldPosition(new THREE.Vector3()));
  if (object.userData.billboard === "upright") forward.y = 0;
  const right = UP.clone().cross(forward.normalize()).normalize();
  if (!right.lengthSq()) return;
  const basis = new THREE.Matrix4().makeBasis(right, forward, right.clone().cross(forward));
  const parent = object.parent.getWorldQuaternion(new THREE.Quaternion());
  object.quaternion.setFromRotationMatrix(basis).premultiply(parent.invert());
}
