// The host's mouse, wheel and touch screen.

import { clearSelection, element, focusScreen } from "./page.js";

/** @typedef {import("./runner.js").Runner} Runner */

/** How far a wheel or a touchpad scrolls for one press of an arrow key. */
const PIXELS_PER_NOTCH = 50;
/** A finger that rests this long presses the right button. */
const LONG_PRESS_MILLIS = 500;
/** A finger that moves further than this drags with the left button. */
const DRAG_PIXELS = 10;
const LEFT = 1;
const RIGHT = 2;

/**
 * With Shift held, or if the program does not use the mouse, the pointer selects text instead.
 * @param {Runner} runner
 * @param {MouseEvent} event
 */
function isForProgram(runner, event) {
  return runner.programUsesMouse && !event.shiftKey;
}

/**
 * @param {Runner} runner
 * @param {MouseEvent} place
 * @param {number} buttons
 */
function point(runner, place, buttons) {
  const box = element("screen").getBoundingClientRect();
  runner.send("point", { x: (place.clientX - box.left) / box.width, y: (place.clientY - box.top) / box.height, buttons });
}

/** One touch. It presses no button until it turns out to be a tap, a drag or a long press. */
class Finger {
  buttons = 0;

  /**
   * @param {Runner} runner
   * @param {PointerEvent} start
   */
  constructor(runner, start) {
    this.runner = runner;
    this.start = start;
    this.timer = setTimeout(() => this.press(RIGHT), LONG_PRESS_MILLIS);
    point(runner, start, 0);
  }

  /** @param {number} button */
  press(button) {
    clearTimeout(this.timer);
    if (!this.buttons) {
      this.buttons = button;
      point(this.runner, this.start, button);
    }
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (Math.hypot(event.clientX - this.start.clientX, event.clientY - this.start.clientY) > DRAG_PIXELS) {
      this.press(LEFT);
    }
    if (this.buttons) {
      this.last = event;
      point(this.runner, event, this.buttons);
    }
  }

  /** @param {PointerEvent} event */
  lift(event) {
    clearTimeout(this.timer);
    if (event.type === "pointerup") {
      this.press(event.timeStamp - this.start.timeStamp < LONG_PRESS_MILLIS ? LEFT : RIGHT);
    }
    point(this.runner, this.last ?? this.start, 0);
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
  /** @type {Finger | undefined} */
  let finger;
  screen.addEventListener("pointerdown", (event) => {
    if (!isForProgram(runner, event)) {
      // Shift would extend an old selection, and not start one here.
      if (runner.programUsesMouse) {
        clearSelection();
      }
      return;
    }
    event.preventDefault();
    focusScreen();
    screen.setPointerCapture(event.pointerId);
    if (event.pointerType === "touch") {
      finger ??= new Finger(runner, event);
    } else {
      point(runner, event, event.buttons);
    }
  });
  screen.addEventListener("pointermove", (event) => {
    if (event.pointerId === finger?.start.pointerId) {
      finger.move(event);
    } else if (event.pointerType !== "touch" && isForProgram(runner, event)) {
      point(runner, event, event.buttons);
    }
  });
  /** @param {PointerEvent} event */
  const onEnd = (event) => {
    if (event.pointerId === finger?.start.pointerId) {
      finger.lift(event);
      finger = undefined;
    } else if (event.pointerType !== "touch") {
      point(runner, event, isForProgram(runner, event) ? event.buttons : 0);
    }
  };
  screen.addEventListener("pointerup", onEnd);
  screen.addEventListener("pointercancel", onEnd);
  screen.addEventListener("contextmenu", (event) => isForProgram(runner, event) && event.preventDefault());
  // A long press would select a word.
  screen.addEventListener("selectstart", (event) => finger && event.preventDefault());
  attachWheel(runner);
}
