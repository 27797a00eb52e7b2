// A list with a search box. The subjects, the clips and the objects each have one.

import { element, ui } from "./page.js";

const ROWS_OF_MATCHES = 8;
let formsOfTitles = new Map();

export const folded = (text) => text.normalize("NFKC").trim().toLowerCase();

/** The server knows how each Chinese title is spelt in Simplified and in Traditional characters. */
export function learnForms(forms) {
  formsOfTitles = new Map(Object.entries(forms));
}

/** Returns every spelling of those texts that a search accepts. Empty texts are left out. */
export const formsOf = (...texts) => texts.filter(Boolean).flatMap((text) => formsOfTitles.get(text) ?? folded(text));

export class SearchList {
  #box;
  #list;
  #nothing;
  #rows;
  #entries = [];
  #chosen = null;
  #usesKeys = false;

  /** `list` is a select beside a search box and the words for no match. `onChoose` gets an entry's value. */
  constructor(list, placeholder, onChoose) {
    [this.#box, this.#nothing] = ["input", "p"].map((tag) => list.parentElement.querySelector(tag));
    [this.#list, this.#rows] = [list, list.size];
    const choose = () => onChoose((this.#chosen = list.value));
    Object.assign(this.#box, { placeholder, ariaLabel: placeholder, oninput: () => this.#fill(), onfocus: () => this.#box.select() });
    this.#box.onkeydown = ({ key, isComposing }) => {
      if (isComposing || !list.length) return;
      if (key === "ArrowDown") list.focus();
      if (key !== "Enter" || !folded(this.#box.value)) return;
      list.selectedIndex = 0;
      choose();
      ui.view.focus();
    };
    list.onpointerdown = () => (this.#usesKeys = false);
    list.onkeydown = ({ key, ctrlKey, metaKey }) => {
      this.#usesKeys = true;
      if (key === "Enter") ui.view.focus();
      else if (/^\S$|^Process$/.test(key) && !ctrlKey && !metaKey) this.#box.focus(); // The letter then goes to the box.
    };
    list.onchange = () => {
      choose();
      if (!this.#usesKeys) ui.view.focus(); // The movement keys work again after a click.
    };
  }

  /**
   * Each entry has a `value`, a `text` and its `forms`, of which the first is its own name. It may have a `group`.
   * An entry that `needsSearch` is listed only among matches.
   */
  set(entries, chosen = null) {
    this.#entries = entries.map((entry) => ({ ...entry, forms: [...entry.forms, folded(entry.text)] }));
    this.#chosen = chosen;
    this.#fill();
  }

  #fill() {
    const wanted = folded(this.#box.value);
    const options = wanted ? matches(this.#entries, wanted).map(optionFor) : this.#grouped();
    this.#list.size = wanted ? ROWS_OF_MATCHES : this.#rows;
    this.#list.replaceChildren(...options);
    this.#list.value = this.#chosen;
    this.#list.hidden = Boolean(wanted) && !options.length;
    this.#nothing.hidden = !this.#list.hidden;
  }

  #grouped() {
    const groups = new Map();
    for (const entry of this.#entries.filter(({ needsSearch, value }) => !needsSearch || value === this.#chosen)) {
      if (!groups.has(entry.group)) groups.set(entry.group, []);
      groups.get(entry.group).push(optionFor(entry));
    }
    return [...groups].flatMap(([label, options]) => (label ? element("optgroup", { label }, ...options) : options));
  }
}

const optionFor = ({ text, value }) => new Option(text, value);

/** Returns the entries that match, the best first. So Box10 comes before Box103. */
function matches(entries, wanted) {
  const tests = [
    (forms) => forms[0] === wanted,
    (forms) => forms.includes(wanted),
    (forms) => forms.some((form) => form.startsWith(wanted)),
    (forms) => forms.some((form) => form.includes(wanted)),
  ];
  const ranked = entries.map((entry) => ({ entry, rank: tests.findIndex((test) => test(entry.forms)), isLast: Boolean(entry.needsSearch) }));
  return ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank || a.isLast - b.isLast).map(({ entry }) => entry);
}
