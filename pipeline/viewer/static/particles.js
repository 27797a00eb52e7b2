// Plays an emitter of an effect. schemas/extras.schema.json says what its fields mean.

import * as THREE from "three";
import { descendants, effectOf, isShown, turnAt, valuesAt } from "./nodes.js";
import { Quads } from "./quads.js";

const { degToRad, lerp, seededRandom } = THREE.MathUtils;
const SECONDS_A_STEP = 1 / 30;
/** A longer time than this is not caught up with, since no particle lives so long. */
const MOST_STEPS = 300;

// Seeded, so that a still picture is the same each time.
seededRandom(1);
const between = (low, high) => lerp(low, high, seededRandom());
const inBox = (low, high) => new THREE.Vector3(...low.map((value, axis) => between(value, high[axis])));

export class Emitter {
  #mesh;
  #rules;
  #effect;
  #source;
  #target;
  #particles = [];
  #turn = null;
  #time = 0;

  /** The child of an emitter's node that carries its material. Copies of the node share that. */
  static meshWith(material) {
    return Object.assign(new THREE.Mesh(new Quads(), material), { userData: { isParticles: true }, frustumCulled: false });
  }

  constructor(mesh) {
    this.#rules = mesh.parent.userData.emitter;
    this.#effect = effectOf(mesh);
    this.#source = new Region(this.#rules.source, this.#effect.holder);
    this.#target = new Region(this.#rules.target, this.#effect.holder);
    this.#mesh = Object.assign(mesh, { geometry: new Quads(this.#rules.count, this.#rules.triangle), matrixWorldAutoUpdate: false });
    mesh.matrixWorld.identity();
  }

  get box() {
    return this.#mesh.geometry.boundingBox;
  }

  update(seconds, camera) {
    const { start, end, scales } = this.#rules;
    const { turn, time } = turnAt(seconds, this.#effect.period);
    const isOn = start <= time && time <= end && isShown(this.#mesh);
    if (isOn) this.#advance(turn, time);
    const [scale] = valuesAt(scales, time);
    this.#mesh.geometry.draw(isOn ? this.#particles.map((particle) => this.#square(particle, scale, camera)) : []);
  }

  #advance(turn, time) {
    if (this.#rules.staggered && this.#turn !== null && turn !== this.#turn) [this.#turn, this.#time] = [turn, time];
    if (turn !== this.#turn || time < this.#time) {
      this.#particles = Array.from({ length: this.#rules.count }, () => this.#born());
      [this.#turn, this.#time] = [turn, this.#rules.start];
      for (const particle of this.#rules.staggered ? this.#particles : []) this.#move(particle, between(0, particle.life), particle.position);
    }
    const steps = Math.ceil((time - this.#time) / SECONDS_A_STEP), seconds = (time - this.#time) / steps;
    const goal = this.#target.middle();
    for (let step = 0; step < Math.min(steps, MOST_STEPS); step++) {
      this.#particles = this.#particles.flatMap((particle) => {
        this.#move(particle, seconds, goal);
        const lives = particle.age < particle.life && !this.#target.contains(particle.position);
        return lives ? particle : this.#rules.once ? [] : this.#born();
      });
    }
    this.#time = time;
  }

  #born() {
    const { size, life, speed, interval, directions, tumble } = this.#rules;
    return {
      position: this.#source.randomPoint(),
      direction: inBox(...directions).normalize(),
      age: 0,
      size: between(...size),
      life: between(...life),
      speed: between(...speed),
      nextChange: between(...interval),
      spin: tumble && { axis: inBox([-1, -1, -1], [1, 1, 1]).normalize(), rate: between(...tumble) },
    };
  }

  #move(particle, seconds, goal) {
    const { jitter, speed, interval, steer, slow } = this.#rules;
    particle.age += seconds;
    if (particle.age >= particle.nextChange) {
      particle.direction.add(inBox(jitter.map((most) => -most), jitter));
      particle.speed = between(...speed);
      particle.nextChange = particle.age + between(...interval);
    }
    particle.direction.add(goal.clone().sub(particle.position).setLength(steer * seconds)).normalize();
    particle.position.addScaledVector(particle.direction, particle.speed * (slow ? 1 - shareOfLife(particle) : 1) * seconds);
  }

  #square(particle, scale, camera) {
    const { fade_in: until, fade_out: from } = this.#rules, share = shareOfLife(particle);
    const opacity = Math.min(1, until ? share / until : 1, from === null ? 1 : (1 - share) / (1 - from));
    const { position, size, spin, age } = particle;
    const turn = spin ? new THREE.Quaternion().setFromAxisAngle(spin.axis, spin.rate * age) : camera.quaternion;
    const [growth, left] = this.#rules.by_age?.length ? valuesAt(this.#rules.by_age, share) : [1, 1];
    return { position, size: size * scale * growth, turn, opacity: opacity * left };
  }
}

const shareOfLife = ({ age, life }) => (age < life ? age / life : 1);

/** A shape that moves with one of the effect's nodes. Without a description, it is the effect's origin. */
class Region {
  #node;
  #kind;
  #size;
  #lift = 0;

  constructor(described, holder) {
    const isIt = (node) => node !== holder && (node.userData.effect_part ?? node.userData.entry) === described.entry;
    this.#node = described ? descendants(holder, isIt)[0] : holder;
    ({ kind: this.#kind, size: this.#size } = described ?? {});
    if (described?.base && this.#kind !== "sphere") this.#lift = (this.#size.height ?? this.#size.outer_radius - this.#size.inner_radius) / 2 || 0;
  }

  middle() {
    return this.#node.getWorldPosition(new THREE.Vector3());
  }

  randomPoint() {
    return this.#node.localToWorld(this.#ownPoint().add({ x: 0, y: this.#lift, z: 0 }));
  }

  contains(point) {
    if (!this.#kind || !this.#node.matrixWorld.determinant()) return false;
    const size = this.#size, own = this.#node.worldToLocal(point.clone());
    const [out, up] = [Math.hypot(own.x, own.z), own.y - this.#lift];
    switch (this.#kind) {
      case "sphere": return own.length() < size.radius;
      case "box": return Math.abs(own.x) < size.width / 2 && Math.abs(up) < size.height / 2 && Math.abs(own.z) < size.depth / 2;
      case "cylinder": return Math.abs(up) < size.height / 2 && out < lerp(size.bottom_radius, size.top_radius, up / size.height + 0.5);
      case "donut": return Math.hypot(out - (size.inner_radius + size.outer_radius) / 2, up) < (size.outer_radius - size.inner_radius) / 2;
      default: return false;
    }
  }

  #ownPoint() {
    const size = this.#size;
    const onRing = (radius, height) => {
      const angle = degToRad(between(size.from_angle, size.to_angle));
      return new THREE.Vector3(radius * Math.cos(angle), height, -radius * Math.sin(angle));
    };
    const share = seededRandom();
    switch (this.#kind) {
      case "sphere": return new THREE.Vector3().setFromSphericalCoords(size.radius * Math.cbrt(share), Math.acos(between(-1, 1)), between(0, 2 * Math.PI));
      case "box":
      case "plane": return inBox([-0.5, -0.5, -0.5], [0.5, 0.5, 0.5]).multiply({ x: size.width, y: size.height, z: size.depth ?? 0 });
      case "cylinder": return onRing(lerp(size.bottom_radius, size.top_radius, share), (share - 0.5) * size.height);
      case "donut": return onRing((size.inner_radius + size.outer_radius) / 2, 0);
      default: return new THREE.Vector3();
    }
  }
}
