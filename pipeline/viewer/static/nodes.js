// Small questions about three.js objects.

import * as THREE from "three";

/** Returns the name that the settings need for this object alone, such as Box84#2. */
export const labelOf = ({ userData }) => userData.label ?? userData.name;

export function posed(object, { position, rotation, scale = [1, 1, 1] }) {
  object.position.fromArray(position);
  object.quaternion.fromArray(rotation);
  object.scale.fromArray(scale);
  return object;
}

/** Yields the object itself, and then each one above it. */
export function* lineage(object) {
  for (; object; object = object.parent) yield object;
}

export const isShown = (object) => [...lineage(object)].every(({ visible }) => visible);

export function descendants(root, test) {
  const found = [];
  root.traverse((object) => test(object) && found.push(object));
  return found;
}

export function withoutMeshes(node) {
  const copy = new THREE.Group().copy(node, false);
  for (const child of node.children) copy.add(withoutMeshes(child));
  return copy;
}

/** Returns the meshes that are drawn now, without particles. */
export const shapesOf = (root) => descendants(root, (mesh) => mesh.isMesh && !mesh.userData.isParticles && isShown(mesh));

/** With `byVertices`, the box follows a skin's present pose. */
export function boxOf(meshes, byVertices = false) {
  return meshes.reduce((box, mesh) => box.expandByObject(mesh, byVertices), new THREE.Box3());
}

/** Returns the node that holds the effect which an object is part of, and the seconds that one turn of it lasts. */
export function effectOf(object) {
  const holder = [...lineage(object.parent)].find(({ userData }) => "effect_duration" in userData || "duration" in userData);
  return holder && { holder, period: holder.userData.effect_duration ?? holder.userData.duration };
}

/** Returns the number of the turn that a looping effect is in, and the seconds since that began. */
export function turnAt(seconds, period) {
  return period > 0 ? { turn: Math.floor(seconds / period), time: seconds % period } : { turn: 0, time: seconds };
}

/** Returns the values at a time, from keys that are each a time and some values. They change evenly, and hold at the ends. */
export function valuesAt(keys, time) {
  const next = keys.findIndex(([at]) => at > time);
  if (next <= 0) return keys.at(next).slice(1);
  const [[start, ...from], [end, ...to]] = [keys[next - 1], keys[next]];
  return from.map((value, index) => THREE.MathUtils.mapLinear(time, start, end, value, to[index]));
}
