// Loads the viewer, or says why it cannot be loaded. This needs no three.js.

import { notify } from "./messages.js";
import { ui } from "./page.js";
import { t, translatePage } from "./words.js";

translatePage();
ui.state.textContent = t("loading three.js");
try {
  const response = await fetch("/three/build/three.module.js");
  if (!response.ok) throw new Error(await response.text());
  await import("./main.js");
} catch (error) {
  ui.state.textContent = t("failed");
  notify("start", [
    t("The viewer could not start. It needs WebGL 2 and three.js."),
    t("If three.js cannot be downloaded, get its .zip or .tgz in another way, and add three=FILE to the command."),
    error.message,
  ].join("\n"));
}
