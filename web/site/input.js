// The host's keyboard, pointer and clipboard.

import { element, focusScreen } from "./page.js";

/** @typedef {import("./runner.js").Runner} Runner */

/** How far a wheel or a touchpad scrolls for one press of an arrow key. */
const PIXELS_PER_NOTCH = 50;
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

/**
 * Whether the browser should handle this key: fullscreen, paste, or copying selected text.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  const isPaste = event.shiftKey && (event.code === "Insert" || (event.ctrlKey && event.code === "KeyV"));
  const isCopy = event.ctrlKey && event.code === "KeyC" && !getSelection()?.isCollapsed;
  return event.metaKey || event.code === "F11" || isPaste || isCopy;
}

/** @param {Runner} runner */
export function attachKeyboard(runner) {
  const screen = element("screen");
  screen.addEventListener("keydown", (event) => {
    if (event.shiftKey && event.code === "Escape") {
      element("files").focus();
    } else if (!isForBrowser(event)) {
      // The browser must see a dead key to combine it with the next key.
      if (event.key !== "Dead") {
        event.preventDefault();
      }
      if (!event.shiftKey && !event.ctrlKey) {
        getSelection()?.removeAllRanges();
      }
      runner.send("press", { code: event.code, key: event.key, is_mac: IS_MAC });
    }
  });
  screen.addEventListener("keyup", (event) => {
    // macOS reports no release while Command is down.
    if (event.key === "Meta") {
      runner.send("let_go");
    } else {
      runner.send("release", { code: event.code });
    }
    if (event.key === "Alt") {
      event.preventDefault();
    }
  });
  screen.addEventListener("blur", () => runner.send("let_go"));
  document.addEventListener("paste", (event) => {
    runner.send("paste", { text: event.clipboardData?.getData("text/plain") ?? "" });
  });
}

/** @param {Runner} runner */
export function attachPointer(runner) {
  const screen = element("screen");
  /**
   * With Shift held, or if the program does not use the mouse, the pointer selects text instead.
   * @param {MouseEvent} event
   */
  const isForProgram = (event) => runner.programUsesMouse && !event.shiftKey;
  /** @param {PointerEvent} event */
  const report = (event) => {
    const box = screen.getBoundingClientRect();
    const x = (event.clientX - box.left) / box.width;
    const y = (event.clientY - box.top) / box.height;
    runner.send("point", { x, y, buttons: isForProgram(event) ? event.buttons : 0 });
  };
  screen.addEventListener("pointerdown", (event) => {
    if (isForProgram(event)) {
      event.preventDefault();
      getSelection()?.removeAllRanges();
      focusScreen();
      screen.setPointerCapture(event.pointerId);
      report(event);
    }
  });
  screen.addEventListener("pointermove", (event) => isForProgram(event) && report(event));
  screen.addEventListener("pointerup", report);
  screen.addEventListener("pointercancel", report);
  screen.addEventListener("contextmenu", (event) => isForProgram(event) && event.preventDefault());

  let scrolled = 0;
  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!isForProgram(event) || event.ctrlKey) {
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
  screen.addEventListener("wheel", onWheel, { passive: false });
}
