// Wires the page together. The address says what is shown, and the controls change the address.

import * as THREE from "three";
import * as address from "./address.js";
import { Rig } from "./camera.js";
import { getJson } from "./download.js";
import { Finder } from "./finder.js";
import { Inspector, labelOf } from "./inspector.js";
import { offerOverlays } from "./legend.js";
import { Level } from "./level.js";
import { notify, showStatus } from "./messages.js";
import { element, fill, ui } from "./page.js";
import { hitsAt, onClick } from "./picking.js";
import { Single } from "./single.js";
import { Sound } from "./sound.js";
import { Travel } from "./travel.js";
import { ofObject } from "./viewpoints.js";
import { t } from "./words.js";

const POLL_MILLISECONDS = 150;
/** Browsers refuse to change the address many times a second. */
const ADDRESS_MILLISECONDS = 300;
const TITLES = { level: t("Levels"), fighter: t("Fighters"), model: t("Models"), effect: t("Effects") };

const still = document.body.classList.toggle("still", address.has("still"));
const renderer = new THREE.WebGLRenderer({ canvas: ui.view, antialias: true });
const rig = new Rig(ui.view);
const travel = new Travel(rig);
const sound = new Sound(rig.camera);
const inspector = new Inspector();
const finder = new Finder((object) => {
  travel.go(ofObject(world, object, rig.camera.position));
  inspector.show(world, object);
});

let program = null;
let subjects = [];
let subject = null;
let world = null;
let work = Promise.resolve();
let addressTimer = null;

const asLevel = () => (world instanceof Level ? world : null);

/** Shows what the address asks for, once the calls before this one have ended. */
function follow({ reloads = false, movesCamera = false } = {}) {
  work = work.then(async () => {
    try {
      await show(new address.Wish(), reloads, movesCamera);
      notify("load", "");
    } catch (error) {
      notify("load", error.message);
    }
    ui.loading.hidden = true;
  });
  return work;
}

async function show(wish, reloads, movesCamera) {
  const wanted = wish.subject(subjects, program), isOther = wanted?.uri !== subject?.uri, wasFound = !wish.faults.length;
  if (!wanted) return notify("address", [...wish.faults, t("Nothing has been built that can be shown.")].join("\n"));
  const next = reloads || isOther ? await load(wanted) : world;
  const modes = next.manifest?.modes ?? [], clips = next.clipNames ?? [];
  const mode = wish.choice("mode", modes, next.manifest?.mode), clip = wish.choice("clip", clips, clips[0]);
  await next.setMode?.(mode);
  await offerOverlays(next instanceof Level ? next : null);
  enter(next, wanted, isOther);
  if (clip) next.play(clip);
  fill(ui.mode, modes.map((name) => [name, t(name)]), mode);
  fill(ui.clip, clips.map((name) => [name, name]), clip);
  if (isOther || movesCamera) {
    const view = wasFound && wish.view();
    if (view) travel.go(view);
    else travel.goToFirstView();
    forgetMove();
  }
  notify("address", [...wish.faults, ...(next.isEmpty ? [t("It has nothing that is drawn.")] : [])].join("\n"));
  if (still) draw(0);
  document.body.dataset.shown = Number(document.body.dataset.shown ?? 0) + 1;
}

function load({ kind, uri }) {
  const onProgress = (step, done, total) => {
    ui.loading.hidden = false;
    ui.step.textContent = t("Loading {step}: {done} of {total} MB", { step: t(step), done: (done / 1e6).toFixed(1), total: (total / 1e6).toFixed(1) });
    Object.assign(ui.progress, { max: total, value: done });
  };
  return (kind === "level" ? Level : Single).load(`/build/${uri}`, { onProgress, withParticles: !still || address.has("particles") });
}

function enter(next, wanted, isOther) {
  const label = !isOther && inspector.chosen && labelOf(inspector.chosen);
  inspector.close();
  if (next !== world) {
    sound.setWorld(next);
    world?.dispose();
  }
  [world, subject] = [next, wanted];
  document.title = `${subject.title || subject.name} · meteor-pipeline`;
  ui.subject.value = subject.uri;
  ui.mute.hidden = !world.speakers.length && !world.musicUrl;
  travel.enter(world);
  finder.list(asLevel());
  const again = label && world.objects.children.find((object) => object.visible && labelOf(object) === label);
  if (again) inspector.show(world, again);
}

function listSubjects() {
  const optionFor = ({ uri, name, title }) => new Option(title ? `${name} · ${title}` : name, uri);
  const groups = address.KINDS.map((kind) =>
    element("optgroup", { label: TITLES[kind] }, ...subjects.filter((item) => item.kind === kind).map(optionFor)));
  ui.subject.replaceChildren(...groups.filter(({ children }) => children.length));
}

function rememberSubject({ kind, name }) {
  address.remember(Object.fromEntries(address.KINDS.map((key) => [key, key === kind ? name : null])));
}

/** The address gets all that is shown, so that a copy of it shows the same. */
function rememberSoon() {
  addressTimer ??= setTimeout(async () => {
    await work;
    if (addressTimer === null || !subject) return;
    addressTimer = null;
    rememberSubject(subject);
    address.remember({ mode: ui.mode.value || null, clip: ui.clip.value || null });
    address.rememberView(rig.view);
  }, ADDRESS_MILLISECONDS);
}

function forgetMove() {
  clearTimeout(addressTimer);
  addressTimer = null;
}

function setMuted(isMuted) {
  sound.setMuted(isMuted);
  Object.assign(ui.mute, { ariaPressed: isMuted, textContent: isMuted ? t("Sound off") : t("Sound on") });
}

function draw(elapsed) {
  if (!world) return;
  rig.update(elapsed);
  world.update(elapsed, rig.camera);
  inspector.highlight.update();
  sound.update();
  renderer.render(world.scene, rig.camera);
}

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight, false);
  Object.assign(rig.camera, { aspect: innerWidth / innerHeight }).updateProjectionMatrix();
}

/** It goes on while the server is away, since `doit view` may be started again. */
async function poll(seen) {
  const status = await getJson("/status").catch(() => null);
  program = status?.program ?? program;
  const version = status && !status.building ? `${status.run} ${status.generation}` : seen;
  const listed = version !== seen && (await getJson("/contents").catch(() => null));
  if (listed) {
    subjects = listed;
    listSubjects();
    await follow({ reloads: true });
  }
  showStatus(status, subject && `${subject.stage || subject.name}.`, program);
  setTimeout(poll, status ? POLL_MILLISECONDS : 1000, listed ? version : seen);
}

ui.subject.onchange = () => {
  forgetMove();
  rememberSubject(subjects.find(({ uri }) => uri === ui.subject.value));
  address.remember({ mode: null, clip: null, eye: null, at: null });
  follow();
};
for (const key of ["mode", "clip"]) {
  ui[key].onchange = () => {
    rememberSubject(subject);
    address.remember({ [key]: ui[key].value });
    follow();
  };
}
ui.mute.onclick = () => setMuted(!sound.isMuted);
onClick(ui.view, (pointer) => asLevel() && inspector.click(world, hitsAt(world, rig.camera, pointer)));
addEventListener("hashchange", () => {
  forgetMove();
  if (address.has("still") !== still) location.reload();
  else follow({ movesCamera: true });
});
addEventListener("resize", resize);

/** For the browser's console, and for the tests. */
window.viewer = { rig, draw, sound, get level() { return world; } };

resize();
setMuted(true);
poll(null);
if (!still) {
  let before = null;
  rig.onMove = rememberSoon;
  renderer.setAnimationLoop((now) => {
    draw(Math.min((now - (before ?? now)) / 1000, 0.25));
    before = now;
  });
}
