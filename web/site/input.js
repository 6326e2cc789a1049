// The host's keyboard, pointer and clipboard.

import { element, focusScreen } from "./page.js";

/** @typedef {import("./player.js").Player} Player */

/** How far a wheel or a touchpad scrolls for one tap of an arrow key. */
const PIXELS_PER_NOTCH = 50;
const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);

/**
 * Fullscreen, pasting, and copying what is selected.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  const isPaste = event.shiftKey && (event.code === "Insert" || (event.ctrlKey && event.code === "KeyV"));
  const isCopy = event.ctrlKey && event.code === "KeyC" && !getSelection()?.isCollapsed;
  return event.metaKey || event.code === "F11" || isPaste || isCopy;
}

/** @param {Player} player */
export function attachKeyboard(player) {
  const screen = element("screen");
  screen.addEventListener("keydown", (event) => {
    if (event.shiftKey && event.code === "Escape") {
      element("files").focus();
    } else if (!isForBrowser(event)) {
      // Left to the browser, a dead key is joined with the next one.
      if (event.key !== "Dead") {
        event.preventDefault();
      }
      if (!event.shiftKey && !event.ctrlKey) {
        getSelection()?.removeAllRanges();
      }
      player.send("press", { code: event.code, key: event.key, is_mac: IS_MAC });
    }
  });
  screen.addEventListener("keyup", (event) => {
    // macOS reports no release while Command is down.
    if (event.key === "Meta") {
      player.send("let_go");
    } else {
      player.send("release", { code: event.code });
    }
    if (event.key === "Alt") {
      event.preventDefault();
    }
  });
  screen.addEventListener("blur", () => player.send("let_go"));
  document.addEventListener("paste", (event) => {
    player.send("paste", { text: event.clipboardData?.getData("text/plain") ?? "" });
  });
}

/** @param {Player} player */
export function attachPointer(player) {
  const screen = element("screen");
  /**
   * With Shift, or where no program takes it, the pointer selects text.
   * @param {MouseEvent} event
   */
  const isForProgram = (event) => player.takesMouse && !event.shiftKey;
  /** @param {PointerEvent} event */
  const report = (event) => {
    const box = screen.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    player.send("point", { x, y, buttons: isForProgram(event) ? event.buttons : 0 });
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
  const turn = (event) => {
    if (!isForProgram(event) || event.ctrlKey) {
      return;
    }
    event.preventDefault();
    scrolled += event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_NOTCH);
    if (Math.abs(scrolled) >= PIXELS_PER_NOTCH) {
      for (const isDown of [true, false]) {
        player.send("touch", { name: scrolled < 0 ? "Up" : "Down", is_down: isDown });
      }
      scrolled = 0;
    }
  };
  screen.addEventListener("wheel", turn, { passive: false });
}
