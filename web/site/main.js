// Joins the page's controls to the machine, and starts what the address names.

import { Core } from "./core.js";
import { Desk } from "./desk.js";
import { MENU, linked } from "./disk.js";
import { attachKeyboard, attachPointer } from "./input.js";
import { Keyboard } from "./keyboard.js";
import { complain, dismissProblem, element, focusScreen } from "./page.js";
import { showShelf } from "./shelf.js";

const IS_EMBEDDED = window !== top;

/**
 * The keys then go back to the machine.
 * @param {string} id
 * @param {() => unknown} act
 */
function onClick(id, act) {
  element(id).addEventListener("click", () => {
    focusScreen();
    return act();
  });
}

/**
 * @param {string} id
 * @param {boolean} isOn
 * @param {(isOn: boolean) => void} apply
 */
function makeSwitch(id, isOn, apply) {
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
  // Where the browser allows it, Esc and its own shortcuts then reach the program, and holding Esc leaves.
  await /** @type {any} */ (navigator).keyboard?.lock().catch(() => {});
}

/** @param {Desk} desk */
async function paste(desk) {
  const text = await navigator.clipboard?.readText().catch(() => undefined);
  if (text === undefined) {
    throw new Error("The browser keeps the clipboard from this button. Shift+Insert pastes, or on a Mac ⌘V.");
  }
  desk.player.send("paste", { text });
}

/** @param {Desk} desk */
function acceptFiles(desk) {
  const chooser = /** @type {HTMLInputElement} */ (element("chooser"));
  /** @param {FileList | null | undefined} files */
  const take = (files) => {
    focusScreen();
    return files?.length ? desk.take([...files]) : undefined;
  };
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", () => {
    take(chooser.files);
    chooser.value = "";
  });
  // The browser goes by the answer to whichever of these came last.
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

/** @param {Desk} desk */
function attachControls(desk) {
  const { core, player } = desk;
  /** @param {string} link */
  const open = async (link) => desk.start(await linked(new URL(location.pathname + link, location.href)));
  onClick("menu", () => desk.start(MENU));
  onClick("again", () => desk.start(desk.disk));
  onClick("save", () => desk.save());
  onClick("load", () => desk.load());
  onClick("files", () => showShelf(core, desk.keeper, open));
  onClick("paste", () => paste(desk));
  onClick("fullscreen", goFullscreen);
  onClick("dismiss", dismissProblem);
  makeSwitch("sound", true, (isOn) => (player.sound.isWanted = isOn));
  makeSwitch("keys", matchMedia("(pointer: coarse)").matches, (isOn) => (element("keyboard").hidden = !isOn));
  element("fullscreen").hidden = !document.fullscreenEnabled;
  // A click beside the picture must not take the keys from it.
  element("room").addEventListener("click", (event) => event.target === element("room") && focusScreen());
  for (const gesture of ["keydown", "pointerup"]) {
    addEventListener(gesture, () => player.sound.unlock(), { capture: true });
  }
}

async function main() {
  document.body.classList.toggle("embedded", IS_EMBEDDED);
  const desk = new Desk(await Core.load());
  attachControls(desk);
  attachKeyboard(desk.player);
  attachPointer(desk.player);
  new Keyboard(desk.player);
  acceptFiles(desk);
  try {
    await desk.start(await linked(new URL(location.href)));
  } catch (error) {
    await desk.start(MENU);
    complain(error);
  }
  // In a frame it would take the keys from the page around it.
  if (!IS_EMBEDDED) {
    focusScreen();
  }
}

addEventListener("error", (event) => event.error && complain(event.error));
addEventListener("unhandledrejection", (event) => complain(event.reason));
main();
