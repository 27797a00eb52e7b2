// The panel's ways to move the camera: its styles, the spawns and the set views.

import { Vector3 } from "three";
import { isForTheView } from "./keys.js";
import { Level } from "./level.js";
import { remark } from "./messages.js";
import { fill, ui } from "./page.js";
import * as viewpoints from "./viewpoints.js";
import { Walker } from "./walking.js";
import { t } from "./words.js";

const HINTS = {
  orbit: t("Drag to turn, right-drag to pan, scroll to zoom. W A S D move."),
  fly: t("Drag to look. W A S D move, Q and E go down and up, Shift is faster."),
  walk: t("Drag to look. W A S D walk, Space jumps, Shift runs, R goes back to the spawn."),
};

export class Travel {
  #rig;
  #world = null;
  #spawns = [];
  /** The spawn at which a walk begins. */
  #spawn = null;
  #walker = null;

  constructor(rig) {
    this.#rig = rig;
    ui.first.onclick = () => this.#world && this.goFirstTo(null);
    ui.overview.onclick = () => this.#world && this.go(this.#overview);
    ui.cameras.onchange = () => (this.#style === "walk" ? this.#walkFrom(this.#spawn) : this.#applyStyle());
    ui.spawn.onchange = () => {
      this.#spawn = this.#spawns[ui.spawn.value] ?? this.#spawn;
      if (this.#style === "walk") this.#walkFrom(this.#spawn);
      else if (ui.spawn.value) this.go(viewpoints.ofSpawn(this.#world, this.#spawn), ui.spawn.value);
    };
    addEventListener("keydown", (event) => {
      if (event.code !== "KeyR" || !isForTheView(event) || this.#style !== "walk") return;
      this.#walker.goHome();
      remark("walk", "");
    });
    this.#applyStyle();
  }

  /** This is called after each load and each change of the mode. A walk goes on from the same place. */
  enter(world) {
    const isLevel = world instanceof Level;
    this.#world = world;
    this.#rig.size = world.size;
    this.#spawns = isLevel ? world.present(world.manifest.spawns) : [];
    this.#spawn = this.#spawns.find(({ entry }) => entry === this.#spawn?.entry) ?? this.#spawns[0];
    this.#walker = null;
    ui.overview.hidden = ui.walking.hidden = !isLevel;
    const named = this.#spawns.map((spawn, index) => [String(index), spawn.team ? `${spawn.name} (${t("team {team}", spawn)})` : spawn.name]);
    fill(ui.spawn, named.length ? [["", t("a spawn…")], ...named] : [], "");
    if (this.#style === "walk" && isLevel) this.#walk(this.#rig.view.eye);
  }

  /** A set view ends a walk, since the view may be in the air or in a wall. */
  go({ eye, at }, spawn = "") {
    if (this.#style === "walk") ui.cameras.querySelector("[value=orbit]").checked = true;
    ui.spawn.value = spawn;
    this.#applyStyle();
    this.#rig.aim(eye, at);
  }

  /** Goes to a view from the address, or else to the one that the world opens with. */
  goFirstTo(view) {
    const world = this.#world;
    this.go(view || (world instanceof Level ? viewpoints.firstView(world) ?? this.#overview : viewpoints.ofBox(world.box, this.#rig.camera)));
  }

  /** Another clip may use much more room, as a jump does. `before` is the box of the last clip. */
  followBox(before) {
    this.go(viewpoints.moved(this.#rig.view, before, this.#world.box));
  }

  /** In a narrow window, the panel leaves no room beside it. */
  get #overview() {
    const covered = ui.panel.open ? ui.panel.getBoundingClientRect().right / innerWidth : 0;
    return viewpoints.overview(this.#world, this.#rig.camera, covered < 0.5 ? covered : 0);
  }

  get #style() {
    return ui.cameras.querySelector(":checked").value;
  }

  /** Without any spawn, a walk begins where the camera is. */
  #walkFrom(spawn) {
    const { eye, at } = spawn ? viewpoints.standingAt(this.#world, spawn) : this.#rig.view;
    this.#rig.aim(eye, at);
    this.#walk(eye);
  }

  #walk(eye) {
    this.#walker ??= new Walker(this.#world, (reason) => remark("walk", reason));
    this.#walker.putAt(eye, this.#spawn ? new Vector3(...this.#spawn.position) : eye);
    this.#applyStyle();
  }

  #applyStyle() {
    this.#rig.setStyle(this.#style === "orbit", this.#style === "walk" ? this.#walker : null);
    remark("walk", "");
    ui.hint.textContent = HINTS[this.#style];
  }
}
