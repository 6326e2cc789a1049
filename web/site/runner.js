// Runs the machine in real time. Sleeps until the machine's next event, and while the tab is hidden.

import { element, notify, showError } from "./page.js";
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

  /**
   * @param {import("./core.js").Core} core
   * @param {(status: import("./core.js").Reply) => void} onStatus
   */
  constructor(core, onStatus) {
    this.core = core;
    this.onStatus = onStatus;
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
      this.expectAnswer(request, fields);
      this.schedule();
    }
  }

  readTextSoon() {
    this.textTimer ||= setTimeout(() => {
      this.textTimer = 0;
      this.screen.readText();
    }, TEXT_MILLIS);
  }

  /**
   * Tells the screen reader's text of an input that the program may answer.
   * @param {string} request
   * @param {Fields} fields
   */
  expectAnswer(request, { key, name, text, is_down, buttons }) {
    if (request === "press" || request === "paste" || is_down || buttons) {
      this.screen.speech.noteInput((key ?? name) === "Enter" || /[\r\n]/.test(text ?? ""));
      this.readTextSoon();
    }
  }

  catchUp() {
    const now = performance.now();
    const millis = document.hidden || this.isPaused ? 0 : now - this.lastRunAt;
    this.lastRunAt = now;
    const status = this.core.ask("run", { millis, listens: this.sound.isOn });
    this.sound.play(status.bytes);
    for (const notice of status.notices) {
      notify(notice);
    }
    this.programUsesMouse = status.mouse !== "nothing";
    element("screen").dataset.mouse = status.mouse;
    this.onStatus(status);
    return status.wait;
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
