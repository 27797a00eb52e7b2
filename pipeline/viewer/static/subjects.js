// The game's levels, fighters, models and effects. contents.py says what their keys mean.

import { formsOf } from "./search.js";
import { program } from "./server.js";
import { inOurLanguage, t } from "./words.js";

const GROUPS = { level: t("Levels"), fighter: t("Fighters"), model: t("Models"), effect: t("Effects") };
export const KINDS = Object.keys(GROUPS);

export const taskOf = ({ kind, name }) => `${kind}:${name}`;
export const isOffered = ({ state }) => state !== "not asked" && state !== "absent";
export const namesOf = ({ name, stage, title, aliases }) => formsOf(name, stage, title, ...aliases);

/** Returns a subject's entry in the list. Only a search finds what the command does not build. */
export function entryOf(subject) {
  const states = { "failed": t("failed"), "not asked": t("not built"), "absent": t("files missing") };
  const blanks = { "only sounds": t("only sound"), "not drawn": t("empty"), "no elements": t("empty") };
  const text = [subject.name, subject.title, states[subject.state] ?? blanks[subject.blank]].filter(Boolean).join(" · ");
  return { value: taskOf(subject), text, forms: namesOf(subject), group: GROUPS[subject.kind], needsSearch: !isOffered(subject) };
}

/** Returns why there is no file to show, or nothing where that is no fault. */
export function faultOf(subject) {
  const values = { task: taskOf(subject), lacks: inOurLanguage(subject.lacks), program };
  if (subject.state === "absent") return t("The files of {task} are not all there. {lacks}", values);
  if (subject.state === "not asked") return t("This command does not build {task}. To see it, run: {program} view {task}", values);
  return subject.state === "failed" && !subject.uri ? t("{task} could not be built, so there is nothing to show.", values) : "";
}
