// What lies under the pointer, and the highlight on what is chosen.

import * as THREE from "three";
import { descendants, shapesOf } from "./nodes.js";
import { extentOf } from "./viewpoints.js";

const DRAG_PIXELS = 4;
/** What hides less than this share of what is behind it is clicked through. */
const SOLID = 0.9;
const ACCENT = 0xffc14d;
const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** Calls `handle` with a pointer in the camera's coordinates, unless the click was a drag. */
export function onClick(view, handle) {
  let down;
  view.addEventListener("pointerdown", (event) => (down = event));
  view.addEventListener("click", (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS) return;
    handle(new THREE.Vector2((event.offsetX / view.clientWidth) * 2 - 1, 1 - (event.offsetY / view.clientHeight) * 2));
  });
}

/** Returns one hit for each object: the first solid one, and then the haze, glows and shadows in front of it. */
export function hitsAt(level, camera, pointer) {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(pointer, camera);
  ray.near = camera.near;
  const hits = new Map();
  for (const hit of ray.intersectObjects(shapesOf(level.objects), false)) {
    const { cutoff = 0, blend } = hit.object.material.userData, alpha = alphaAt(hit);
    if (alpha < cutoff) continue;
    const owner = level.ownerOf(hit.object);
    const isSolid = blend === "opaque" || blend === "mask" || (blend === "alpha" && alpha >= SOLID);
    if (isSolid) return [{ ...hit, owner }, ...[...hits.values()].filter((other) => other.owner !== owner)];
    if (!hits.has(owner)) hits.set(owner, { ...hit, owner });
  }
  return [...hits.values()];
}

function alphaAt({ object: { geometry, material }, face, barycoord, uv }) {
  const { map: { value: texture }, colour, scroll, time } = material.uniforms;
  const corners = [face.a, face.b, face.c].map((index) => geometry.attributes.color.getW(index));
  const alpha = barycoord.dot(new THREE.Vector3(...corners)) * colour.value[3];
  if (texture.isDataTexture) return alpha;
  const { x, y } = texture.transformUv(new THREE.Vector2(...scroll.value).multiplyScalar(time.value).add(uv));
  const texel = (share, size) => Math.min(Math.floor(share * size), size - 1);
  canvas.clearRect(0, 0, 1, 1);
  canvas.drawImage(texture.image, -texel(x, texture.image.width), -texel(y, texture.image.height));
  return (alpha * canvas.getImageData(0, 0, 1, 1).data[3]) / 255;
}

/** Returns an object's drawn meshes, or else those with which it blocks. */
function facesOf(level, object) {
  const drawn = shapesOf(object), collider = level.colliders.children.find(({ visible, userData }) => visible && userData.entry === object.userData.entry);
  if (drawn.length || !collider) return drawn;
  collider.updateMatrixWorld();
  return descendants(collider, ({ isMesh }) => isMesh);
}

/** Tints an object's faces and draws a box round it. Both follow it as it moves. */
export class Highlight {
  root = new THREE.Group();
  #outline = new THREE.Box3Helper(new THREE.Box3(), ACCENT);
  #tint = new THREE.MeshBasicMaterial({
    color: ACCENT, transparent: true, opacity: 0.3, depthWrite: false, side: THREE.DoubleSide,
    polygonOffset: true, polygonOffsetFactor: -1, polygonOffsetUnits: -8,
  });
  #follow = () => {};

  constructor() {
    Object.assign(this.#outline.material, { transparent: true, depthTest: false });
  }

  show(level, object) {
    const tinted = facesOf(level, object).map(({ geometry, matrixWorld }) =>
      Object.assign(new THREE.Mesh(geometry, this.#tint), { matrixWorld, matrixWorldAutoUpdate: false }));
    level.scene.add(this.root.clear().add(this.#outline, ...tinted));
    this.#follow = () => this.#outline.box.copy(extentOf(level, object));
  }

  hide() {
    this.root.clear().removeFromParent();
    this.#follow = () => {};
  }

  update() {
    this.#follow();
  }
}
