// The host's mouse, wheel and touch screen.

import { clearSelection, element, focusScreen, hasSelection } from "./page.js";
import { ChoosingFinger, Finger, SteeringFinger } from "./touch.js";

/** @typedef {import("./runner.js").Runner} Runner */

/** How far a wheel or a touchpad scrolls for one press of an arrow key. */
const PIXELS_PER_NOTCH = 50;

/**
 * With Shift held, or if the program does not use the mouse, the pointer selects text instead.
 * @param {Runner} runner
 * @param {MouseEvent} event
 */
function isForProgram(runner, event) {
  return runner.programUsesMouse && (!event.shiftKey || Boolean(document.pointerLockElement));
}

/** Locks the pointer while the core wants the mouse captured. */
class Capture {
  isWanted = false;
  /** A finger needs no lock. */
  isByTouch = false;

  /** @param {Runner} runner */
  constructor(runner) {
    const free = () => runner.send("free_mouse");
    runner.listeners.push(({ captures_mouse }) => {
      if (captures_mouse && !this.isWanted && !this.isByTouch) {
        Promise.resolve().then(() => element("screen").requestPointerLock()).catch(free);
      } else if (!captures_mouse && document.pointerLockElement) {
        document.exitPointerLock();
      }
      this.isWanted = captures_mouse;
    });
    document.addEventListener("pointerlockchange", () => document.pointerLockElement || free());
    document.addEventListener("pointerlockerror", free);
  }
}

/** @param {Runner} runner */
function attachWheel(runner) {
  let scrolled = 0;
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!isForProgram(runner, event) || event.ctrlKey) {
      return;
    }
    event.preventDefault();
    scrolled += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_NOTCH);
    if (Math.abs(scrolled) >= PIXELS_PER_NOTCH) {
      for (const isDown of [true, false]) {
        runner.send("touch", { name: scrolled < 0 ? "Up" : "Down", is_down: isDown });
      }
      scrolled = 0;
    }
  };
  element("screen").addEventListener("wheel", onWheel, { passive: false });
}

/** @param {Runner} runner */
export function attachPointer(runner) {
  const screen = element("screen");
  const capture = new Capture(runner);
  /** @type {Finger | ChoosingFinger | undefined} */
  let finger;
  /**
   * A program without a mouse leaves the pointer to the browser, but a click may still open the menu.
   * @param {PointerEvent} event
   */
  const report = (event) => {
    const isForBrowser = !isForProgram(runner, event) && (event.shiftKey || hasSelection());
    runner.point(event, isForBrowser ? 0 : event.buttons);
  };
  screen.addEventListener("pointerdown", (event) => {
    capture.isByTouch = event.pointerType === "touch";
    if (!isForProgram(runner, event)) {
      // Shift would extend an old selection, and not start one here.
      if (runner.programUsesMouse) {
        clearSelection();
      }
      report(event);
      return;
    }
    event.preventDefault();
    focusScreen();
    if (!document.pointerLockElement) {
      screen.setPointerCapture(event.pointerId);
    }
    if (capture.isByTouch) {
      finger ??= new (runner.hasMenu ? ChoosingFinger : capture.isWanted ? SteeringFinger : Finger)(runner, event);
    } else {
      report(event);
    }
  });
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerId === finger?.start.pointerId) {
      finger.move(event);
    } else if (event.pointerType !== "touch" && (isForProgram(runner, event) || !event.shiftKey)) {
      if (document.pointerLockElement) {
        runner.send("mouse_by", { x: event.movementX, y: event.movementY });
      }
      report(event);
    }
  });
  /** @param {PointerEvent} event */
  const onEnd = (event) => {
    if (event.pointerId === finger?.start.pointerId) {
      finger.lift(event);
      finger = undefined;
    } else if (!finger) {
      report(event);
    }
  };
  screen.addEventListener("pointerup", onEnd);
  screen.addEventListener("pointercancel", onEnd);
  screen.addEventListener("contextmenu", (event) => {
    if (isForProgram(runner, event) || !(event.shiftKey || hasSelection() || capture.isByTouch)) {
      event.preventDefault();
    }
  });
  // A long press would select a word.
  screen.addEventListener("selectstart", (event) => finger && event.preventDefault());
  attachWheel(runner);
}
