// The on-screen keyboard. A key stays down while it is touched, because games need held keys.

import { element } from "./page.js";

/** Keys have the same names as in scripts. A number after a colon is the key's width. */
const MAIN_LAYOUT = [
  "Esc Tab Ctrl Alt Fn Backspace:1.5",
  "1 2 3 4 5 6 7 8 9 0",
  "q w e r t y u i o p",
  "a s d f g h j k l ;",
  "z x c v b n m . Up \\",
  "Shift:1.5 Space:3.5 Enter:2 Left Down Right",
];
/** The layout while Fn is on. */
const FN_LAYOUT = [
  "Esc Tab Ctrl Alt Fn Backspace:1.5",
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

export class Keyboard {
  rows = MAIN_LAYOUT;
  /** @type {Set<string>} */
  held = new Set();
  /**
   * The key under each finger.
   * @type {Map<number, string>}
   */
  touched = new Map();

  /** @param {import("./runner.js").Runner} runner */
  constructor(runner) {
    this.runner = runner;
    this.container = element("keyboard");
    this.container.addEventListener("pointerdown", (event) => this.press(event));
    this.container.addEventListener("pointerup", (event) => this.release(event));
    this.container.addEventListener("pointercancel", (event) => this.release(event));
    this.container.addEventListener("contextmenu", (event) => event.preventDefault());
    this.draw();
  }

  /** @param {PointerEvent} event */
  press(event) {
    // Keep the focus on the emulated screen.
    event.preventDefault();
    const name = /** @type {HTMLElement} */ (event.target).dataset.key;
    if (!name) {
      return;
    }
    this.container.setPointerCapture(event.pointerId);
    if (name === "Fn") {
      this.rows = this.rows === MAIN_LAYOUT ? FN_LAYOUT : MAIN_LAYOUT;
    } else if (this.held.delete(name)) {
      this.runner.send("touch", { name, is_down: false });
    } else {
      if (MODIFIERS.includes(name)) {
        this.held.add(name);
      } else {
        this.touched.set(event.pointerId, name);
      }
      this.runner.send("touch", { name, is_down: true });
    }
    this.draw();
  }

  /** @param {PointerEvent} event */
  release(event) {
    const touched = this.touched.get(event.pointerId);
    if (touched) {
      for (const name of [touched, ...this.held]) {
        this.runner.send("touch", { name, is_down: false });
      }
      this.touched.delete(event.pointerId);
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
    this.container.replaceChildren(...rows);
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
