// The list of a level's objects, and its search box.

import { labelOf } from "./inspector.js";
import { ui } from "./page.js";
import { t } from "./words.js";

export class Finder {
  #entries = [];

  /** `onChoose` gets the object. */
  constructor(onChoose) {
    const choose = () => ui.objects.value && onChoose(this.#entries[ui.objects.value].object);
    ui.search.placeholder = ui.search.ariaLabel = t("Search by name or model");
    ui.objects.ariaLabel = t("Objects");
    ui.search.oninput = () => this.#filter();
    ui.objects.onchange = choose;
    ui.search.onkeydown = ({ key, isComposing }) => {
      if (key !== "Enter" || isComposing) return;
      ui.objects.selectedIndex = 0;
      ui.objects.focus();
      choose();
    };
  }

  /** `level` is null where there is none. */
  list(level) {
    const objects = level?.objects.children.filter(({ visible }) => visible) ?? [];
    this.#entries = objects.sort((a, b) => a.userData.entry - b.userData.entry).map((object) => {
      const { model, title, effect, active } = level.placementOf(object) ?? {};
      return { object, text: [labelOf(object), model, title, effect, active === false && t("inactive")].filter(Boolean).join(" · ") };
    });
    ui.finder.hidden = !level;
    this.#filter();
  }

  #filter() {
    const wanted = ui.search.value.trim().toLowerCase(), chosen = ui.objects.value;
    const options = document.createDocumentFragment();
    this.#entries.forEach(({ text }, index) => text.toLowerCase().includes(wanted) && options.append(new Option(text, index)));
    ui.objects.replaceChildren(options);
    ui.objects.value = chosen;
  }
}
