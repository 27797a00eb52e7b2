// What is wrong: the build's errors and warnings, and the page's own notices.

import { element, ui } from "./page.js";
import { t } from "./words.js";

const notices = new Map();
let listed = null;

/** Shows a text until the next one of that topic, which may be empty. */
export function notify(topic, text) {
  if (notices.get(topic) === text) return;
  notices.set(topic, text);
  ui.notices.textContent = [...notices.values()].filter(Boolean).join("\n");
  showCard();
}

/** `status` is null while the server does not answer. `file` is part of the name of what is shown. */
export function showStatus(status, file, program) {
  const state = stateOf(status);
  ui.state.className = state;
  ui.state.textContent = { stopped: t("stopped"), building: t("building"), failed: t("failed"), warned: t("warnings"), live: t("live") }[state];
  notify("server", status ? "" : t("The server has stopped. This page goes on when you run {program} view on the same port.", { program }));
  if (!status || status.building) return;
  notify("build", status.failed ? [t("The build failed, so what you see may be out of date."), ...status.kept].join("\n") : "");
  list(status.findings, file);
}

function stateOf(status) {
  if (!status) return "stopped";
  if (status.building) return "building";
  if (status.failed) return "failed";
  return status.findings.length ? "warned" : "live";
}

/** Errors, new warnings and those about what is shown come first, and open the list. */
function list(findings, file) {
  const texts = findings.map(worded);
  const key = JSON.stringify([texts, file]);
  if (key === listed?.key) return;
  const isNew = (text) => listed && !listed.texts.includes(text);
  const items = findings.map(({ severity, code }, index) => {
    const text = texts[index];
    const isUrgent = severity === "error" || isNew(text) || Boolean(file && text.toLowerCase().includes(file));
    return { isUrgent, item: element("li", { className: severity }, element("b", {}, `${t(severity)} · ${t(code)} `), text) };
  });
  items.sort((a, b) => b.isUrgent - a.isUrgent);
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const [summary, ul] = ui.findings.children;
  summary.textContent = t("Errors: {errors}. Warnings: {warnings}.", { errors, warnings: findings.length - errors });
  ul.replaceChildren(...items.map(({ item }) => item));
  ui.findings.open = items.some(({ isUrgent }) => isUrgent);
  listed = { key, texts };
  showCard();
}

function worded({ file, line, message, consequence, remedy }) {
  return [file && `${file}${line ? `:${line}` : ""}:`, message, consequence, remedy].filter(Boolean).join(" ");
}

function showCard() {
  ui.findings.hidden = !listed?.texts.length;
  ui.messages.hidden = ui.findings.hidden && !ui.notices.textContent;
}
