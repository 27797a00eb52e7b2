// The rows of the inspector's card.

import { t } from "./words.js";

/** Returns pairs of a heading and a text. `hit` is where the user clicked the object, if that happened. */
export function factsOf(level, object, hit) {
  const { role, entry, billboard, wave, properties = {} } = object.userData, described = level.describe(object);
  const breaking = described.breakable ? described : {}, material = hit?.object.material.userData ?? {};
  const withEntry = (items) => level.present(items).find((item) => item.entry === entry);
  const spawn = withEntry(level.manifest.spawns), volume = withEntry(level.manifest.volumes);
  const rows = [
    [t("role"), t(role)],
    [t("entry"), entry],
    [t("model"), described.model],
    [t("title"), described.title],
    [t("effect"), described.effect],
    [t("team"), described.team],
    [t("sector"), described.sector],
    [t("modes"), described.modes?.length ? described.modes.map((mode) => t(mode)) : null],
    [t("at the start"), "blocks" in described ? stateOf(described) : null],
    [t("volume"), volume && t(volume.kind)],
    [t("damage"), described.damage || volume?.damage || null],
    [t("health"), breaking.health],
    [t("effect of a hit"), breaking.hit_effect],
    [t("effect of breaking"), breaking.break_effect],
    [t("pivot"), object.position.toArray()],
    [t("ground"), spawn && (spawn.ground ?? t("There is no floor below it."))],
    [t("point"), hit?.point.toArray()],
    [t("material"), material.name],
    [t("blend"), material.factors ? `${material.blend} (${worded(Object.values(material.factors))})` : material.blend],
    [t("scroll"), material.scroll],
    [t("frames"), material.flipbook?.frames.length],
    [t("probe"), material.reflection?.probe],
    [t("billboard"), billboard],
    [t("wave"), wave],
    ...Object.entries(properties).filter(([key]) => key !== "model"),
  ];
  return rows.filter(([, value]) => value != null).map(([heading, value]) => [heading, worded(value)]);
}

function stateOf({ removed, active, hidden, bounds, blocks, pickup, breakable }) {
  if (removed) return t("removed");
  if (active === false) return t("inactive");
  const look = bounds === null ? t("without faces") : hidden ? t("unseen") : t("drawn");
  return [look, blocks && t("blocks a player"), pickup && t("pickup"), breakable && t("breakable")].filter(Boolean);
}

function worded(value) {
  if (Array.isArray(value)) return value.map(worded).join(", ");
  if (typeof value === "number") return String(Number(value.toFixed(3)));
  return typeof value === "object" ? Object.entries(value).map(([key, inner]) => `${key} ${worded(inner)}`).join("; ") : value;
}
