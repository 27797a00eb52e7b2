// What a player never sees. Each layer has its shapes, and the legend of their colours.

import * as THREE from "three";
import { COLOURS } from "./colours.js";
import { descendants, posed } from "./nodes.js";
import { facingOf } from "./viewpoints.js";
import { t } from "./words.js";

const VOLUME_COLOURS = { damage: COLOURS.orange, kill: COLOURS.red, safe: COLOURS.green };
const LINK_COLOURS = { run: COLOURS.cyan, jump: COLOURS.purple, unknown: COLOURS.brown };
const TEAM_COLOURS = { A: COLOURS.magenta, B: COLOURS.blue };
const THROUGH_WALLS = { transparent: true, depthTest: false };

/** Returns the layers that the level has in its present mode. */
export async function layersOf(level) {
  const makers = [
    ["collision", t("Collision"), collision],
    ["spawns", t("Spawns"), spawns],
    ["pickups", t("Pickups"), pickups],
    ["volumes", t("Volumes"), volumes],
    ["waypoints", t("Waypoints"), waypoints],
    ["checkpoints", t("Start and checkpoints"), checkpoints],
    ["sectors", t("Sectors"), sectors],
  ];
  const layers = [];
  for (const [name, title, make] of makers) {
    const layer = new Layer(name, title);
    await make(layer, level, layers);
    if (layer.legend.size) layers.push(layer);
  }
  return layers;
}

class Layer {
  root = new THREE.Group();
  /** The colour of each kind of thing, by its name. */
  legend = new Map();

  constructor(name, title) {
    Object.assign(this, { name, title });
    this.root.name = name;
  }

  add(meaning, colour, make) {
    this.legend.set(meaning, colour);
    const shape = make(colour);
    this.root.add(shape);
    return shape;
  }
}

function collision(layer, level) {
  const shown = level.colliders.children.filter(({ visible }) => visible);
  const look = new THREE.MeshBasicMaterial({ color: COLOURS.mint, wireframe: true, transparent: true, depthWrite: false, opacity: 0.55 });
  for (const collider of shown) {
    layer.add(t("blocks a player"), COLOURS.mint, () => collider.clone()).traverse((mesh) => mesh.isMesh && (mesh.material = look));
  }
}

function spawns(layer, level) {
  for (const spawn of level.present(level.manifest.spawns)) {
    const meaning = spawn.team ? t("team {team}", spawn) : t("spawn");
    layer.add(meaning, TEAM_COLOURS[spawn.team] ?? COLOURS.white, (colour) => pin(spawn, level.size, colour, facingOf(spawn)));
  }
}

function checkpoints(layer, { manifest, size }) {
  const kinds = [[t("start"), COLOURS.lime, manifest.starts], [t("checkpoint"), COLOURS.magenta, manifest.checkpoints], [t("end"), COLOURS.blue, manifest.ends]];
  for (const [meaning, colour, points] of kinds) {
    for (const point of points ?? []) layer.add(meaning, colour, () => pin(point, size * 3, colour));
  }
}

/** The sectors take the colours that the other layers leave free. Those are enough for the game's eight. */
function sectors(layer, { manifest, size }, others) {
  const taken = others.flatMap(({ legend }) => [...legend.values()]), free = Object.values(COLOURS).filter((colour) => !taken.includes(colour));
  const places = new Map(manifest.placements.map(({ entry, position }) => [entry, position]));
  for (const sector of manifest.sectors?.filter(({ placements }) => placements.length) ?? []) {
    const positions = sector.placements.flatMap((entry) => places.get(entry));
    const { min, max } = new THREE.Box3().setFromArray(positions).expandByScalar(size);
    const colour = free[layer.legend.size % free.length];
    layer.add(t("sector {number}", sector), colour, () => box(min.toArray(), max.toArray(), colour, 0.04).add(dots(positions, colour)));
  }
}

function pickups(layer, level) {
  for (const pickup of level.placements.filter(({ pickup, box }) => pickup && box)) {
    const [meaning, colour] = pickup.active ? [t("pickup"), COLOURS.yellow] : [t("pickup that appears later"), COLOURS.lavender];
    layer.add(meaning, colour, () => posed(box(pickup.box.min, pickup.box.max, colour).add(dots([0, 0, 0], colour)), pickup));
  }
}

async function volumes(layer, level) {
  for (const volume of level.present(level.manifest.volumes).filter(({ box }) => box)) {
    const colour = VOLUME_COLOURS[volume.kind];
    const shape = volume.parts ? await onParts(level, volume, colour) : posed(box(volume.box.min, volume.box.max, colour), volume);
    layer.add(t(volume.kind), colour, () => shape);
  }
}

/** A prop hurts with some of its parts, and their boxes move with them. */
async function onParts(level, { entry, parts }, colour) {
  const outline = await level.outlineOf(entry);
  for (const { part, box: { min, max } } of parts) {
    const [node] = descendants(outline, ({ userData }) => userData.entry === part);
    if (!node.children.some(({ isMesh }) => isMesh)) node.add(box(min, max, colour));
  }
  return outline;
}

function waypoints(layer, { manifest: { waypoints: points } }) {
  if (points.length) layer.add(t("waypoint"), COLOURS.lime, (colour) => dots(points.flatMap(({ position }) => position), colour));
  const meanings = { run: t("path to run"), jump: t("path to jump"), unknown: t("other path") };
  for (const [kind, colour] of Object.entries(LINK_COLOURS)) {
    const ends = points.flatMap(({ position, links }) =>
      links.filter((link) => link.kind === kind).flatMap(({ target }) => [...position, ...points[target].position]));
    if (ends.length) layer.add(meanings[kind], colour, () => lines(cloud(ends), colour));
  }
}

const cloud = (positions) => new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
const lines = (geometry, color) => new THREE.LineSegments(geometry, new THREE.LineBasicMaterial({ ...THROUGH_WALLS, color }));
const dots = (positions, color) => new THREE.Points(cloud(positions), new THREE.PointsMaterial({ ...THROUGH_WALLS, color, size: 7, sizeAttenuation: false }));

function box(min, max, color, opacity = 0.18) {
  const bounds = new THREE.Box3().setFromArray([...min, ...max]);
  const shape = new THREE.BoxGeometry(...bounds.getSize(new THREE.Vector3())).translate(...bounds.getCenter(new THREE.Vector3()));
  const look = new THREE.MeshBasicMaterial({ color, transparent: true, depthWrite: false, opacity });
  return new THREE.Mesh(shape, look).add(lines(new THREE.EdgesGeometry(shape), color));
}

/** Returns a pole of that height, with an arrow on the ground if it faces somewhere. */
function pin({ position }, height, colour, facing = null) {
  const made = lines(cloud([0, 0, 0, 0, height, 0]), colour).add(dots([0, height, 0], colour));
  made.position.fromArray(position);
  if (!facing) return made;
  const arrow = cloud([0.3, 0, -0.2, 0, 0, 0.9, 0, 0, 0, 0, 0, 0, 0, 0, 0.9, -0.3, 0, -0.2].map((value) => value * height));
  made.rotation.y = Math.atan2(facing.x, facing.z);
  return made.add(new THREE.Mesh(arrow, new THREE.MeshBasicMaterial({ ...THROUGH_WALLS, color: colour, side: THREE.DoubleSide })));
}
