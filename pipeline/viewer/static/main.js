// Starts the page, and draws it.

import * as THREE from "three";
import * as address from "./address.js";
import { Rig } from "./camera.js";
import { Display } from "./display.js";
import { ui } from "./page.js";
import { hitsAt, onClick } from "./picking.js";
import { followBuilds } from "./server.js";
import { showStatus } from "./status.js";

/** After a longer gap between two pictures, as in a hidden tab, the world does not catch up. */
const LONGEST_FRAME_SECONDS = 0.25;

const still = document.body.classList.toggle("still", address.has("still"));
const renderer = new THREE.WebGLRenderer({ canvas: ui.view, antialias: true });
const rig = new Rig(ui.view);
const display = new Display(rig, !still || address.has("particles"), () => {
  if (still) draw(0);
  document.body.dataset.shown = Number(document.body.dataset.shown ?? 0) + 1;
});

function draw(elapsed) {
  if (!display.world) return;
  rig.update(elapsed);
  display.playback.update(elapsed);
  display.inspector.highlight.update();
  renderer.render(display.world.scene, rig.camera);
}

function resize() {
  renderer.setPixelRatio(devicePixelRatio);
  renderer.setSize(innerWidth, innerHeight, false);
  Object.assign(rig.camera, { aspect: innerWidth / innerHeight }).updateProjectionMatrix();
}

onClick(ui.view, (pointer) => display.level && display.inspector.click(display.level, hitsAt(display.level, rig.camera, pointer)));
addEventListener("hashchange", () => (address.has("still") === still ? display.followAddress() : location.reload()));
addEventListener("resize", resize);

/** The browser's console and the tests reach the page through this object. */
window.viewer = { rig, draw, sound: display.playback.sound, get level() { return display.world; } };

resize();
followBuilds((contents, hasNewFiles) => display.followBuild(contents, hasNewFiles), (status) => showStatus(status, display.subject));
if (!still) {
  let before = null;
  rig.onMove = () => display.rememberViewSoon();
  renderer.setAnimationLoop((now) => {
    draw(Math.min((now - (before ?? now)) / 1000, LONGEST_FRAME_SECONDS));
    before = now;
  });
}
