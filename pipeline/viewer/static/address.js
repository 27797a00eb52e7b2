// The part of the address after #, which holds a view: #level=15&mode=siege&eye=0,9,20&at=0,2,0

import { Vector3 } from "three";
import { t } from "./words.js";

export const KINDS = ["level", "fighter", "model", "effect"];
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

export function rememberView({ eye, at }) {
  const worded = (point) => point.toArray().map((value) => Number(value.toPrecision(7))).join();
  remember({ eye: worded(eye), at: worded(at) });
}

/** Reads the address. Whatever it asks for in vain gets a default, and a sentence in `faults`. */
export class Wish {
  faults = [];
  #keys = read();

  /** A level may be named by its id, its stage or its name. */
  subject(subjects, program) {
    const kind = KINDS.find((known) => this.#keys.has(known));
    if (!kind) return subjects[0];
    const name = this.#keys.get(kind).trim().toLowerCase();
    const ofKind = subjects.filter((subject) => subject.kind === kind);
    const called = (key) => ofKind.find((subject) => subject[key] && subject[key].toLowerCase() === name);
    const found = called("name") ?? called("stage") ?? called("title");
    if (!found) this.faults.push(t("{task} is not among what was built for this page. If the game has it, run: {program} view {task}", { program, task: `${kind}:${name}` }));
    return found ?? subjects[0];
  }

  /** The value of `mode` or `clip`. */
  choice(key, offered, usual) {
    const wanted = this.#keys.get(key);
    const found = offered.find((value) => value.toLowerCase() === wanted?.toLowerCase());
    if (wanted !== null && !found) {
      const values = { key, wanted, offered: offered.slice(0, 12).join(", ") + (offered.length > 12 ? "…" : "") };
      this.faults.push(offered.length ? t("{key}={wanted} is not offered here. Choose from: {offered}", values) : t("{key}= cannot be used here.", values));
    }
    return found ?? usual;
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
