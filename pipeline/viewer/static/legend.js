// The overlays' switches, and the legend of those that are on.

import { layersOf } from "./overlays.js";
import { element, ui } from "./page.js";
import { freeMeshes } from "./world.js";

/** The names of the overlays that are on. They stay on through other levels and modes. */
const chosen = new Set();
let layers = [];

/** `level` is null where the page shows none. */
export async function offerOverlays(level) {
  const made = level ? await layersOf(level) : [];
  for (const { root } of layers) freeMeshes(root.removeFromParent());
  for (const { root } of made) level.scene.add(root);
  const names = (list) => list.map(({ name }) => name).join();
  if (names(made) !== names(layers)) ui.overlays.replaceChildren(...made.map(switchFor));
  layers = made;
  show();
}

function switchFor({ name, title }) {
  const onchange = ({ target }) => {
    chosen[target.checked ? "add" : "delete"](name);
    show();
  };
  return element("label", {}, element("input", { type: "checkbox", name, checked: chosen.has(name), onchange }), element("span", {}, title));
}

function show() {
  for (const { name, root } of layers) root.visible = chosen.has(name);
  const meanings = layers.filter(({ root }) => root.visible).flatMap(({ legend }) => [...legend]);
  ui.legend.replaceChildren(...meanings.map(([text, colour]) => element("li", {}, element("i", { style: `background: ${colour}` }), text)));
}
