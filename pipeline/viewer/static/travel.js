// The panel's ways to move the camera: its styles, the spawns and the set views.

import { Vector3 } from "three";
import { Level } from "./level.js";
import { fill, ui } from "./page.js";
import * as viewpoints from "./viewpoints.js";
import { Walker } from "./walking.js";
import { t } from "./words.js";

const HINTS = {
  orbit: t("Drag to turn, right-drag to pan, scroll to zoom. W A S D move."),
  fly: t("Drag to look. W A S D move, Q and E go down and up, Shift is faster."),
  walk: t("Drag to look. W A S D walk, Space jumps, Shift runs."),
};

export class Travel {
  #rig;
  #world = null;
  #spawns = [];
  /** Where walking begins. */
  #spawn = null;
  #walker = null;

  constructor(rig) {
    this.#rig = rig;
    ui.first.onclick = () => this.#world && this.goToFirstView();
    ui.overview.onclick = () => this.#world && this.go(viewpoints.overview(this.#world));
    ui.cameras.onchange = () => (this.#style === "walk" ? this.#walkFrom(this.#spawn) : this.#applyStyle());
    ui.spawn.onchange = () => {
      this.#spawn = this.#spawns[ui.spawn.value] ?? this.#spawn;
      if (this.#style === "walk") this.#walkFrom(this.#spawn);
      else if (ui.spawn.value) this.go(viewpoints.ofSpawn(this.#world, this.#spawn), ui.spawn.value);
    };
    this.#applyStyle();
  }

  /** After each load, and each change of the mode. One who walks goes on from the same place. */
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

  /** Any view but a spawn's ends a walk, since it may be in the air or in a wall. */
  go({ eye, at }, spawn = "") {
    if (this.#style === "walk") ui.cameras.querySelector("[value=orbit]").checked = true;
    ui.spawn.value = spawn;
    this.#applyStyle();
    this.#rig.aim(eye, at);
  }

  goToFirstView() {
    this.go(this.#world instanceof Level ? viewpoints.firstView(this.#world) : viewpoints.ofBox(this.#world.box));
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
    this.#walker ??= new Walker(this.#world.colliders, this.#world.size);
    this.#walker.putAt(eye, this.#spawn ? new Vector3(...this.#spawn.position) : eye);
    this.#applyStyle();
  }

  #applyStyle() {
    this.#rig.setStyle(this.#style === "orbit", this.#style === "walk" ? this.#walker : null);
    ui.hint.textContent = HINTS[this.#style];
  }
}
