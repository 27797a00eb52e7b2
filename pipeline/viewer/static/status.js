// The state of the build, and what the build and `check` have found.

import { notify, showCard } from "./messages.js";
import { element, ui } from "./page.js";
import { program } from "./server.js";
import { inOurLanguage, t } from "./words.js";

const STATES = {
  stopped: t("stopped"),
  building: t("building"),
  failed: t("failed"),
  checking: t("checking"),
  faulty: t("errors"),
  warned: t("warnings"),
  live: t("live"),
};
let listed = null;

/** `status` is null while the server does not answer. `subject` is what the page shows, if anything. */
export function showStatus(status, subject) {
  const state = stateOf(status);
  Object.assign(ui.state, { className: state, textContent: STATES[state] });
  notify("server", status ? "" : t("The server has stopped. This page goes on when you run {program} view on the same port.", { program }));
  if (!status || status.building) return;
  const isOld = status.failed && subject?.uri;
  notify("build", [isOld && t("The build failed, so what you see may be out of date."), ...status.kept.map(inOurLanguage)].filter(Boolean).join("\n"));
  list(status.findings, subject, status.checking);
}

function stateOf(status) {
  if (!status) return "stopped";
  const flag = ["building", "failed", "checking"].find((name) => status[name]);
  if (flag) return flag;
  if (status.findings.some(isError)) return "faulty";
  return status.findings.length ? "warned" : "live";
}

const isError = ({ severity }) => severity === "error";

const worded = ({ words }) => inOurLanguage(words);

/** The subject's own causes come first. Other errors, new warnings and those about the subject follow, and open the list too. */
function list(findings, subject, isChecking) {
  const texts = findings.map(worded), causes = subject?.errors.map(worded) ?? [];
  const file = subject && `${subject.stage || subject.name}.`, key = JSON.stringify([texts, causes, file]);
  if (key !== listed?.key) {
    const items = findings.map((finding, index) => {
      const text = texts[index], isNew = listed?.isWhole && !listed.texts.includes(text);
      const urgency = [isNew || (file && text.toLowerCase().includes(file)), isError(finding), causes.includes(text)].findLastIndex(Boolean);
      const heading = element("b", {}, `${t(finding.severity)} · ${t(finding.code)} `);
      return { urgency, item: element("li", { className: finding.severity }, heading, text) };
    });
    const errors = findings.filter(isError).length, [summary, ul] = ui.findings.children;
    summary.textContent = t("Errors: {errors}. Warnings: {warnings}.", { errors, warnings: findings.length - errors });
    ul.replaceChildren(...items.sort((a, b) => b.urgency - a.urgency).map(({ item }) => item));
    Object.assign(ui.findings, { hidden: !findings.length, open: items.some(({ urgency }) => urgency >= 0) });
    showCard();
  }
  // What the first check adds was there from the start, and is not new.
  listed = { key, texts, isWhole: listed?.isWhole || !isChecking };
}
