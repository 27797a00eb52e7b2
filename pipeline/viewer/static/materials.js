// Swaps each glTF stand-in for what the material's extras say that the game really does.

import * as THREE from "three";
import { descendants, effectOf, turnAt, valuesAt } from "./nodes.js";
import { skyFragment, skyVertex, surfaceFragment, surfaceVertex } from "./shaders.js";

const FACTORS = {
  "zero": THREE.ZeroFactor,
  "one": THREE.OneFactor,
  "src-color": THREE.SrcColorFactor,
  "one-minus-src-color": THREE.OneMinusSrcColorFactor,
  "src-alpha": THREE.SrcAlphaFactor,
  "one-minus-src-alpha": THREE.OneMinusSrcAlphaFactor,
  "dst-color": THREE.DstColorFactor,
  "one-minus-dst-color": THREE.OneMinusDstColorFactor,
  "dst-alpha": THREE.DstAlphaFactor,
  "one-minus-dst-alpha": THREE.OneMinusDstAlphaFactor,
};
const WHITE = new THREE.DataTexture(new Uint8Array([255, 255, 255, 255]), 1, 1);
WHITE.needsUpdate = true;

export class Materials {
  /** A level sets this before it loads anything, since a model's own file has its shadows at full strength. */
  shadowStrength = 1;
  #time = { value: 0 };
  #sun = { toSun: { value: [0, 1, 0] }, sunlight: { value: [0, 0, 0, 1] } };
  #flipBooks = [];
  #fading = [];
  #made = new Map();
  #textures = new Set();

  /** Gives every mesh of a loaded glTF its true material. */
  async applyTo(gltf) {
    await Promise.all(descendants(gltf.scene, ({ isMesh }) => isMesh).map(async (mesh) => {
      // The first colours and UVs go with baked textures and atlases. The second are the game's.
      const { color_1: colours, uv1: uvs } = mesh.geometry.attributes;
      if (colours) mesh.geometry.setAttribute("color", colours);
      if (uvs) mesh.geometry.setAttribute("uv", uvs);
      const { wave } = "name" in mesh.userData ? mesh.userData : mesh.parent.userData;
      const key = mesh.material.uuid + JSON.stringify(wave);
      if (!this.#made.has(key)) this.#made.set(key, this.#make(mesh.material, wave, effectOf(mesh)?.period, gltf.parser));
      if (mesh.isSkinnedMesh) mesh.frustumCulled = false; // Its clips move it out of its bounds.
      mesh.material = await this.#made.get(key);
    }));
  }

  /** `sun` is as level.json and a scene's extras have it. */
  light(sun) {
    if (!sun) return;
    this.#sun.toSun.value = sun.direction;
    this.#sun.sunlight.value = [...sun.colour.map((part) => part * sun.strength), sun.ambient];
  }

  sky(images) {
    const uniforms = { sky: { value: this.#cube(images) } };
    const options = { uniforms, vertexShader: skyVertex, fragmentShader: skyFragment, depthWrite: false };
    const mesh = new THREE.Mesh(new THREE.PlaneGeometry(2, 2), new THREE.ShaderMaterial(options));
    return Object.assign(mesh, { frustumCulled: false, renderOrder: -1 });
  }

  update(seconds) {
    this.#time.value = seconds;
    for (const { map, frames, fps } of this.#flipBooks) map.value = frames[Math.floor(seconds * fps) % frames.length];
    for (const { colour, keys, period } of this.#fading) colour.value = valuesAt(keys, turnAt(seconds, period).time);
  }

  dispose() {
    for (const texture of this.#textures) texture.dispose();
  }

  async #make(standIn, wave, period, parser) {
    const extras = standIn.userData;
    const load = async (reference) => reference && parser.getDependency("texture", reference.index);
    const uniforms = {
      time: this.#time,
      ...this.#sun,
      map: { value: this.#raw("texture" in extras ? await load(extras.texture) : standIn.map) },
      colour: { value: extras.colour ?? [1, 1, 1, 1] },
      emissive: { value: extras.emissive ?? [0, 0, 0] },
      scroll: { value: extras.scroll ?? [0, 0] },
      cutoff: { value: extras.cutoff ?? 0 },
      strength: { value: extras.blend === "shadow" ? this.shadowStrength : 1 },
      waveAmplitude: { value: wave ? [...wave.amplitude, wave.frequency] : [0, 0, 0, 0] },
      waveGradient: { value: wave ? [...wave.gradient, wave.phase] : [0, 0, 0, 0] },
    };
    if (extras.colour_keys) this.#fading.push({ colour: uniforms.colour, keys: extras.colour_keys, period });
    if (extras.flipbook) {
      const frames = (await Promise.all(extras.flipbook.frames.map(load))).map((frame) => this.#raw(frame));
      this.#flipBooks.push({ map: uniforms.map, frames, fps: extras.flipbook.fps });
    }
    if (extras.reflection) {
      const faces = await Promise.all(extras.reflection.faces.map(load));
      uniforms.probe = { value: this.#cube(faces.map((face) => face.image)) };
      uniforms.tint = { value: [...extras.reflection.tint, extras.reflection.amount] };
    }
    const defines = {
      LIT: "emissive" in extras,
      SPHERE_MAPPED: "sphere_mapped" in extras,
      MIRROR: "reflection" in extras,
      BLENDED: "factors" in extras,
    };
    const shaders = { vertexShader: surfaceVertex, fragmentShader: surfaceFragment };
    const blending = extras.factors && {
      transparent: true,
      blending: THREE.CustomBlending,
      blendSrc: FACTORS[extras.factors.source],
      blendDst: FACTORS[extras.factors.destination],
      blendSrcAlpha: THREE.ZeroFactor,
      blendDstAlpha: THREE.OneFactor,
      depthWrite: extras.depth_write,
      polygonOffset: true, // Shadows lie in the floor that they darken.
      polygonOffsetUnits: -4,
    };
    return new THREE.ShaderMaterial({ uniforms, defines, side: standIn.side, userData: extras, ...shaders, ...blending });
  }

  #raw(texture) {
    if (!texture) return WHITE;
    texture.colorSpace = THREE.NoColorSpace;
    this.#textures.add(texture);
    return texture;
  }

  #cube(images) {
    return Object.assign(this.#raw(new THREE.CubeTexture(images)), { needsUpdate: true });
  }
}
