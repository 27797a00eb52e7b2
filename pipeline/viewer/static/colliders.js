// The colliders of the props that another mode places. collision.gltf has only those of the built mode.

import * as THREE from "three";
import { Clips, playFromStart } from "./clips.js";
import { descendants, posed, withoutMeshes } from "./nodes.js";

/** Returns every face of the model's blocking parts, drawn or not. */
export async function colliderOf(placement, model) {
  const collider = posed(new THREE.Group(), placement).add(withoutMeshes(model.scene));
  collider.userData.entry = placement.entry;
  for (const part of descendants(collider, ({ userData }) => userData.blocks)) {
    const { entry, collider_mesh: whole } = part.userData;
    const [node] = descendants(model.scene, ({ userData }) => userData.entry === entry);
    const isOwn = (mesh) => mesh.isMesh && (mesh === node || !("entry" in mesh.userData));
    const meshes = whole === undefined ? [node, ...node.children].filter(isOwn) : descendants(await model.parser.getDependency("mesh", whole), isOwn);
    for (const { geometry } of meshes) part.add(new THREE.Mesh(geometry));
  }
  const start = new Clips();
  playFromStart(start, placement, model, collider);
  start.update(0);
  return collider;
}
