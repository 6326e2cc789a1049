// Connects the page's controls to the machine, and starts the program named in the URL.

import { Core } from "./core.js";
import { MENU, diskFromUrl } from "./disk.js";
import { FilesDialog } from "./files.js";
import { attachGamepads } from "./gamepads.js";
import { attachKeyboard } from "./input.js";
import { Keyboard } from "./keyboard.js";
import { linkMistakes } from "./link.js";
import { IS_EMBEDDED, describe, dismissError, element, focusScreen, notify, setPressed, showError } from "./page.js";
import { attachPointer } from "./pointer.js";
import { Session } from "./session.js";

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
 * The button silences the page whatever runs, and also undoes the menu's silencing of one title.
 * @param {import("./runner.js").Runner} runner
 */
function attachSound(runner) {
  let isMuted = false;
  const isOn = () => runner.sound.isEnabled && !isMuted;
  const show = () => setPressed("sound", isOn());
  runner.listeners.push((status) => {
    isMuted = status.is_muted;
    show();
  });
  onClick("sound", () => {
    runner.sound.isEnabled = !isOn();
    if (isMuted) {
      runner.send("button", { name: "mute" });
    }
    show();
  });
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, () => runner.sound.unlock(), { capture: true });
  }
}

async function goFullscreen() {
  if (!document.fullscreenElement) {
    await element("machine").requestFullscreen();
  }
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
  onClick("home", () => session.start(MENU));
  onClick("programs", () => session.start({ ...session.disk, launch: { ...session.disk.launch, args: "browse" } }));
  onClick("again", () => session.start(session.disk));
  for (const name of ["menu", "swap", "save", "load"]) {
    onClick(name, () => runner.send("button", { name }));
  }
  runner.listeners.push((status) => setPressed("menu", status.has_menu));
  onClick("files", () => files.show());
  onClick("paste", () => paste(session));
  onClick("fullscreen", goFullscreen);
  onClick("dismiss", dismissError);
  attachSound(runner);
  attachScreenKeyboard(runner);
  element("fullscreen").hidden = !document.fullscreenEnabled;
  // A click beside the picture must not take the keyboard focus away from the screen.
  element("viewport").addEventListener("click", (event) => event.target === element("viewport") && focusScreen());
}

/**
 * Does what the menu or a hotkey asks of the page.
 * @param {Session} session
 */
function attachRequests(session) {
  const { runner } = session;
  const reportFullscreen = () => runner.send("fullscreen", { is_on: Boolean(document.fullscreenElement) });
  /** @type {Record<string, (request: any) => unknown>} */
  const actions = {
    // A browser refuses fullscreen unless the visitor has just pressed something.
    fullscreen: ({ is_on }) => (is_on ? goFullscreen() : document.exitFullscreen()).catch(reportFullscreen),
    paste: () => paste(session),
    open: () => {
      const needsGesture = /** @type {any} */ (navigator).userActivation?.isActive === false;
      return needsGesture ? notify("The browser opens a file only after a key or a click.") : element("chooser").click();
    },
    start: ({ choice }) => session.startFromShelf(choice),
  };
  runner.listeners.push(({ requests }) => {
    for (const request of requests) {
      Promise.resolve(request).then(actions[request.kind]);
    }
  });
  document.addEventListener("fullscreenchange", reportFullscreen);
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
  attachRequests(session);
  attachKeyboard(session.runner);
  attachGamepads(session.runner);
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
