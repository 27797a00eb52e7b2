// The card that describes the chosen object.

import { element, ui } from "./page.js";
import { Highlight } from "./picking.js";
import { t } from "./words.js";

/** The name that the settings need for this object alone, such as Box84#2. */
export const labelOf = ({ userData }) => userData.label ?? userData.name;

export class Inspector {
  highlight = new Highlight();
  chosen = null;

  constructor() {
    addEventListener("keydown", ({ key }) => key === "Escape" && this.close());
  }

  close() {
    this.chosen = null;
    this.highlight.hide();
    ui.inspector.hidden = true;
  }

  /** A second click on the same place goes on to the next object there. */
  click(level, hits) {
    if (!hits.length) return this.close();
    const owners = hits.map(({ owner }) => owner);
    const isAgain = owners.length === this.owners?.length && owners.every((owner, index) => owner === this.owners[index]);
    this.show(level, owners[isAgain ? (owners.indexOf(this.chosen) + 1) % owners.length : 0], hits);
  }

  async show(level, object, hits = []) {
    this.chosen = object;
    this.owners = hits.map(({ owner }) => owner);
    this.highlight.show(level, object);
    const close = element("button", { ariaLabel: t("Close"), title: "Esc", onclick: () => this.close() }, "✕");
    const others = this.owners.map((owner) =>
      element("button", { ariaCurrent: owner === object, onclick: () => this.show(level, owner, hits) }, labelOf(owner)));
    const rows = rowsOf(object, level.placementOf(object) ?? {}, hits.find(({ owner }) => owner === object));
    const clips = element("div", {});
    ui.inspector.replaceChildren(
      element("header", {}, element("h2", {}, labelOf(object)), close),
      ...(others.length > 1 ? group(t("Under the pointer"), others) : []),
      element("dl", {}, ...rows.flatMap(([key, value]) => [element("dt", {}, key), element("dd", {}, worded(value))])),
      clips,
    );
    ui.inspector.hidden = false;
    const buttons = (await level.clipsFor(object)).map(({ name, play }) => element("button", { onclick: play }, `▶ ${name}`));
    if (buttons.length) clips.append(...group(t("Clips"), buttons));
  }
}

const group = (title, buttons) => [element("h3", {}, title), element("fieldset", {}, ...buttons)];

function rowsOf(object, placement, hit) {
  const { role, entry, billboard, wave, properties = {}, rest } = object.userData;
  const material = hit?.object.material.userData ?? {};
  return [
    [t("role"), t(role)],
    [t("entry"), entry],
    [t("model"), placement.model],
    [t("title"), placement.title],
    [t("effect"), placement.effect],
    [t("team"), placement.team],
    [t("sector"), placement.sector],
    [t("modes"), placement.modes?.length ? placement.modes.map((mode) => t(mode)) : null],
    [t("at the start"), placement.model && stateOf(placement)],
    [t("damage"), placement.damage || null],
    [t("pivot"), object.position.toArray().with(1, rest?.height ?? object.position.y)],
    [t("point"), hit?.point.toArray()],
    [t("material"), material.name],
    [t("blend"), material.factors ? `${material.blend} (${worded(Object.values(material.factors))})` : material.blend],
    [t("scroll"), material.scroll],
    [t("frames"), material.flipbook?.frames.length],
    [t("probe"), material.reflection?.probe],
    [t("billboard"), billboard],
    [t("wave"), wave],
    ...Object.entries(properties).filter(([key]) => key !== "model"),
  ].filter(([, value]) => value != null);
}

function stateOf({ active, hidden, blocks, pickup, breakable }) {
  if (!active) return t("inactive");
  return [hidden ? t("unseen") : t("drawn"), blocks && t("blocks a player"), pickup && t("pickup"), breakable && t("breakable")].filter(Boolean);
}

function worded(value) {
  if (Array.isArray(value)) return value.map(worded).join(", ");
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  return typeof value === "object" ? Object.entries(value).map(([key, inner]) => `${key} ${worded(inner)}`).join("; ") : value;
}
