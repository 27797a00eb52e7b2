// Where to put the camera. Each view is an `eye` and the point that it looks `at`.

import * as THREE from "three";
import { boxOf, shapesOf } from "./nodes.js";

const UP = new THREE.Vector3(0, 1, 0);
const MOST_SPAWNS_TRIED = 32;
const FAN = [-0.4, 0, 0.4];
/** In heights of the eyes. A longer view is no better. */
const FAR_ENOUGH = 30;
/** The share of the way across the level that must be free. */
const OPEN = 0.5;

const pointOf = ({ position }) => new THREE.Vector3(...position);
const raised = (point, height) => point.clone().addScaledVector(UP, height);
const middleOf = (points) => points.reduce((sum, point) => sum.add(point), new THREE.Vector3()).divideScalar(points.length);

/** A fighter faces its spawn's +Z. A reset point has no front, so there it is towards the next things of its sector. */
export function facingOf({ manifest, size }, spawn) {
  const ahead = new THREE.Vector3(0, 0, 1).applyQuaternion(new THREE.Quaternion(...spawn.rotation));
  const sector = manifest.reset_points?.find(({ entry }) => entry === spawn.entry)?.sector;
  const offsets = manifest.placements.filter((other) => sector && other.sector === sector).map((other) => pointOf(other).sub(pointOf(spawn)));
  const next = offsets.filter((offset) => offset.length() > size * 2).sort((a, b) => a.length() - b.length()).slice(0, 3);
  if (next.length) ahead.copy(middleOf(next));
  return ahead.setY(0).lengthSq() > 1e-9 ? ahead.normalize() : ahead.set(0, 0, 1);
}

export function standingAt(level, spawn) {
  const eye = raised(pointOf(spawn), level.size);
  return { eye, at: eye.clone().addScaledVector(facingOf(level, spawn), level.size * 3) };
}

/** As the game shows a spawn: through a fighter's eyes, or from behind and above a ball. */
export function ofSpawn(level, spawn) {
  if (!level.manifest.reset_points) return standingAt(level, spawn);
  const at = pointOf(spawn);
  return { eye: raised(at, level.size * 3.5).addScaledVector(facingOf(level, spawn), -level.size * 5), at };
}

/** From above the spawn that has the most open view towards the others. Where all face walls, it is the overview. */
export function firstView(level) {
  const spawns = level.present(level.manifest.spawns);
  if (!spawns.length) return overview(level);
  if (level.manifest.reset_points) return ofSpawn(level, spawns[0]);
  const sight = sightIn(level), middle = middleOf(spawns.map(pointOf)), height = level.size;
  const tried = spawns.filter((_, index) => index % Math.ceil(spawns.length / MOST_SPAWNS_TRIED) === 0);
  const views = tried.map((spawn) => {
    const head = raised(pointOf(spawn), height), eye = raised(head, sight(head, UP, height * 4) / 2);
    const inwards = middle.clone().sub(eye).setY(0);
    const ahead = (inwards.length() > height ? inwards.clone().normalize() : facingOf(level, spawn)).setY(-0.15).normalize();
    // A view past the far side may be open only because it leaves the level.
    const reach = THREE.MathUtils.clamp(inwards.length() * 2, height * 3, height * FAR_ENOUGH);
    const lengths = FAN.map((angle) => sight(eye, ahead.clone().applyAxisAngle(UP, angle), reach));
    const score = lengths.reduce((sum, length) => sum + Math.sqrt(length), 0);
    return { eye, at: eye.clone().addScaledVector(ahead, height * 6), score, isOpen: Math.min(...lengths) >= reach * OPEN };
  });
  return views.filter(({ isOpen }) => isOpen).sort((a, b) => b.score - a.score)[0] ?? overview(level);
}

/** From above, where ceilings are not drawn. render/viewpoints.py has the same view for the report. */
export function overview(level) {
  const { placements, bounds } = level.manifest;
  let points = level.present(placements).filter(({ role }) => ["spawn", "prop", "loot"].includes(role)).map(({ position }) => position);
  if (points.length < 2) points = bounds ? [bounds.min, bounds.max] : [[0, 0, 0]];
  const sorted = [0, 1, 2].map((axis) => points.map((point) => point[axis]).sort((a, b) => a - b));
  const stray = Math.floor(points.length / 25);
  const [low, high] = [stray, -1 - stray].map((index) => new THREE.Vector3(...sorted.map((values) => values.at(index))));
  const size = high.clone().sub(low), at = low.lerp(high, 0.5);
  const back = new THREE.Vector3(...(size.x > size.z ? [0.35, 0.6, 0.72] : [0.72, 0.6, 0.35]));
  return { eye: back.multiplyScalar(Math.max(0.7 * size.length(), 12 * level.size)).add(at), at };
}

/** From the front, and a little from the side. */
export function ofBox(box) {
  const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
  return { eye: new THREE.Vector3(0.4, 0.35, 1).setLength(radius * 2.2).add(center), at: center };
}

/** Near enough to fill the view, from the side where least stands in the way. */
export function ofObject(level, object, from) {
  const { center, radius } = extentOf(level, object).getBoundingSphere(new THREE.Sphere());
  const distance = Math.max(radius * 2.4, level.size * 2), sight = sightIn(level, object);
  const turns = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => Math.atan2(from.x - center.x, from.z - center.z) + (eighths * Math.PI) / 4);
  const sides = turns.map((turn) => new THREE.Vector3(Math.sin(turn), 0.5, Math.cos(turn)).normalize());
  const [back, room] = sides.map((side) => [side, sight(center, side, distance)]).reduce((best, side) => (side[1] > best[1] ? side : best));
  return { eye: back.multiplyScalar(room > radius * 1.5 ? room * 0.9 : distance).add(center), at: center };
}

/** What is not drawn has its volume's box, or else a small one. */
export function extentOf(level, object) {
  const box = boxOf(shapesOf(object)), { bounds } = object.userData;
  if (!box.isEmpty()) return box;
  return bounds ? box.setFromArray([...bounds.min, ...bounds.max]) : box.setFromCenterAndSize(object.position, new THREE.Vector3().setScalar(level.size / 2));
}

/** Gives the function that says how far one sees along a direction, up to a reach. */
function sightIn(level, except = null) {
  level.objects.updateMatrixWorld();
  const walls = shapesOf(level.objects).filter((mesh) => !mesh.material.transparent && level.ownerOf(mesh) !== except);
  return (from, direction, reach) => new THREE.Raycaster(from, direction, 0, reach).intersectObjects(walls, false)[0]?.distance ?? reach;
}
