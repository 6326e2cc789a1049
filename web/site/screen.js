// The picture, pixel for pixel as the window draws it, and its text for screen readers.

import { element } from "./page.js";

/** A wider canvas would take too long to draw, so the browser scales up from this width. */
const MAX_WIDTH = 1920;
const BYTES_PER_PIXEL = 4;
/** New text is announced to screen readers once it has been unchanged for this long. */
const ANNOUNCE_DELAY_MILLIS = 700;
/** Box drawing, blocks and shades, which a screen reader would read out by name. */
const GRAPHIC_CHARACTERS = /[\u2500-\u25FF]/g;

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
    new ResizeObserver(refit).observe(element("viewport"));
    // Zooming changes the pixel ratio, but does not always resize the viewport.
    addEventListener("resize", refit);
    // The text is not updated while it is selected, so catch up when the selection changes.
    document.addEventListener("selectionchange", () => this.text.textContent && this.readText());
  }

  /** Fits the screen to the largest 4:3 area, aligned to whole device pixels. */
  fit() {
    const viewport = element("viewport").getBoundingClientRect();
    const unit = Math.max(1, Math.floor(Math.min(viewport.width / 4, viewport.height / 3) * devicePixelRatio));
    const width = (4 * unit) / devicePixelRatio;
    const height = (3 * unit) / devicePixelRatio;
    /** @type {(start: number, spare: number) => number} */
    const centred = (start, spare) => Math.round((start + spare / 2) * devicePixelRatio) / devicePixelRatio - start;
    Object.assign(element("screen").style, {
      left: `${centred(viewport.left, viewport.width - width)}px`,
      top: `${centred(viewport.top, viewport.height - height)}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    this.canvas.width = Math.min(4 * unit, MAX_WIDTH);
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
    this.speechTimer = setTimeout(() => this.speak(text), ANNOUNCE_DELAY_MILLIS);
  }

  fitText() {
    const screen = element("screen");
    const across = screen.clientWidth / (this.text.offsetWidth || 1);
    const down = screen.clientHeight / (this.text.offsetHeight || 1);
    this.text.style.transform = `scale(${across}, ${down})`;
  }

  /**
   * Announces only new rows, so that scrolling does not repeat the rest.
   * @param {string} text
   */
  speak(text) {
    const rows = text.split("\n").map((row) => row.replace(GRAPHIC_CHARACTERS, " ").replace(/\s+/g, " ").trim());
    element("spoken").textContent = rows.filter((row) => row && !this.spokenRows.includes(row)).join("\n");
    this.spokenRows = rows;
  }
}
