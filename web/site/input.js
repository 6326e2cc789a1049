// The host's keyboard and clipboard, and how the focus enters and leaves the PC.

import { element, focusScreen, hasSelection } from "./page.js";

/** @typedef {import("./runner.js").Runner} Runner */

const IS_MAC = /Mac|iPhone|iPad/.test(navigator.platform);
const MODIFIERS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock"];

/**
 * Whether the browser should handle this key: fullscreen, paste, or copying selected text.
 * @param {KeyboardEvent} event
 */
function isForBrowser(event) {
  /** @type {(letter: string) => boolean} A layout without Latin letters has its shortcuts in the US places. */
  const isCtrlAnd = (letter) =>
    event.ctrlKey && (/^[a-z]$/i.test(event.key) ? event.key.toUpperCase() === letter : event.code === `Key${letter}`);
  const isPaste = event.shiftKey && (event.code === "Insert" || isCtrlAnd("V"));
  const isFullscreen = event.code === "F11" && !event.ctrlKey && !event.shiftKey;
  return event.metaKey || isFullscreen || isPaste || (isCtrlAnd("C") && hasSelection());
}

/** Moves the focus to the button of a message, or else to the first of the page's. */
async function leaveScreen() {
  const firstButton = (/** @type {string} */ selector) =>
    /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]).find((button) => button.offsetParent);
  const answer = firstButton("#stage button");
  if (!answer && document.fullscreenElement) {
    await document.exitFullscreen();
  }
  (answer ?? firstButton("nav button:enabled"))?.focus();
}

/** Tab stops at the screen without entering it, so that the keyboard can get past it, and out of a frame. */
function attachFocus() {
  const screen = element("screen");
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.shiftKey && event.code === "Escape") {
      // Left to the browser, this opens its task manager.
      event.preventDefault();
      event.stopPropagation();
      if (screen.contains(document.activeElement)) {
        leaveScreen();
      }
    } else if (event.target === screen) {
      event.stopPropagation();
      if (event.key === "Enter" || event.key === " ") {
        event.preventDefault();
        focusScreen();
      }
    }
  };
  addEventListener("keydown", onKey, { capture: true });
  screen.addEventListener("click", () => hasSelection() || focusScreen());
}

/**
 * A browser joins a dead key to the next one only in a text field, so an invisible field has the focus.
 * @param {Runner} runner
 */
export function attachKeyboard(runner) {
  const screen = element("screen");
  const field = /** @type {HTMLTextAreaElement} */ (element("typing"));
  let followsDeadKey = false;
  attachFocus();

  screen.addEventListener("keydown", (event) => {
    const isComposed = event.isComposing || event.key === "Process" || (followsDeadKey && event.key.length === 1);
    if (!MODIFIERS.includes(event.key)) {
      followsDeadKey = event.key === "Dead";
    }
    if (isForBrowser(event)) {
      return;
    }
    if (!MODIFIERS.includes(event.key)) {
      focusScreen();
    }
    if (isComposed || event.key === "Dead") {
      return;
    }
    event.preventDefault();
    // The emulated keyboard does its own repeating.
    if (!event.repeat) {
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
  screen.addEventListener("focusout", (event) => {
    if (![field, element("text")].includes(/** @type {HTMLElement} */ (event.relatedTarget))) {
      runner.send("let_go");
    }
  });

  const takeComposed = () => {
    for (const key of field.value) {
      runner.send("press", { code: "", key, is_mac: IS_MAC });
      runner.send("release", { code: "" });
    }
    field.value = "";
    followsDeadKey = false;
  };
  field.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || takeComposed());
  field.addEventListener("compositionend", takeComposed);

  document.addEventListener("paste", (event) => {
    event.preventDefault();
    runner.send("paste", { text: event.clipboardData?.getData("text/plain") ?? "" });
  });
}
