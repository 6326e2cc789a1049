// The focus, notices, errors and downloads. Messages are always set as text, never as HTML.

export const IS_EMBEDDED = window !== top;
const NOTICE_MILLIS = 4000;
let noticeTimer = 0;

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} id
 * @param {boolean} isOn
 */
export function setPressed(id, isOn) {
  if (element(id).getAttribute("aria-pressed") !== String(isOn)) {
    element(id).setAttribute("aria-pressed", String(isOn));
  }
}

/** Gives the keyboard to the PC. This ends a selection. */
export function focusScreen() {
  element("typing").focus({ preventScroll: true });
}

/** Whether some of the screen's text is selected. */
export function hasSelection() {
  const selection = getSelection();
  return Boolean(selection && !selection.isCollapsed && selection.containsNode(element("text"), true));
}

export function clearSelection() {
  element("text").focus({ preventScroll: true });
  getSelection()?.removeAllRanges();
}

/** @param {string} text */
export function notify(text) {
  element("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (element("notice").textContent = ""), NOTICE_MILLIS);
}

/**
 * With no arguments, it hides the bar.
 * @param {string} [text]
 * @param {number} [share] From 0 to 1.
 */
export function showProgress(text = "", share = 0) {
  element("progress").hidden = !text;
  element("progress-text").textContent = text;
  element("progress-bar").setAttribute("value", String(share));
}

/** @param {unknown} error */
export function describe(error) {
  if (error instanceof WebAssembly.RuntimeError) {
    return "b800 has crashed or run out of memory. Reload the page.";
  }
  return error instanceof Error ? error.message || error.name : String(error ?? "Something has failed.");
}

/**
 * Shows an error until the visitor dismisses it.
 * @param {unknown} error
 */
export function showError(error) {
  element("cause").textContent = describe(error);
  element("problem").hidden = false;
  element("loading").hidden = true;
}

export function dismissError() {
  element("problem").hidden = true;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function download(name, bytes) {
  const TIME_TO_START_MILLIS = 60_000;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([bytes]));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIME_TO_START_MILLIS);
}
