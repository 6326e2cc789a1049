// Keeps the machine in step with the clock. It sleeps until something is due, and while the tab is hidden.

import { complain, element, notify } from "./page.js";
import { Screen } from "./screen.js";
import { Sound } from "./sound.js";

const FRAME_MILLIS = 17;
const TEXT_MILLIS = 250;

export class Player {
  sound = new Sound();
  /** The clock when the machine was last brought up to date. */
  caughtUp = performance.now();
  timer = 0;
  frame = 0;
  textTimer = 0;
  isStarted = false;
  /** Whether the host's pointer goes to the program. */
  takesMouse = false;

  /**
   * @param {import("./core.js").Core} core
   * @param {(status: import("./core.js").Reply) => void} onStatus
   */
  constructor(core, onStatus) {
    this.core = core;
    this.onStatus = onStatus;
    this.screen = new Screen(core, () => this.wake());
    document.addEventListener("visibilitychange", () => this.resume());
  }

  /** Goes on from this moment, with no time to make up for. */
  resume() {
    this.caughtUp = performance.now();
    this.wake();
  }

  wake(millis = 0) {
    clearTimeout(this.timer);
    if (!this.isStarted || document.hidden) {
      return;
    }
    if (millis > FRAME_MILLIS) {
      this.timer = setTimeout(() => this.round(), millis);
      return;
    }
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.round();
    });
  }

  /**
   * Gives the machine an input at this very moment.
   * @param {string} request
   * @param {object} [fields]
   */
  send(request, fields) {
    if (this.isStarted) {
      this.catchUp();
      this.core.ask(request, fields);
      this.wake();
    }
  }

  catchUp() {
    const now = performance.now();
    const millis = document.hidden ? 0 : now - this.caughtUp;
    this.caughtUp = now;
    const status = this.core.ask("run", { millis, listens: this.sound.isOn });
    this.sound.play(status.bytes);
    status.notices.forEach(notify);
    this.takesMouse = status.mouse !== "nothing";
    element("screen").dataset.mouse = status.mouse;
    this.onStatus(status);
    return status.wait;
  }

  round() {
    if (!this.isStarted) {
      return;
    }
    try {
      const wait = this.catchUp();
      if (this.screen.draw()) {
        this.textTimer ||= setTimeout(() => {
          this.textTimer = 0;
          this.screen.readText();
        }, TEXT_MILLIS);
      }
      this.wake(wait);
    } catch (error) {
      this.isStarted = false;
      complain(error);
    }
  }
}
