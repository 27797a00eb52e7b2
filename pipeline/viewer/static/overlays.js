// What a player never sees: collision, volumes and waypoints.

import * as THREE from "three";

const VOLUME_COLOURS = { damage: 0xffa033, kill: 0xff4040, safe: 0x50e090 };
const LINK_COLOURS = { run: 0x66c2ff, jump: 0xffd84d, unknown: 0xcccccc };
const ON_TOP = 1e9;

export function posed(object, { position, rotation, scale }) {
  object.position.fromArray(position);
  object.quaternion.fromArray(rotation);
  object.scale.fromArray(scale);
  return object;
}

export class Overlays {
  root = new THREE.Group();
  #manifest;
  #layers;
  #wire = new THREE.MeshBasicMaterial({ color: 0x4dffc3, wireframe: true, transparent: true, opacity: 0.55 });

  constructor(manifest, collision) {
    this.#manifest = manifest;
    collision.traverse((object) => object.isMesh && (object.material = this.#wire));
    this.#layers = { collision, volumes: volumes(manifest), waypoints: waypoints(manifest) };
    for (const layer of Object.values(this.#layers)) this.root.add(Object.assign(layer, { renderOrder: ON_TOP }));
  }

  show(name, visible) {
    this.#layers[name].visible = visible;
  }

  setMode(isPresent) {
    const hideAbsent = (layer, items) => {
      const absent = new Set(items.filter((item) => !isPresent(item)).map((item) => item.entry));
      for (const object of layer.children) object.visible = !absent.has(object.userData.entry);
    };
    hideAbsent(this.#layers.collision, this.#manifest.placements);
    hideAbsent(this.#layers.volumes, this.#manifest.volumes);
  }

  /** For a prop of another mode, which collision.gltf does not hold. */
  addCollider(prop) {
    const collider = prop.clone();
    collider.remove(...collider.children.filter((part) => !part.userData.blocks));
    collider.traverse((object) => object.isMesh && (object.material = this.#wire));
    this.#layers.collision.add(collider);
  }
}

function volumes(manifest) {
  const layer = new THREE.Group();
  for (const volume of manifest.volumes.filter(({ box }) => box)) {
    const box = new THREE.Box3().setFromArray([...volume.box.min, ...volume.box.max]);
    const shape = new THREE.BoxGeometry(...box.getSize(new THREE.Vector3())).translate(...box.getCenter(new THREE.Vector3()));
    const look = { color: VOLUME_COLOURS[volume.kind], transparent: true, depthWrite: false };
    const mesh = posed(new THREE.Mesh(shape, new THREE.MeshBasicMaterial({ ...look, opacity: 0.18 })), volume);
    mesh.add(new THREE.LineSegments(new THREE.EdgesGeometry(shape), new THREE.LineBasicMaterial({ ...look, depthTest: false })));
    mesh.userData.entry = volume.entry;
    layer.add(mesh);
  }
  return layer;
}

function waypoints({ waypoints: points }) {
  const ends = [], colours = [];
  for (const point of points) {
    for (const link of point.links) {
      const colour = new THREE.Color(LINK_COLOURS[link.kind]);
      ends.push(...point.position, ...points[link.target].position);
      colours.push(...colour, ...colour);
    }
  }
  const geometry = (positions) => new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(positions, 3));
  const look = { transparent: true, depthTest: false };
  const links = geometry(ends).setAttribute("color", new THREE.Float32BufferAttribute(colours, 3));
  return new THREE.Group().add(
    new THREE.LineSegments(links, new THREE.LineBasicMaterial({ ...look, vertexColors: true })),
    new THREE.Points(geometry(points.flatMap((point) => point.position)), new THREE.PointsMaterial({ ...look, size: 7, sizeAttenuation: false })),
  );
}
