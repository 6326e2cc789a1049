// The keyboard on the screen. A key is down for as long as it is touched, as games need.

import { element } from "./page.js";

/** Names as in scripts. A number after a colon is the key's width. */
const LETTERS = [
  "Esc Tab Ctrl Alt Fn Backspace:1.5",
  "1 2 3 4 5 6 7 8 9 0",
  "q w e r t y u i o p",
  "a s d f g h j k l ;",
  "z x c v b n m . Up \\",
  "Shift:1.5 Space:3.5 Enter:2 Left Down Right",
];
/** What Fn brings. */
const OTHERS = [
  "Esc Tab Ctrl Alt Fn Backspace:1.5",
  "F1 F2 F3 F4 F5 F6",
  "F7 F8 F9 F10 F11 F12",
  "Ins Del Home End PgUp PgDn",
  "` - = [ ] ' , / Up Pad5",
  "Shift:1.5 Space:3.5 Enter:2 Left Down Right",
];
/** @type {Record<string, string>} */
const CAPS = { Up: "↑", Down: "↓", Left: "←", Right: "→", Pad5: "·" };
const UNSHIFTED = "1234567890;.\\`-=[]',/";
const SHIFTED = '!@#$%^&*():>|~_+{}"<?';
/** One tap holds these for the next key. */
const MODIFIERS = ["Shift", "Ctrl", "Alt"];

export class Keyboard {
  rows = LETTERS;
  /** @type {Set<string>} */
  held = new Set();
  /**
   * The key under each finger.
   * @type {Map<number, string>}
   */
  touched = new Map();

  /** @param {import("./player.js").Player} player */
  constructor(player) {
    this.player = player;
    this.board = element("keyboard");
    this.board.addEventListener("pointerdown", (event) => this.press(event));
    this.board.addEventListener("pointerup", (event) => this.release(event));
    this.board.addEventListener("pointercancel", (event) => this.release(event));
    this.board.addEventListener("contextmenu", (event) => event.preventDefault());
    this.draw();
  }

  /** @param {PointerEvent} event */
  press(event) {
    // The focus stays on the screen.
    event.preventDefault();
    const name = /** @type {HTMLElement} */ (event.target).dataset.key;
    if (!name) {
      return;
    }
    this.board.setPointerCapture(event.pointerId);
    if (name === "Fn") {
      this.rows = this.rows === LETTERS ? OTHERS : LETTERS;
    } else if (this.held.delete(name)) {
      this.player.send("touch", { name, is_down: false });
    } else {
      if (MODIFIERS.includes(name)) {
        this.held.add(name);
      } else {
        this.touched.set(event.pointerId, name);
      }
      this.player.send("touch", { name, is_down: true });
    }
    this.draw();
  }

  /** @param {PointerEvent} event */
  release(event) {
    const touched = this.touched.get(event.pointerId);
    if (touched) {
      for (const name of [touched, ...this.held]) {
        this.player.send("touch", { name, is_down: false });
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
    this.board.replaceChildren(...rows);
  }

  /** @param {string} key */
  button(key) {
    const [name, width = "1"] = key.split(":");
    const isShifted = this.held.has("Shift") && name.length === 1;
    const isDown = this.held.has(name) || [...this.touched.values()].includes(name);
    const button = document.createElement("button");
    button.textContent = isShifted ? SHIFTED[UNSHIFTED.indexOf(name)] ?? name.toUpperCase() : CAPS[name] ?? name;
    button.classList.toggle("named", name.length > 1 && !CAPS[name]);
    button.setAttribute("aria-label", name);
    button.setAttribute("aria-pressed", String(isDown || (name === "Fn" && this.rows === OTHERS)));
    button.dataset.key = name;
    button.style.flexGrow = width;
    button.tabIndex = -1;
    return button;
  }
}
