// Plays clips by the clock, so that what is added later is in step with what was there from the start.

import * as THREE from "three";

/** Returns the clips that a user can choose, without the animations of textures and effects. */
export const clipsOf = (gltf) => gltf.animations.filter(({ userData }) => "first_frame" in userData);

export const nameOf = (clip) => clip.name.replace(/-loop$/, "");

export const nodeOf = (root, track) => THREE.PropertyBinding.findNode(root, THREE.PropertyBinding.parseTrackName(track.name).nodeName);

/** A clip with a loop range plays from its start, and then repeats that range. A range of one frame is only a pause. */
function timeIn({ duration, userData: { loop } = {} }, elapsed, loops) {
  const { start, end } = loop?.last_frame > loop?.first_frame ? loop : { start: 0, end: duration };
  return Math.min(loops && elapsed >= end && end > start ? start + ((elapsed - start) % (end - start)) : elapsed, duration);
}

export class Clips {
  #mixer = new THREE.AnimationMixer(new THREE.Object3D());
  #playing = new Map();

  /** `begin` is the clock's time at the clip's start. The clip that `owner` had before ends. */
  play(clip, root, { begin = 0, loops = clip.name.endsWith("-loop"), owner = Symbol() } = {}) {
    this.#playing.get(owner)?.action.stop();
    const action = Object.assign(this.#mixer.clipAction(clip, root).play(), { paused: true });
    this.#playing.set(owner, { action, begin, loops });
  }

  update(seconds) {
    for (const { action, begin, loops } of this.#playing.values()) {
      action.time = timeIn(action.getClip(), seconds - begin, loops);
    }
    this.#mixer.update(0);
  }
}

/** Returns a model's clip for a placed copy of that model. The copy may lack the parts that are not drawn. */
export function retargeted(clip, model, copy) {
  const parts = new Map();
  const gather = (node) => {
    for (const child of node.children.filter(({ userData }) => !("effect_part" in userData || "duration" in userData))) {
      parts.set(child.userData.part ?? child.userData.entry, child);
      gather(child);
    }
  };
  gather(copy);
  const tracks = clip.tracks.flatMap((track) => {
    const part = parts.get(nodeOf(model.scene, track).userData.entry);
    return part ? Object.assign(track.clone(), { name: `${part.uuid}.${track.name.split(".").at(-1)}` }) : [];
  });
  return new THREE.AnimationClip(clip.name, clip.duration, tracks);
}

/** Starts the clip that level.json gives a placement, from its frame. */
export function playFromStart(clips, placement, model, copy) {
  const clip = !placement.pickup && clipsOf(model)[placement.clip];
  if (!clip) return;
  const { first_frame: first, last_frame: last, fps } = clip.userData;
  const begin = (first - THREE.MathUtils.clamp(placement.frame ?? first, first, last)) / fps;
  clips.play(retargeted(clip, model, copy), copy, { begin, loops: placement.loops, owner: copy });
}
