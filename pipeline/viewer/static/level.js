// A level, in any of its modes. level.gltf holds one. The others are placed from level.json, as an engine would.

import * as THREE from "three";
import { clipsOf, nodeOf, playFromStart, retargeted } from "./clips.js";
import { colliderOf } from "./colliders.js";
import { getJson } from "./download.js";
import { descendants, lineage, posed, withoutMeshes } from "./nodes.js";
import { Snow } from "./snow.js";
import { World } from "./world.js";

export class Level extends World {
  /** What blocks in this mode, as it stands at the start. */
  colliders = new THREE.Group();
  mode = null;
  #byEntry = new Map();
  #placements = new Map();
  #undrawn = new Map();
  /** The object and the collider of each placement, by its entry and its start. */
  #made = new Map();
  #snow = null;

  static async load(url, options) {
    const level = new Level(url, options);
    await level.#load(await getJson(url), options.onProgress);
    return level;
  }

  get size() {
    return this.manifest.eye_height;
  }

  get musicUrl() {
    return this.manifest.music_uri && this.download.absolute(this.manifest.music_uri);
  }

  /** Returns the items of one of level.json's lists that are in this mode. */
  present(items) {
    return items.filter(({ modes }) => this.mode === null || modes.includes(this.mode));
  }

  /** The placements of this mode, each as this mode starts it. */
  get placements() {
    return [...this.#placements.values()];
  }

  /** The children of `objects` that are in this mode, drawn or not. */
  get presentObjects() {
    return this.objects.children.filter(({ visible }) => visible);
  }

  async setMode(mode) {
    this.mode = mode;
    const placements = this.present(this.manifest.placements).map((placement) => startIn(mode, placement));
    const here = await Promise.all(placements.map((placement) => this.#place(placement)));
    for (const made of await Promise.all(this.#made.values())) {
      for (const part of [made.object, made.collider].filter(Boolean)) part.visible = here.includes(made);
    }
    this.#placements = new Map(placements.map((placement) => [placement.entry, placement]));
    for (const { object } of here) this.#byEntry.set(object.userData.entry, object);
  }

  /** Returns the child of `objects` that a mesh belongs to. */
  ownerOf(mesh) {
    return [...lineage(mesh)].find(({ parent }) => parent === this.objects);
  }

  objectOf(entry) {
    return this.#byEntry.get(entry);
  }

  /** Returns what level.json says of an object in this mode. It says nothing of a mesh that is drawn. */
  describe({ userData: { entry } }) {
    return this.#placements.get(entry) ?? this.#undrawn.get(entry) ?? {};
  }

  /** Returns a placed model's parts without their meshes, moving as the prop does. */
  async outlineOf(entry) {
    const placement = this.#placements.get(entry), object = this.#byEntry.get(entry), model = await this.gltf(placement.uri);
    if (!object.outline) {
      object.outline = posed(new THREE.Group(), placement).add(withoutMeshes(model.scene));
      playFromStart(this.clips, placement, model, object.outline);
    }
    return object.outline;
  }

  /** Returns the clips of a placed model, each with the function that plays it. */
  async clipsFor(object) {
    const placement = this.describe(object);
    if (!placement.uri) return [];
    const model = await this.gltf(placement.uri);
    const play = (clip) => {
      for (const copy of [object, object.outline].filter(Boolean)) {
        this.clips.play(retargeted(clip, model, copy), copy, { begin: this.seconds, owner: copy });
      }
    };
    return clipsOf(model).map((clip) => ({ clip, play: () => play(clip) }));
  }

  update(elapsed, camera) {
    super.update(elapsed, camera);
    this.#snow?.update(this.seconds, camera);
  }

  async #load(manifest, onProgress) {
    this.manifest = manifest;
    this.materials.shadowStrength = manifest.shadow_strength;
    await this.download.follow(manifest.load, onProgress);
    const [gltf, collision] = await Promise.all([this.gltf("level.gltf"), this.download.gltf("collision.gltf")]);
    this.materials.light(manifest.sun);
    for (const object of [...gltf.scene.children]) this.#add(object);
    const colliders = new Map(collision.scene.children.map((collider) => [collider.userData.entry, collider]));
    for (const collider of colliders.values()) this.colliders.add(collider);
    for (const { entry } of manifest.placements.filter(({ entry }) => this.#byEntry.has(entry))) {
      this.#made.set(`${entry}`, { object: this.#byEntry.get(entry), collider: colliders.get(entry) });
    }
    for (const mesh of manifest.undrawn) {
      this.#undrawn.set(mesh.entry, { ...mesh, hidden: true });
      if (!this.#byEntry.has(mesh.entry)) this.#addEmpty(mesh, { role: "static" });
    }
    for (const clip of clipsOf(gltf)) this.clips.play(clip, this.objects, { owner: this.ownerOf(nodeOf(this.objects, clip.tracks[0])) });
    this.startEffects(gltf, this.objects);
    if (manifest.sky?.faces.length) {
      this.scene.add(this.materials.sky(await Promise.all(manifest.sky.faces.map((uri) => this.download.image(uri)))));
    }
    if (manifest.snow && this.withParticles) this.scene.add((this.#snow = new Snow(manifest)).mesh);
  }

  #add(object) {
    if (object.userData.pickup) { // The model moves in a group of its own, since the pickup's effect stays in its place.
      object.mover = new THREE.Group();
      for (const part of object.children.filter(({ userData }) => "part" in userData)) object.mover.add(part);
      object.add(object.mover);
    }
    this.#byEntry.set(object.userData.entry, object);
    this.objects.add(object);
    return object;
  }

  #addEmpty(described, extras) {
    return this.#add(Object.assign(posed(new THREE.Group(), described), { userData: { ...described, ...extras } }));
  }

  #place(placement) {
    const key = placement.entry + (placement.differences ?? "");
    if (!this.#made.has(key)) this.#made.set(key, this.#make(placement));
    return this.#made.get(key);
  }

  async #make(placement) {
    const object = this.#addEmpty(placement, { pickup: placement.motion });
    const addCopy = async (uri, holder) => {
      const gltf = await this.gltf(uri), copy = gltf.scene.clone();
      holder.add(copy);
      this.startEffects(gltf, copy);
      return gltf;
    };
    if (placement.uri && !placement.hidden) {
      playFromStart(this.clips, placement, await addCopy(placement.uri, object.mover ?? object), object);
      for (const part of descendants(object.children[0], ({ userData }) => userData.effect && !userData.waiting)) {
        const uri = `../../effects/${encodeURIComponent(part.userData.effect.toLowerCase())}.gltf`;
        if (this.download.has(uri)) await addCopy(uri, part);
      }
    }
    if (placement.effect_uri) await addCopy(placement.effect_uri, object);
    const collider = placement.uri && placement.blocks && (await colliderOf(placement, await this.gltf(placement.uri)));
    if (collider) this.colliders.add(collider);
    return { object, collider };
  }
}

function startIn(mode, placement) {
  const own = placement.by_mode?.[mode];
  return own ? { ...placement, ...own, differences: JSON.stringify(own) } : placement;
}
