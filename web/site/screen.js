// The picture, pixel for pixel as the window draws it, and its text for screen readers.

import { element } from "./page.js";

/** Beyond this the browser enlarges the picture, since drawing it would take too long. */
const WIDEST = 1920;
const BYTES_PER_PIXEL = 4;
/** A screen reader is told what has changed once the text has stood this long. */
const SETTLING_MILLIS = 700;
/** Box drawing, blocks and shades, which would be read out by name. */
const ORNAMENTS = /[\u2500-\u25FF]/g;

export class Screen {
  /**
   * @param {import("./core.js").Core} core
   * @param {() => void} onResize
   */
  constructor(core, onResize) {
    this.core = core;
    this.canvas = /** @type {HTMLCanvasElement} */ (element("picture"));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
    this.text = element("text");
    /** @type {string[]} */
    this.spokenRows = [];
    this.speechTimer = 0;
    this.fit();
    const refit = () => {
      this.fit();
      onResize();
    };
    new ResizeObserver(refit).observe(element("room"));
    // Zooming changes the pixels, and not always the room.
    addEventListener("resize", refit);
    // The text is left alone while some of it is selected.
    document.addEventListener("selectionchange", () => this.text.textContent && this.readText());
  }

  /** Takes the largest 4:3 area, on whole pixels of the device. */
  fit() {
    const room = element("room").getBoundingClientRect();
    const unit = Math.max(1, Math.floor(Math.min(room.width / 4, room.height / 3) * devicePixelRatio));
    const [width, height] = [(4 * unit) / devicePixelRatio, (3 * unit) / devicePixelRatio];
    /** @type {(start: number, spare: number) => number} */
    const centred = (start, spare) => Math.round((start + spare / 2) * devicePixelRatio) / devicePixelRatio - start;
    Object.assign(element("screen").style, {
      left: `${centred(room.left, room.width - width)}px`,
      top: `${centred(room.top, room.height - height)}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    this.canvas.width = Math.min(4 * unit, WIDEST);
    this.canvas.height = (this.canvas.width * 3) / 4;
    this.core.ask("resize", { width: this.canvas.width, height: this.canvas.height });
    this.fitText();
  }

  draw() {
    const { areas, bytes } = this.core.ask("draw");
    let offset = bytes.byteOffset;
    for (const [x, y, width, height] of areas) {
      const pixels = new Uint8ClampedArray(bytes.buffer, offset, width * height * BYTES_PER_PIXEL);
      this.context.putImageData(new ImageData(pixels, width, height), x, y);
      offset += pixels.length;
    }
    return areas.length > 0;
  }

  readText() {
    const { text } = this.core.ask("text");
    const isSelecting = !getSelection()?.isCollapsed && this.text.contains(getSelection()?.anchorNode ?? null);
    if (text === this.text.textContent || isSelecting) {
      return;
    }
    this.text.textContent = text;
    this.fitText();
    clearTimeout(this.speechTimer);
    this.speechTimer = setTimeout(() => this.speak(text), SETTLING_MILLIS);
  }

  fitText() {
    const screen = element("screen");
    const across = screen.clientWidth / (this.text.offsetWidth || 1);
    const down = screen.clientHeight / (this.text.offsetHeight || 1);
    this.text.style.transform = `scale(${across}, ${down})`;
  }

  /**
   * Only new rows, so that scrolling does not repeat the rest.
   * @param {string} text
   */
  speak(text) {
    const rows = text.split("\n").map((row) => row.replace(ORNAMENTS, " ").replace(/\s+/g, " ").trim());
    element("spoken").textContent = rows.filter((row) => row && !this.spokenRows.includes(row)).join("\n");
    this.spokenRows = rows;
  }
}
