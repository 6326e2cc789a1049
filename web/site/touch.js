// A finger on the picture, as the mouse.

/** @typedef {import("./runner.js").Runner} Runner */

/** A finger that rests this long presses the right button. */
const LONG_PRESS_MILLIS = 500;
/** A finger that moves further than this drags with the left button. */
const DRAG_PIXELS = 10;
const LEFT = 1;
const RIGHT = 2;

/** One touch. It presses no button until it turns out to be a tap, a drag or a long press. */
export class Finger {
  buttons = 0;

  /**
   * @param {Runner} runner
   * @param {PointerEvent} start
   */
  constructor(runner, start) {
    this.runner = runner;
    this.start = start;
    this.timer = setTimeout(() => this.press(RIGHT), LONG_PRESS_MILLIS);
    runner.point(start, 0);
  }

  /** @param {number} button */
  press(button) {
    clearTimeout(this.timer);
    if (!this.buttons) {
      this.buttons = button;
      this.runner.point(this.start, button);
    }
  }

  /** @param {PointerEvent} event */
  move(event) {
    if (Math.hypot(event.clientX - this.start.clientX, event.clientY - this.start.clientY) > DRAG_PIXELS) {
      this.press(LEFT);
    }
    if (this.buttons) {
      this.last = event;
      this.runner.point(event, this.buttons);
    }
  }

  /** @param {PointerEvent} event */
  lift(event) {
    clearTimeout(this.timer);
    if (event.type === "pointerup") {
      this.press(event.timeStamp - this.start.timeStamp < LONG_PRESS_MILLIS ? LEFT : RIGHT);
    }
    this.runner.point(this.last ?? this.start, 0);
  }
}

/** A touch in the menu, whose rows are lower than a finger. It moves the selection, and chooses where it is lifted. */
export class ChoosingFinger {
  /**
   * @param {Runner} runner
   * @param {PointerEvent} start
   */
  constructor(runner, start) {
    this.runner = runner;
    this.start = start;
    this.move(start);
  }

  /** @param {PointerEvent} event */
  move(event) {
    this.runner.point(event, 0);
  }

  /** @param {PointerEvent} event */
  lift(event) {
    if (event.type === "pointerup") {
      this.runner.point(event, LEFT);
      this.runner.point(event, 0);
    }
  }
}

/** A touch while the mouse is captured. The picture is a touchpad, where only a finger that stays in place clicks. */
export class SteeringFinger extends Finger {
  /** @param {PointerEvent} event */
  move(event) {
    const before = this.last ?? this.start;
    if (this.last || Math.hypot(event.clientX - before.clientX, event.clientY - before.clientY) > DRAG_PIXELS) {
      clearTimeout(this.timer);
      this.last = event;
      const along = (/** @type {"clientX" | "clientY"} */ axis) => Math.round(event[axis]) - Math.round(before[axis]);
      this.runner.send("mouse_by", { x: along("clientX"), y: along("clientY") });
    }
  }

  /** @param {PointerEvent} event */
  lift(event) {
    if (!this.last || this.buttons) {
      super.lift(event);
    }
  }
}
