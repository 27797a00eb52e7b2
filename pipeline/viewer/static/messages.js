// The card at the bottom of the page, and the page's own sentences in it.

import { ui } from "./page.js";

const texts = { notices: new Map(), remarks: new Map() };

/** Shows a fault in red. The text stays until the next one of its topic, which may be empty. */
export const notify = (topic, text) => show("notices", topic, text);

/** Shows a sentence that is about no fault, in the same way as `notify`. */
export const remark = (topic, text) => show("remarks", topic, text);

export function showCard() {
  ui.messages.hidden = ui.findings.hidden && !ui.notices.textContent && !ui.remarks.textContent;
}

function show(place, topic, text) {
  if (texts[place].get(topic) === text) return;
  texts[place].set(topic, text);
  ui[place].textContent = [...texts[place].values()].filter(Boolean).join("\n");
  showCard();
}
