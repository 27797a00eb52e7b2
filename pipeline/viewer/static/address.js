// The part of the address after #, which holds a view: #level=15&mode=siege&eye=0,9,20&at=0,2,0

import { Vector3 } from "three";
import { folded } from "./search.js";
import { isOffered, KINDS, namesOf } from "./subjects.js";
import { t } from "./words.js";

const FARTHEST = 1e9;

const read = () => new URLSearchParams(location.hash.slice(1));
export const has = (key) => read().has(key);

/** Sets those keys, and removes those whose value is null. */
export function remember(values) {
  const keys = read();
  for (const [key, value] of Object.entries(values)) {
    if (value == null) keys.delete(key);
    else keys.set(key, value);
  }
  history.replaceState(null, "", `#${keys.toString().replaceAll("%2C", ",")}`);
}

export function rememberSubject({ kind, name }) {
  remember(Object.fromEntries(KINDS.map((key) => [key, key === kind ? name : null])));
}

export function rememberView({ eye, at }) {
  const worded = (point) => point.toArray().map((value) => Number(value.toPrecision(7))).join();
  remember({ eye: worded(eye), at: worded(at) });
}

/** What the address asks for. A part that cannot be followed gets a default, and a sentence in `faults`. */
export class Wish {
  faults = [];
  #keys = read();

  /** A subject may be named by its name, its title or its stage. */
  subject(subjects) {
    const first = subjects.find(({ uri }) => uri) ?? subjects.find(isOffered), kind = KINDS.find((known) => this.#keys.has(known));
    if (!kind) return first;
    const name = folded(this.#keys.get(kind));
    const called = subjects.filter((subject) => subject.kind === kind && namesOf(subject).includes(name));
    if (!called.length) this.faults.push(t("The game has no {task}.", { task: `${kind}:${name}` }));
    return called.find((subject) => folded(subject.name) === name) ?? called.find(isOffered) ?? called[0] ?? first;
  }

  /** Returns the value of `mode` or `clip`. Each of `offered` has a `value`, and the `forms` that name it. */
  choice(key, offered, usual) {
    if (!this.#keys.has(key)) return usual;
    const wanted = this.#keys.get(key), found = offered.find(({ forms }) => forms.includes(folded(wanted)));
    if (!found) {
      const values = { key, wanted, offered: offered.slice(0, 12).map(({ value }) => value).join(", ") + (offered.length > 12 ? "…" : "") };
      this.faults.push(offered.length ? t("{key}={wanted} is not offered here. Choose from: {offered}", values) : t("{key}= cannot be used here.", values));
    }
    return found?.value ?? usual;
  }

  /** Takes a key out of the address. */
  forget(key) {
    this.#keys.delete(key);
    remember({ [key]: null });
  }

  view() {
    if (!this.#keys.has("eye") && !this.#keys.has("at")) return null;
    const [eye, at] = ["eye", "at"].map((key) => {
      const numbers = (this.#keys.get(key) ?? "").split(/[,，]/).map((text) => (text.trim() ? Number(text) : NaN));
      return numbers.length === 3 && numbers.every((value) => Math.abs(value) < FARTHEST) ? new Vector3(...numbers) : null;
    });
    if (eye && at && !eye.equals(at)) return { eye, at };
    this.faults.push(t("eye= and at= must be two different points, each of three numbers, such as eye=0,9,20&at=0,2,0"));
    return null;
  }
}
