// The card that describes the chosen object.

import { factsOf } from "./facts.js";
import { labelOf } from "./nodes.js";
import { element, ui } from "./page.js";
import { Highlight } from "./picking.js";
import { entryOfClip } from "./playback.js";
import { t } from "./words.js";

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
    const buttonFor = (other, itsHits) =>
      element("button", { ariaCurrent: other === object, onclick: () => this.show(level, other, itsHits) }, labelOf(other));
    const { breakable, loot, random_loot: isRandom, container } = level.describe(object);
    const related = (entries) => entries.map((entry) => level.objectOf(entry)).filter((other) => other?.visible).map((other) => buttonFor(other));
    const facts = factsOf(level, object, hits.find(({ owner }) => owner === object)), clips = element("div", {});
    ui.inspector.replaceChildren(
      element("header", {}, element("h2", {}, labelOf(object)), close),
      ...group(t("Under the pointer"), hits.length > 1 ? this.owners.map((owner) => buttonFor(owner, hits)) : []),
      element("dl", {}, ...facts.flatMap(([key, text]) => [element("dt", {}, key), element("dd", {}, text)])),
      ...group(isRandom ? t("Loot, of which one piece appears") : t("Loot"), related(breakable ? loot : [])),
      ...group(t("Comes out of"), related([container])),
      clips,
    );
    ui.inspector.hidden = false;
    const buttons = (await level.clipsFor(object)).map(({ clip, play }) => element("button", { onclick: play }, `▶ ${entryOfClip(clip).text}`));
    clips.append(...group(t("Clips"), buttons));
  }
}

const group = (title, buttons) => (buttons.length ? [element("h3", {}, title), element("fieldset", {}, ...buttons)] : []);
