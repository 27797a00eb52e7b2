// Click to inspect. Names come from users' files, so they only ever go in as text.

import * as THREE from "three";

const DRAG_PIXELS = 4;

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

const worded = (value) => {
  if (Array.isArray(value)) return value.map(worded).join(", ");
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  return typeof value === "object" ? Object.entries(value).map(([key, inner]) => `${key} ${worded(inner ?? "none")}`).join("; ") : String(value);
};

export function onClick(canvas, handle) {
  let down;
  canvas.addEventListener("pointerdown", (event) => (down = event));
  canvas.addEventListener("click", (event) => {
    if (Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > DRAG_PIXELS) return;
    handle(new THREE.Vector2((event.offsetX / canvas.clientWidth) * 2 - 1, 1 - (event.offsetY / canvas.clientHeight) * 2));
  });
}

export async function inspect(panel, level, camera, pointer) {
  const ray = new THREE.Raycaster();
  ray.setFromCamera(pointer, camera);
  const [hit] = ray.intersectObjects(level.objects.children.filter((object) => object.visible));
  panel.hidden = !hit;
  if (!hit) return;
  let object = hit.object;
  while (object.parent !== level.objects) object = object.parent;
  const { name, role, entry, billboard, wave, properties } = object.userData;
  const placement = level.placementOf(object) ?? {};
  const material = hit.object.material.userData;
  const rows = Object.entries({
    role,
    entry,
    model: placement.model,
    title: placement.title,
    sector: placement.sector,
    modes: placement.modes?.length ? placement.modes : null,
    pivot: object.position.toArray(),
    point: hit.point.toArray(),
    material: material.name,
    blend: material.factors ? `${material.blend} (${worded(Object.values(material.factors))})` : material.blend,
    scroll: material.scroll,
    frames: material.flipbook?.frames.length,
    probe: material.reflection?.probe,
    billboard,
    wave,
  }).concat(Object.entries(properties ?? {}).filter(([key]) => key !== "model"));
  const cells = rows.flatMap(([key, value]) => (value == null ? [] : [element("dt", key), element("dd", worded(value))]));
  const clips = element("div");
  panel.replaceChildren(element("h2", name), element("dl", ...cells), clips);

  const model = placement.uri && (await level.model(placement.uri));
  for (const clip of model?.animations ?? []) {
    if (clip.tracks.length) clips.append(Object.assign(element("button", `▶ ${clip.name}`), { onclick: () => level.play(object, model, clip) }));
  }
}
