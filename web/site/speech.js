// The screen's text for screen readers: in reading order, with what is new announced.

import { element } from "./page.js";

/** New text is announced once there has been no more of it for this long, */
const SETTLE_MILLIS = 700;
/** or after this long, if it keeps coming. */
const LONGEST_DELAY_MILLIS = 3000;
/** A change this soon after the visitor's input counts as the answer to it. */
const ANSWER_MILLIS = 1500;
/** Anything narrower between two vertical lines is a table's column, which is read with its row. */
const NARROWEST_PANE = 16;
/** Box drawing, blocks and shades, which a screen reader would read out by name. */
const GRAPHICS = /[\u2500-\u25FF]/g;
/** The text between the sides and corners of boxes. */
const CELL = /[^│║┌┐└┘╔╗╚╝╒╕╘╛╓╖╙╜├┤╠╣╞╡╟╢┬┴╦╩╤╧╥╨┼╬╪╫]+/g;
const MENU_SIGNS = /◄ | ►/g;
const TIME_OF_DAY = /\d?\d:\d\d(:\d\d)?/g;

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {string} key The text without the time of day, by which lines are compared.
 * @property {number} row
 * @property {number} left
 * @property {boolean} isNew Whether it has yet to be announced.
 */

/**
 * Splits a row where two panes meet.
 * @param {string} row
 */
function splitRow(row) {
  const parts = [{ left: 0, text: "" }];
  let hasPane = false;
  for (const { 0: cell, index = 0 } of row.matchAll(CELL)) {
    const isPane = cell.length >= NARROWEST_PANE;
    if (isPane && hasPane) {
      parts.push({ left: index, text: "" });
    }
    hasPane ||= isPane;
    parts[parts.length - 1].text += ` ${cell}`;
  }
  return parts;
}

/**
 * The lines of a screen. Panes that stand side by side come one after the other.
 * @param {string} screen
 */
export function readingOrder(screen) {
  /** @type {Line[]} */
  const lines = [];
  /** @type {Line[]} */
  let band = [];
  const endBand = () => {
    lines.push(...band.sort((one, other) => one.left - other.left));
    band = [];
  };
  for (const [row, cells] of screen.split("\n").entries()) {
    const parts = splitRow(cells);
    if (parts.length === 1) {
      endBand();
    }
    for (const part of parts) {
      const text = part.text.replace(GRAPHICS, " ").replace(/\s+/g, " ").trim();
      if (text) {
        const line = { text, key: text.replace(TIME_OF_DAY, ":"), row, left: part.left, isNew: true };
        (parts.length === 1 ? lines : band).push(line);
      }
    }
  }
  endBand();
  return lines;
}

/**
 * For each line, the old one that it continues, by their longest common subsequence.
 * @param {Line[]} old
 * @param {Line[]} lines
 * @returns {(Line | undefined)[]}
 */
function matchInOrder(old, lines) {
  const common = Array.from({ length: old.length + 1 }, () => new Uint16Array(lines.length + 1));
  for (let from = old.length - 1; from >= 0; from -= 1) {
    for (let to = lines.length - 1; to >= 0; to -= 1) {
      const isSame = old[from].key === lines[to].key;
      common[from][to] = isSame ? common[from + 1][to + 1] + 1 : Math.max(common[from + 1][to], common[from][to + 1]);
    }
  }
  let from = 0;
  return lines.map((line, to) => {
    while (from < old.length && old[from].key !== line.key && common[from + 1][to] > common[from][to + 1]) {
      from += 1;
    }
    return old[from]?.key === line.key ? old[from++] : undefined;
  });
}

/**
 * The same, if the old lines have scrolled up. A screen that is full of one answer looks the same after another.
 * @param {Line[]} old
 * @param {Line[]} lines
 */
function matchScrolled(old, lines) {
  for (let lost = 1; lost < old.length / 2; lost += 1) {
    const kept = old.slice(lost, -1);
    const isPromptKept = lines[kept.length]?.key.startsWith(old[old.length - 1].key);
    if (isPromptKept && kept.every((line, index) => line.key === lines[index].key)) {
      return kept;
    }
  }
  return undefined;
}

/** @param {Line} line */
function letters({ text }) {
  return text.replace(/\P{L}/gu, "");
}

export class Speech {
  /** @type {Line[]} */
  lines = [];
  /** @type {string[] | null} */
  selection = null;
  inputAt = -Infinity;
  hasEntered = false;
  settleTimer = 0;
  longestTimer = 0;

  /** @param {boolean} isEnter */
  noteInput(isEnter) {
    this.inputAt = performance.now();
    this.hasEntered ||= isEnter;
  }

  /**
   * @param {string} screen
   * @param {string[] | null} selection While the menu is open: its page, the selected entry and its help.
   */
  update(screen, selection) {
    const lines = readingOrder(screen);
    const matches = (this.hasEntered && matchScrolled(this.lines, lines)) || matchInOrder(this.lines, lines);
    const isAnswer = performance.now() - this.inputAt < ANSWER_MILLIS;
    let hasNews = false;
    for (const [index, line] of lines.entries()) {
      // Counters and spinners change by themselves, in place, and keep their letters.
      /** @param {Line} old */
      const isTicking = (old) => !isAnswer && old.row === line.row && old.left === line.left && letters(old) === letters(line);
      const old = matches[index] ?? this.lines.find(isTicking);
      line.isNew = old?.isNew ?? true;
      hasNews ||= !old;
    }
    this.lines = lines;
    this.hasEntered = false;
    this.showTranscript();
    this.announceSelection(selection);
    if (selection) {
      for (const line of lines) {
        line.isNew = false;
      }
    } else if (hasNews) {
      clearTimeout(this.settleTimer);
      this.settleTimer = setTimeout(() => this.announce(), SETTLE_MILLIS);
      this.longestTimer ||= setTimeout(() => this.announce(), LONGEST_DELAY_MILLIS);
    }
  }

  /** The style sheet makes the attribute into text, which the browser's search does not find a second time. */
  showTranscript() {
    const transcript = element("transcript");
    while (transcript.children.length > this.lines.length) {
      transcript.lastChild?.remove();
    }
    for (const [index, { text }] of this.lines.entries()) {
      const paragraph = transcript.children[index] ?? transcript.appendChild(document.createElement("p"));
      if (paragraph.getAttribute("data-text") !== text) {
        paragraph.setAttribute("data-text", text);
      }
    }
  }

  /** @param {string[] | null} selection */
  announceSelection(selection) {
    if (selection && String(selection) !== String(this.selection)) {
      const isSamePage = selection[0] === this.selection?.[0];
      this.say(selection.slice(isSamePage ? 1 : 0).map((text) => text.replace(MENU_SIGNS, "").replace("√", "chosen").trim()));
    }
    this.selection = selection;
  }

  announce() {
    const news = this.lines.filter(({ isNew }) => isNew);
    for (const line of news) {
      line.isNew = false;
    }
    this.say(news.map(({ text }) => text));
  }

  /** @param {string[]} texts */
  say(texts) {
    clearTimeout(this.settleTimer);
    clearTimeout(this.longestTimer);
    this.longestTimer = 0;
    // New elements are announced even if their text is the same as the last.
    element("spoken").replaceChildren(...texts.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  }
}
