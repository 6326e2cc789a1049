// Runs the machine in real time. Sleeps until the machine's next event, and while the tab is hidden.

import { download, element, notify, showError } from "./page.js";
import { Screen } from "./screen.js";
import { Sound } from "./sound.js";

/** @typedef {Record<string, any>} Fields */

const FRAME_MILLIS = 17;
const TEXT_MILLIS = 250;

export class Runner {
  sound = new Sound();
  /** The real time up to which the machine has run. */
  lastRunAt = performance.now();
  timer = 0;
  frame = 0;
  textTimer = 0;
  isStarted = false;
  isPaused = false;
  /** Whether the host's pointer goes to the program. */
  programUsesMouse = false;
  hasMenu = false;
  /** Whether the visitor has done anything since the start. */
  hasHadInput = false;
  /** What the last checkpoint for rewinding has cost, which the core cannot measure. */
  updateMillis = 0;
  /** @type {((status: import("./core.js").Reply) => void)[]} They must not send anything before they return. */
  listeners = [];

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.core = core;
    this.screen = new Screen(core, () => this.schedule());
    document.addEventListener("visibilitychange", () => this.resume());
  }

  /** @param {boolean} isPaused */
  setPaused(isPaused) {
    this.send("let_go");
    this.isPaused = isPaused;
    this.resume();
  }

  /** Resumes from now, without catching up on the time spent paused. */
  resume() {
    this.lastRunAt = performance.now();
    this.schedule();
  }

  schedule(millis = 0) {
    clearTimeout(this.timer);
    if (!this.isStarted || this.isPaused || document.hidden) {
      return;
    }
    if (millis > FRAME_MILLIS) {
      this.timer = setTimeout(() => this.tick(), millis);
      return;
    }
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.tick();
    });
  }

  /**
   * Runs the machine up to the present, then sends it an input.
   * @param {string} request
   * @param {Fields} [fields]
   */
  send(request, fields = {}) {
    if (this.isStarted) {
      this.catchUp();
      this.core.ask(request, fields);
      this.noteInput(request, fields);
      this.schedule();
    }
  }

  /**
   * @param {MouseEvent} place
   * @param {number} buttons
   */
  point(place, buttons) {
    const box = element("screen").getBoundingClientRect();
    this.send("point", { x: (place.clientX - box.left) / box.width, y: (place.clientY - box.top) / box.height, buttons });
  }

  readTextSoon() {
    this.textTimer ||= setTimeout(() => {
      this.textTimer = 0;
      this.screen.readText();
    }, TEXT_MILLIS);
  }

  /**
   * Notes a press, which the program may answer.
   * @param {string} request
   * @param {Fields} fields
   */
  noteInput(request, { key, name, text, is_down, buttons, pads }) {
    const isPadUsed = pads?.some((/** @type {Fields} */ pad) => pad.pressed.length || pad.stick.some(Boolean));
    if (["press", "paste", "button"].includes(request) || is_down || buttons || isPadUsed) {
      this.hasHadInput = true;
      this.screen.speech.noteInput((key ?? name) === "Enter" || /[\r\n]/.test(text ?? ""));
      this.readTextSoon();
    }
  }

  catchUp() {
    const now = performance.now();
    const millis = document.hidden || this.isPaused ? 0 : now - this.lastRunAt;
    this.lastRunAt = now;
    const ran = this.core.ask("run", { millis, listens: this.sound.isOn, update_millis: this.updateMillis });
    this.sound.play(ran.bytes, ran.volume);
    if (ran.failure) {
      showError(ran.failure);
    }
    const started = performance.now();
    const status = this.core.ask("update");
    this.updateMillis = performance.now() - started;
    if (status.bytes.length) {
      download("b800 screenshot.png", status.bytes);
    }
    // An old notice would cover the menu.
    if (status.notices.length || (status.has_menu && !this.hasMenu)) {
      notify(status.notices.join("\n"));
    }
    this.programUsesMouse = status.mouse !== "nothing";
    this.hasMenu = status.has_menu;
    element("screen").dataset.mouse = status.mouse;
    for (const listener of this.listeners) {
      listener(status);
    }
    return ran.is_sounding ? 0 : status.wait;
  }

  tick() {
    if (!this.isStarted) {
      return;
    }
    try {
      const wait = this.catchUp();
      if (this.screen.draw()) {
        this.readTextSoon();
      }
      this.schedule(wait);
    } catch (error) {
      this.isStarted = false;
      showError(error);
    }
  }
}
