// Wires the page together. The address may hold #level=15&mode=siege&eye=x,y,z&at=x,y,z, and `still` for a picture.

import * as THREE from "three";
import { HINTS, Rig } from "./camera.js";
import { getJson } from "./download.js";
import { inspect, onClick } from "./inspector.js";
import { Level } from "./level.js";

const POLL_MILLISECONDS = 400;
const ui = Object.fromEntries([...document.querySelectorAll("[id]")].map((element) => [element.id, element]));
const address = new URLSearchParams(location.hash.slice(1));
const still = document.body.classList.toggle("still", address.has("still"));
const renderer = new THREE.WebGLRenderer({ canvas: ui.view, antialias: true });
const rig = new Rig(ui.view);
let level = null;
let index = null;
let loads = 0;
let failure = "";

function fill(select, options, wanted) {
  select.replaceChildren(...options.map(([value, text, disabled]) => Object.assign(new Option(text, value), { disabled })));
  if (options.some(([value, , disabled]) => value === wanted && !disabled)) select.value = wanted;
  select.parentElement.hidden = !options.length;
}

function remember(key, value) {
  address.set(key, value);
  history.replaceState(null, "", `#${address}`);
}

async function open() {
  const ticket = ++loads;
  const chosen = index.levels.find(({ id }) => id === ui.level.value);
  if (!chosen) return;
  ui.loading.hidden = false;
  try {
    const loaded = await Level.load(`/build/${chosen.paths.json}`, (step, done, total) => {
      ui.step.textContent = `Loading ${step}: ${(done / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
      Object.assign(ui.progress, { max: total, value: done });
    });
    if (ticket === loads) await show(loaded);
    else loaded.dispose();
    failure = "";
  } catch (error) {
    failure = error.message;
  }
  if (ticket === loads) ui.loading.hidden = true;
}

async function show(loaded) {
  const { manifest } = loaded;
  const isReload = manifest.id === level?.manifest.id;
  level?.dispose();
  level = loaded;
  document.title = `${manifest.name} · meteor-pipeline`;
  ui.inspector.hidden = true;
  fill(ui.mode, manifest.modes.map((mode) => [mode, mode]), manifest.modes.includes(address.get("mode")) ? address.get("mode") : manifest.mode);
  rig.eyeHeight = manifest.eye_height;
  showOverlays();
  await setMode();
  if (!isReload) start(manifest);
  if (still) draw(0);
  document.body.dataset.shown = Number(document.body.dataset.shown ?? 0) + 1;
}

/** Behind and above the first spawn, as the games' own cameras are. */
function start(manifest) {
  const [eye, at] = ["eye", "at"].map((key) => address.get(key)?.split(",").map(Number));
  if (eye && at) return rig.aim(new THREE.Vector3(...eye), new THREE.Vector3(...at));
  const spawns = manifest.spawns.filter(level.isPresent).map(({ position }) => new THREE.Vector3(...position));
  const { min, max } = manifest.bounds ?? { min: [0, 0, 0], max: [0, 0, 0] };
  if (!spawns.length) spawns.push(new THREE.Vector3(...min).lerp(new THREE.Vector3(...max), 0.5));
  const middle = spawns.reduce((sum, spawn) => sum.add(spawn), new THREE.Vector3()).divideScalar(spawns.length);
  const back = spawns[0].clone().sub(middle).setY(0).add({ x: 0, y: 0, z: 1e-3 }).setLength(manifest.eye_height);
  const target = spawns[0].clone().add({ x: 0, y: manifest.eye_height, z: 0 });
  const wanted = back.clone().multiplyScalar(4).setY(manifest.eye_height * 1.5);
  level.objects.updateMatrixWorld();
  const [wall] = new THREE.Raycaster(target, wanted.clone().normalize(), 0, wanted.length()).intersectObject(level.objects);
  rig.aim(wanted.setLength(wall ? wall.distance * 0.8 : wanted.length()).add(target), target.sub(back));
}

async function setMode() {
  const shown = level;
  await shown.setMode(ui.mode.value || null);
  const spawns = shown.manifest.spawns.filter(shown.isPresent);
  const named = spawns.map(({ entry, name, team }) => [String(entry), team ? `${name} (team ${team})` : name]);
  fill(ui.spawn, named.length ? [["", "a spawn…"], ...named] : []);
}

function showOverlays() {
  for (const input of ui.overlays.elements) level?.overlays.show(input.name, input.checked);
}

function setCamera() {
  const kind = ui.panel.elements.camera.value;
  rig.flying = kind === "fly";
  ui.hint.textContent = HINTS[kind];
}

function draw(elapsed) {
  rig.update(elapsed);
  level?.update(elapsed, rig.camera.position);
  if (level) renderer.render(level.scene, rig.camera);
}

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight, false);
  Object.assign(rig.camera, { aspect: innerWidth / innerHeight }).updateProjectionMatrix();
}

async function poll(seen) {
  const status = await getJson("/status").catch(() => null);
  if (status && !status.building && status.generation !== seen && status.built.length) {
    seen = status.generation;
    index = await getJson("/build/index.json").catch(() => ({ levels: [] }));
    const isBuilt = ({ paths }) => status.built.includes(decodeURIComponent(paths.json.split("/")[1]));
    fill(ui.level, index.levels.map((item) => [item.id, `${item.id} · ${item.name}`, !isBuilt(item)]), address.get("level"));
    await open();
  }
  ui.state.textContent = ui.state.className = !status ? "stopped" : status.building ? "building" : "live";
  ui.errors.textContent = [...(status?.errors ?? []), failure].join("\n").trim();
  ui.errors.hidden = !ui.errors.textContent;
  if (status) setTimeout(poll, POLL_MILLISECONDS, seen);
}

ui.level.onchange = () => {
  for (const key of ["mode", "eye", "at"]) address.delete(key);
  remember("level", ui.level.value);
  open();
};
ui.mode.onchange = () => {
  remember("mode", ui.mode.value);
  setMode();
};
ui.spawn.onchange = () => {
  const spawn = level.manifest.spawns.find(({ entry }) => String(entry) === ui.spawn.value);
  if (spawn) rig.standAt(spawn);
  ui.spawn.value = "";
};
ui.overlays.onchange = showOverlays;
ui.cameras.onchange = setCamera;
ui.panel.onchange = (event) => event.target.blur(); // Or W A S D would go on to choose from the list.
onClick(ui.view, (pointer) => level && inspect(ui.inspector, level, rig.camera, pointer));
addEventListener("resize", resize);

/** For the browser's console, and for the tests. */
window.viewer = { rig, draw, get level() { return level; } };

resize();
setCamera();
poll(null);
let before = null;
if (!still) {
  renderer.setAnimationLoop((now) => {
    draw(Math.min((now - (before ?? now)) / 1000, 0.25));
    before = now;
  });
}
