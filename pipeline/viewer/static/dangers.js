// What ends a walk: a level's kill volumes, and a fall out of the level. level.json says where those are.

import * as THREE from "three";
import { posed } from "./nodes.js";
import { t } from "./words.js";

export class Dangers {
  #volumes;
  #fallLimit;
  #height;

  constructor(level) {
    this.#height = level.size;
    this.#fallLimit = level.manifest.fall_limit ?? -Infinity;
    const killing = level.present(level.manifest.volumes).filter(({ kind, box, scale }) => kind === "kill" && box && scale.every(Boolean));
    this.#volumes = killing.map((volume) => {
      const place = posed(new THREE.Object3D(), volume);
      place.updateMatrix();
      return { name: volume.label ?? volume.name, inverse: place.matrix.invert(), box: new THREE.Box3().setFromArray([...volume.box.min, ...volume.box.max]) };
    });
  }

  /** Returns the name of a kill volume that a body touches between its feet and its eyes. */
  #killerAt(feet) {
    const touches = ({ inverse, box }) => {
      const [low, high] = [0, this.#height].map((up) => feet.clone().setY(feet.y + up).applyMatrix4(inverse));
      const entry = new THREE.Ray(low, high.clone().sub(low).normalize()).intersectBox(box, new THREE.Vector3());
      return box.containsPoint(low) || (entry && entry.distanceTo(low) <= high.distanceTo(low));
    };
    return this.#volumes.find(touches)?.name;
  }

  /** Returns the sentence that says why a body must go back, or nothing. A body that only walks downhill is not falling. */
  reasonAt(feet, home, isFalling, isBelowEverything) {
    const name = this.#killerAt(feet);
    // A spawn that lies in a kill volume would otherwise hold the body for ever.
    if (name && name !== this.#killerAt(home)) return t("You touched the kill volume {name}, and are back at the start.", { name });
    const hasLeft = isBelowEverything || (isFalling && feet.y < this.#fallLimit);
    return hasLeft ? t("You fell out of the level, and are back at the start.") : "";
  }
}
