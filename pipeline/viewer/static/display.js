// Shows what the address asks for. The lists of subjects, modes and clips only change the address.

import * as address from "./address.js";
import { Finder } from "./finder.js";
import { Inspector } from "./inspector.js";
import { offerOverlays } from "./legend.js";
import { Level } from "./level.js";
import { notify } from "./messages.js";
import { labelOf } from "./nodes.js";
import { fill, ui } from "./page.js";
import { entryOfClip, Playback } from "./playback.js";
import { formsOf, learnForms, SearchList } from "./search.js";
import { Single } from "./single.js";
import { entryOf, faultOf, taskOf } from "./subjects.js";
import { Travel } from "./travel.js";
import { ofObject } from "./viewpoints.js";
import { t } from "./words.js";

/** Browsers refuse to change the address many times a second. */
const ADDRESS_MILLISECONDS = 300;

export class Display {
  subject = null;
  world = null;
  inspector = new Inspector();
  playback;
  #rig;
  #travel;
  #withParticles;
  #onShown;
  #subjects = [];
  #work = Promise.resolve();
  #addressTimer = null;
  #subjectList = new SearchList(ui.subject, t("Search by name or title"), (task) => this.#chooseSubject(task));
  #clipList = new SearchList(ui.clip, t("Search the clips"), (clip) => this.#choose({ clip }));
  #finder = new Finder((object) => {
    this.#travel.go(ofObject(this.world, object, this.#rig.camera.position));
    this.inspector.show(this.world, object);
  });

  constructor(rig, withParticles, onShown) {
    [this.#rig, this.#withParticles, this.#onShown] = [rig, withParticles, onShown];
    this.#travel = new Travel(rig);
    this.playback = new Playback(rig.camera);
    ui.mode.onchange = () => this.#choose({ mode: ui.mode.value });
  }

  /** The world, if that is a level. */
  get level() {
    return this.world instanceof Level ? this.world : null;
  }

  followBuild({ subjects, forms }, hasNewFiles) {
    learnForms(forms);
    this.#subjects = subjects;
    return this.#follow({ reloads: hasNewFiles });
  }

  followAddress() {
    this.#forgetMove();
    this.#follow({ movesCamera: true });
  }

  /** Puts the view into the address. A mode or a clip goes there only when the user chooses it. */
  rememberViewSoon() {
    this.#addressTimer ??= setTimeout(async () => {
      await this.#work;
      if (this.#addressTimer !== null && this.subject?.uri) {
        address.rememberSubject(this.subject);
        address.rememberView(this.#rig.view);
      }
      this.#forgetMove();
    }, ADDRESS_MILLISECONDS);
  }

  #forgetMove() {
    clearTimeout(this.#addressTimer);
    this.#addressTimer = null;
  }

  #chooseSubject(task) {
    this.#forgetMove();
    address.rememberSubject(this.#subjects.find((subject) => taskOf(subject) === task));
    address.remember({ mode: null, clip: null, eye: null, at: null });
    this.#follow();
  }

  #choose(values) {
    address.rememberSubject(this.subject);
    address.remember(values);
    this.#follow();
  }

  /** Each call waits until the calls before it have ended. */
  #follow({ reloads = false, movesCamera = false } = {}) {
    return (this.#work = this.#work.then(async () => {
      try {
        await this.#show(new address.Wish(), reloads, movesCamera);
        notify("load", "");
      } catch (error) {
        notify("load", error.message);
      }
      ui.loading.hidden = true;
    }));
  }

  async #show(wish, reloads, movesCamera) {
    const subject = wish.subject(this.#subjects), wasFound = !wish.faults.length;
    this.#subjectList.set(this.#subjects.map(entryOf), subject && taskOf(subject));
    if (!subject) return notify("address", t("Nothing has been built that can be shown."));
    const isOther = !subject.uri || subject.uri !== this.subject?.uri;
    const world = reloads || isOther ? await this.#load(subject) : this.world;
    // A mode that has just been saved in the settings is a later choice than the one in the address.
    if (!isOther && world.manifest?.mode !== this.world.manifest?.mode) wish.forget("mode");
    const modes = world.manifest?.modes ?? [], clips = world.clipsToChoose.map(entryOfClip);
    const mode = subject.uri && wish.choice("mode", modes.map((value) => ({ value, forms: formsOf(value) })), world.manifest?.mode);
    const clip = subject.uri && wish.choice("clip", clips, clips[0]?.value);
    await world.setMode?.(mode);
    await offerOverlays(world instanceof Level ? world : null);
    const boxBefore = !isOther && clip !== this.world.clipName && this.world.box;
    if (clip) world.play(clip);
    this.#enter(subject, world, isOther);
    fill(ui.mode, modes.map((name) => [name, t(name)]), mode);
    this.#clipList.set(clips, clip);
    ui.clip.parentElement.hidden = !clips.length;
    if (isOther || movesCamera) {
      this.#travel.goFirstTo(wasFound && wish.view());
      this.#forgetMove();
    } else if (clip && boxBefore) this.#travel.followBox(boxBefore);
    notify("address", [faultOf(subject), ...wish.faults].filter(Boolean).join("\n"));
    this.#onShown();
  }

  #load({ kind, uri }) {
    if (!uri) return Single.empty();
    const onProgress = (step, done, total) => {
      ui.loading.hidden = false;
      ui.step.textContent = t("Loading {step}: {done} of {total} MB", { step: t(step), done: (done / 1e6).toFixed(1), total: (total / 1e6).toFixed(1) });
      Object.assign(ui.progress, { max: total, value: done });
    };
    return (kind === "level" ? Level : Single).load(`/build/${uri}`, { onProgress, withParticles: this.#withParticles });
  }

  #enter(subject, world, isOther) {
    const label = !isOther && this.inspector.chosen && labelOf(this.inspector.chosen);
    this.inspector.close();
    if (isOther) this.playback.setPaused(false);
    if (world !== this.world) {
      this.playback.enter(world, !faultOf(subject));
      this.world?.dispose();
    }
    Object.assign(this, { subject, world });
    document.title = `${subject.title || subject.name} · meteor-pipeline`;
    this.#travel.enter(world);
    this.#finder.list(this.level);
    const again = label && this.level.presentObjects.find((object) => labelOf(object) === label);
    if (again) this.inspector.show(world, again);
  }
}
