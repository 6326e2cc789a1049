// Connects the page's controls to the machine, and starts the program named in the URL.

import { Core } from "./core.js";
import { MENU, diskFromUrl } from "./disk.js";
import { FilesDialog } from "./files.js";
import { attachKeyboard } from "./input.js";
import { Keyboard } from "./keyboard.js";
import { linkMistakes } from "./link.js";
import { describe, dismissError, element, focusScreen, showError } from "./page.js";
import { attachPointer } from "./pointer.js";
import { Session } from "./session.js";

const IS_EMBEDDED = window !== top;

/**
 * Adds a click handler that first returns the keyboard focus to the emulated screen.
 * @param {string} id
 * @param {() => unknown} action
 */
function onClick(id, action) {
  element(id).addEventListener("click", () => {
    focusScreen();
    return action();
  });
}

/**
 * @param {string} id
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} apply
 */
function makeToggle(id, isOn, apply) {
  const show = () => {
    element(id).setAttribute("aria-pressed", String(isOn));
    apply(isOn);
  };
  show();
  onClick(id, () => {
    isOn = !isOn;
    show();
  });
}

async function goFullscreen() {
  await element("machine").requestFullscreen();
  // Where supported, the lock sends Esc and the browser's shortcuts to the program. Holding Esc exits.
  await /** @type {any} */ (navigator).keyboard?.lock().catch(() => {});
}

/**
 * The picture comes first. Where the keys would leave it too small, they start hidden and open in fullscreen.
 * @param {import("./runner.js").Runner} runner
 */
function attachScreenKeyboard(runner) {
  const keyboard = new Keyboard(runner);
  keyboard.show(matchMedia("(pointer: coarse)").matches);
  if (keyboard.crowdsPicture()) {
    keyboard.show(false);
  }
  onClick("keys", async () => {
    keyboard.show(!keyboard.isShown);
    if (keyboard.crowdsPicture() && document.fullscreenEnabled) {
      await goFullscreen();
      const hide = () => {
        if (!document.fullscreenElement) {
          keyboard.show(false);
          document.removeEventListener("fullscreenchange", hide);
        }
      };
      document.addEventListener("fullscreenchange", hide);
    }
  });
}

/** @param {Session} session */
async function paste(session) {
  const text = await navigator.clipboard?.readText().catch(() => undefined);
  if (text === undefined) {
    throw new Error("The browser blocks this button from the clipboard. Paste with Shift+Insert, or ⌘V on a Mac.");
  }
  session.runner.send("paste", { text });
}

/** @param {Session} session */
function acceptFiles(session) {
  const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
  /** @param {FileList | null | undefined} files */
  const take = (files) => {
    focusScreen();
    return files?.length ? session.openFiles([...files]) : undefined;
  };
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = "";
  });
  // The browser allows a drop only if the most recent of these two events was cancelled.
  for (const move of ["dragenter", "dragover"]) {
    addEventListener(move, (event) => {
      event.preventDefault();
      document.body.classList.add("dropping");
    });
  }
  addEventListener("dragleave", () => document.body.classList.remove("dropping"));
  addEventListener("drop", (event) => {
    event.preventDefault();
    document.body.classList.remove("dropping");
    take(event.dataTransfer?.files);
  });
}

/** @param {Session} session */
function attachControls(session) {
  const { runner } = session;
  const files = new FilesDialog(session);
  onClick("menu", () => session.start(MENU));
  onClick("programs", () => session.start({ ...session.disk, launch: { ...session.disk.launch, args: "browse" } }));
  onClick("again", () => session.start(session.disk));
  onClick("swap", () => session.swapDiskette());
  onClick("save", () => session.save());
  onClick("load", () => session.load());
  onClick("files", () => files.show());
  onClick("carry-over", () => session.carryOver());
  onClick("decline", () => (element("offer").hidden = true));
  onClick("paste", () => paste(session));
  onClick("fullscreen", goFullscreen);
  onClick("dismiss", dismissError);
  makeToggle("sound", true, (isOn) => (runner.sound.isEnabled = isOn));
  attachScreenKeyboard(runner);
  element("fullscreen").hidden = !document.fullscreenEnabled;
  // A click beside the picture must not take the keyboard focus away from the screen.
  element("viewport").addEventListener("click", (event) => event.target === element("viewport") && focusScreen());
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, () => runner.sound.unlock(), { capture: true });
  }
}

/** @param {Session} session */
async function openAddress(session) {
  const address = new URL(location.href);
  const mistakes = linkMistakes(address);
  try {
    await session.start(await diskFromUrl(address));
  } catch (error) {
    await session.start(MENU);
    mistakes.push(describe(error));
  }
  if (mistakes.length) {
    showError(mistakes.join("\n"));
  }
}

async function main() {
  document.body.classList.toggle("embedded", IS_EMBEDDED);
  const session = new Session(await Core.load());
  attachControls(session);
  attachKeyboard(session.runner);
  attachPointer(session.runner);
  acceptFiles(session);
  await openAddress(session);
  // In a frame, this would steal the focus from the surrounding page.
  if (!IS_EMBEDDED) {
    focusScreen();
  }
}

addEventListener("error", (event) => event.error && showError(event.error));
addEventListener("unhandledrejection", (event) => showError(event.reason));
main();
