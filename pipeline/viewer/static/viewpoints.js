// Where to put the camera. Each view is an `eye` and the point that it looks `at`.

import * as THREE from "three";
import { boxOf, shapesOf } from "./nodes.js";

const UP = new THREE.Vector3(0, 1, 0);
const MOST_SPAWNS_TRIED = 32;
const FAN = [-0.4, 0, 0.4];
/** A view that is longer than this many heights of the eyes is no better. */
const FAR_ENOUGH = 30;
/** The share of the way across the level that must be free. */
const OPEN = 0.5;
/** The room round the play area, in heights of the eyes. */
const OVERVIEW_MARGIN = 2;

const pointOf = ({ position }) => new THREE.Vector3(...position);
const raised = (point, height) => point.clone().addScaledVector(UP, height);
const middleOf = (points) => points.reduce((sum, point) => sum.add(point), new THREE.Vector3()).divideScalar(points.length);

/** A player that is a body, such as a ball, is seen from outside. */
const isSeenFromBehind = ({ manifest }) => manifest.players.length > 0;

/** A player faces the spawn's +Z. */
export function facingOf(spawn) {
  const ahead = new THREE.Vector3(0, 0, 1).applyQuaternion(new THREE.Quaternion(...spawn.rotation));
  return ahead.setY(0).lengthSq() > 1e-9 ? ahead.normalize() : ahead.set(0, 0, 1);
}

export function standingAt(level, spawn) {
  const eye = raised(pointOf(spawn), level.size);
  return { eye, at: eye.clone().addScaledVector(facingOf(spawn), level.size * 3) };
}

/** Returns a spawn as the game shows it: through a fighter's eyes, or from behind and above a ball. */
export function ofSpawn(level, spawn) {
  if (!isSeenFromBehind(level)) return standingAt(level, spawn);
  const at = pointOf(spawn);
  return { eye: raised(at, level.size * 3.5).addScaledVector(facingOf(spawn), -level.size * 5), at };
}

/** Returns the view from above the spawn that sees furthest towards the others, or nothing if all of them face walls. */
export function firstView(level) {
  const spawns = level.present(level.manifest.spawns);
  if (!spawns.length) return undefined;
  if (isSeenFromBehind(level)) return ofSpawn(level, spawns[0]);
  const sight = sightIn(level), middle = middleOf(spawns.map(pointOf)), height = level.size;
  const tried = spawns.filter((_, index) => index % Math.ceil(spawns.length / MOST_SPAWNS_TRIED) === 0);
  const views = tried.map((spawn) => {
    const head = raised(pointOf(spawn), height), eye = raised(head, sight(head, UP, height * 4) / 2);
    const inwards = middle.clone().sub(eye).setY(0);
    const ahead = (inwards.length() > height ? inwards.clone().normalize() : facingOf(spawn)).setY(-0.15).normalize();
    // A view past the far side may be open only because it leaves the level.
    const reach = THREE.MathUtils.clamp(inwards.length() * 2, height * 3, height * FAR_ENOUGH);
    const lengths = FAN.map((angle) => sight(eye, ahead.clone().applyAxisAngle(UP, angle), reach));
    const score = lengths.reduce((sum, length) => sum + Math.sqrt(length), 0);
    return { eye, at: eye.clone().addScaledVector(ahead, height * 6), score, isOpen: Math.min(...lengths) >= reach * OPEN };
  });
  return views.filter(({ isOpen }) => isOpen).sort((a, b) => b.score - a.score)[0];
}

/** Returns the whole play area from above, where ceilings are not drawn. `covered` is the share of the window's width under the panel. */
export function overview(level, camera, covered = 0) {
  const { min, max } = level.manifest.play_area ?? { min: [0, 0, 0], max: [0, 0, 0] };
  const box = new THREE.Box3().setFromArray([...min, ...max]).expandByScalar(level.size * OVERVIEW_MARGIN);
  const size = box.getSize(new THREE.Vector3()), middle = box.getCenter(new THREE.Vector3());
  // The longer side lies across the window.
  const back = new THREE.Vector3(...(size.x > size.z ? [0.2, 1, 0.9] : [0.9, 1, 0.2])).normalize();
  const right = UP.clone().cross(back).normalize(), up = back.clone().cross(right);
  const corners = [-0.5, 0.5].flatMap((x) => [-0.5, 0.5].flatMap((y) => [-0.5, 0.5].map((z) => new THREE.Vector3(x, y, z).multiply(size))));
  const slope = Math.tan(THREE.MathUtils.degToRad(camera.fov) / 2), wide = slope * camera.aspect;
  const across = fitAlong(right, back, corners, wide * (2 * covered - 1), wide), upwards = fitAlong(up, back, corners, -slope, slope);
  const distance = Math.max(across.distance, upwards.distance);
  const at = middle.addScaledVector(right, across.shiftAt(distance)).addScaledVector(up, upwards.shiftAt(distance));
  return { eye: at.clone().addScaledVector(back, distance), at };
}

/** Returns the least distance from which the points lie between two slopes, and the shift of the camera that centres them there. */
function fitAlong(axis, back, points, low, high) {
  const reach = (slope) => points.map((point) => point.dot(axis) + slope * point.dot(back));
  const [first, last] = [Math.min(...reach(low)), Math.max(...reach(high))];
  return { distance: (last - first) / (high - low), shiftAt: (distance) => (first + last - (low + high) * distance) / 2 };
}

/** Returns a view from the front and a little from the side. The box stays in the picture however the user turns it. */
export function ofBox(box, camera) {
  const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
  const slope = Math.tan(THREE.MathUtils.degToRad(camera.fov) / 2) * Math.min(camera.aspect, 1);
  return { eye: new THREE.Vector3(0.4, 0.35, 1).setLength((radius * 1.1) / Math.sin(Math.atan(slope))).add(center), at: center };
}

/** Returns the view that shows the box `to` as the given view shows the box `from`. */
export function moved({ eye, at }, from, to) {
  const [before, after] = [from, to].map((box) => box.getBoundingSphere(new THREE.Sphere()));
  const carry = (point) => point.clone().sub(before.center).multiplyScalar(after.radius / before.radius).add(after.center);
  return { eye: carry(eye), at: carry(at) };
}

/** Returns a view that an object fills, from the side where least stands in the way. */
export function ofObject(level, object, from) {
  const { center, radius } = extentOf(level, object).getBoundingSphere(new THREE.Sphere());
  const distance = Math.max(radius * 2.4, level.size * 2), sight = sightIn(level, object);
  const turns = [0, 1, -1, 2, -2, 3, -3, 4].map((eighths) => Math.atan2(from.x - center.x, from.z - center.z) + (eighths * Math.PI) / 4);
  const sides = turns.map((turn) => new THREE.Vector3(Math.sin(turn), 0.5, Math.cos(turn)).normalize());
  const [back, room] = sides.map((side) => [side, sight(center, side, distance)]).reduce((best, side) => (side[1] > best[1] ? side : best));
  return { eye: back.multiplyScalar(room > radius * 1.5 ? room * 0.9 : distance).add(center), at: center };
}

/** An object that is not drawn has the bounds from level.json, or else a small box. */
export function extentOf(level, object) {
  const box = boxOf(shapesOf(object)), { bounds } = object.userData;
  if (!box.isEmpty()) return box;
  return bounds ? box.setFromArray([...bounds.min, ...bounds.max]) : box.setFromCenterAndSize(object.position, new THREE.Vector3().setScalar(level.size / 2));
}

/** Returns the function that says how far one sees along a direction, up to a reach. */
function sightIn(level, except = null) {
  level.objects.updateMatrixWorld();
  const walls = shapesOf(level.objects).filter((mesh) => !mesh.material.transparent && level.ownerOf(mesh) !== except);
  return (from, direction, reach) => new THREE.Raycaster(from, direction, 0, reach).intersectObjects(walls, false)[0]?.distance ?? reach;
}
