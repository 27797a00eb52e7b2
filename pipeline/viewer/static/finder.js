// The list of a level's objects.

import { labelOf } from "./nodes.js";
import { ui } from "./page.js";
import { formsOf, SearchList } from "./search.js";
import { t } from "./words.js";

export class Finder {
  #objects = [];
  #list;

  /** `onChoose` gets the object. */
  constructor(onChoose) {
    this.#list = new SearchList(ui.objects, t("Search by name or model"), (index) => onChoose(this.#objects[index]));
    ui.objects.ariaLabel = t("Objects");
  }

  /** `level` is null where the page shows none. */
  list(level) {
    this.#objects = level?.presentObjects.sort((a, b) => a.userData.entry - b.userData.entry) ?? [];
    this.#list.set(this.#objects.map((object, index) => ({ value: String(index), ...entryOf(level, object) })));
    ui.finder.hidden = !level;
  }
}

function entryOf(level, object) {
  const { model, title, effect, active, hidden, removed } = level.describe(object), label = labelOf(object);
  const mark = (removed && t("removed")) || (active === false && t("inactive")) || (hidden && t("unseen"));
  return { text: [label, model, title, effect, mark].filter(Boolean).join(" · "), forms: formsOf(label, object.userData.name, model, title, effect) };
}
