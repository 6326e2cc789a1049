// The on-screen keyboard. A key stays down while it is touched, because games need held keys.

import { element, setPressed } from "./page.js";

/** Keys but Fn and Menu have the same names as in scripts. A number after a colon is the key's width. */
const MAIN_LAYOUT = [
  "Esc Tab Ctrl Alt Fn Menu Backspace:1.7",
  "1 2 3 4 5 6 7 8 9 0",
  "q w e r t y u i o p",
  "a s d f g h j k l ;",
  "z x c v b n m . Up \\",
  "Shift:1.5 Space:3.5 Enter:2 Left Down Right",
];
/** The layout while Fn is on. */
const FN_LAYOUT = [
  "Esc Tab Ctrl Alt Fn Menu Backspace:1.7",
  "F1 F2 F3 F4 F5 F6",
  "F7 F8 F9 F10 F11 F12",
  "Ins Del Home End PgUp PgDn",
  "` - = [ ] ' , / Up Pad5",
  "Shift:1.5 Space:3.5 Enter:2 Left Down Right",
];
/** @type {Record<string, string>} */
const KEY_LABELS = { Up: "↑", Down: "↓", Left: "←", Right: "→", Pad5: "·" };
const UNSHIFTED = "1234567890;.\\`-=[]',/";
const SHIFTED = '!@#$%^&*():>|~_+{}"<?';
/** Tapping a modifier holds it down until the next key is released. */
const MODIFIERS = ["Shift", "Ctrl", "Alt"];
/** In CSS pixels. The text of 80 columns is hard to read in a narrower picture. */
const SMALLEST_PICTURE = 320;
/** @type {Record<string, [number, number]>} How the arrow keys move the focus among the keys. */
const STEPS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
/** Stands for a finger when a key is activated by the keyboard or a screen reader. */
const NO_POINTER = -2;

export class Keyboard {
  rows = MAIN_LAYOUT;
  /** @type {Set<string>} */
  held = new Set();
  /**
   * The key under each finger.
   * @type {Map<number, string>}
   */
  touched = new Map();
  /** The row and column of the one key that Tab stops at. */
  stop = [0, 0];

  /** @param {import("./runner.js").Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.container = element("keyboard");
    this.container.addEventListener("pointerdown", (event) => {
      // Keep the focus on the emulated screen.
      event.preventDefault();
      this.container.setPointerCapture(event.pointerId);
      this.press(event, event.pointerId);
    });
    this.container.addEventListener("pointerup", (event) => this.release(event.pointerId));
    this.container.addEventListener("pointercancel", (event) => this.release(event.pointerId));
    this.container.addEventListener("click", (event) => {
      if (event.detail === 0) {
        this.press(event, NO_POINTER);
        this.release(NO_POINTER);
      }
    });
    this.container.addEventListener("keydown", (event) => this.moveFocus(event));
    this.container.addEventListener("contextmenu", (event) => event.preventDefault());
    this.draw();
  }

  get isShown() {
    return !this.container.hidden;
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.container.hidden = !isShown;
    setPressed("keys", isShown);
  }

  crowdsPicture() {
    const { clientWidth, clientHeight } = element("viewport");
    return this.isShown && Math.min(clientWidth, (clientHeight * 4) / 3) < SMALLEST_PICTURE;
  }

  /** @param {KeyboardEvent} event */
  moveFocus(event) {
    const step = STEPS[event.key];
    if (step) {
      event.preventDefault();
      this.stop = [this.stop[0] + step[0], this.stop[1] + step[1]];
      this.draw();
    }
  }

  /**
   * @param {Event} event
   * @param {number} pointer
   */
  press(event, pointer) {
    const name = /** @type {HTMLElement} */ (event.target).dataset.key;
    if (!name) {
      return;
    }
    if (name === "Fn") {
      this.rows = this.rows === MAIN_LAYOUT ? FN_LAYOUT : MAIN_LAYOUT;
    } else if (name === "Menu") {
      this.runner.send("button", { name: "menu" });
    } else if (this.held.delete(name)) {
      this.runner.send("touch", { name, is_down: false });
    } else {
      if (MODIFIERS.includes(name)) {
        this.held.add(name);
      } else {
        this.touched.set(pointer, name);
      }
      this.runner.send("touch", { name, is_down: true });
    }
    this.draw();
  }

  /** @param {number} pointer */
  release(pointer) {
    const touched = this.touched.get(pointer);
    if (touched) {
      for (const name of [touched, ...this.held]) {
        this.runner.send("touch", { name, is_down: false });
      }
      this.touched.delete(pointer);
      this.held.clear();
      this.draw();
    }
  }

  draw() {
    const rows = this.rows.map((names) => {
      const row = document.createElement("div");
      row.append(...names.split(" ").map((key) => this.button(key)));
      return row;
    });
    const hasFocus = this.container.contains(document.activeElement);
    this.container.replaceChildren(...rows);
    /** @type {(index: number, count: number) => number} */
    const within = (index, count) => Math.max(0, Math.min(index, count - 1));
    const row = within(this.stop[0], rows.length);
    this.stop = [row, within(this.stop[1], rows[row].children.length)];
    const stop = /** @type {HTMLElement} */ (rows[row].children[this.stop[1]]);
    stop.tabIndex = 0;
    if (hasFocus) {
      stop.focus();
    }
  }

  /** @param {string} key */
  button(key) {
    const [name, width = "1"] = key.split(":");
    const isShifted = this.held.has("Shift") && name.length === 1;
    const isDown = this.held.has(name) || [...this.touched.values()].includes(name);
    const button = document.createElement("button");
    button.textContent = isShifted ? SHIFTED[UNSHIFTED.indexOf(name)] ?? name.toUpperCase() : KEY_LABELS[name] ?? name;
    button.classList.toggle("named", name.length > 1 && !KEY_LABELS[name]);
    button.setAttribute("aria-label", name);
    button.setAttribute("aria-pressed", String(isDown || (name === "Fn" && this.rows === FN_LAYOUT)));
    button.dataset.key = name;
    button.style.flexGrow = width;
    button.tabIndex = -1;
    return button;
  }
}
