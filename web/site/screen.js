// The picture, pixel for pixel as the window draws it, and its text for searching and copying.

import { element } from "./page.js";
import { Speech } from "./speech.js";

/** A wider canvas would take too long to draw, so the browser scales up from this width. */
const MAX_WIDTH = 1920;
const BYTES_PER_PIXEL = 4;

/**
 * Changes a text node without moving the ends of a selection in it, even while the visitor drags.
 * @param {Text} node
 * @param {string} text
 */
function rewrite(node, text) {
  const selection = getSelection();
  if (node.length !== text.length || !selection) {
    node.data = text;
    return;
  }
  const ends = [0, selection.anchorOffset, selection.focusOffset, text.length].filter((end) => end <= text.length);
  ends.sort((one, other) => one - other);
  for (const [index, end] of ends.slice(1).entries()) {
    const part = text.slice(ends[index], end);
    if (!node.data.startsWith(part, ends[index])) {
      // Replacing in one step would move the later end back to the earlier one.
      node.insertData(ends[index], part);
      node.deleteData(end, part.length);
    }
  }
}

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
    this.characters = this.text.appendChild(new Text());
    this.speech = new Speech();
    this.fit();
    const refit = () => {
      this.fit();
      onResize();
    };
    new ResizeObserver(refit).observe(element("viewport"));
    // Zooming changes the pixel ratio, but does not always resize the viewport.
    addEventListener("resize", refit);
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
    const { text, selection } = this.core.ask("text");
    if (text !== this.characters.data) {
      rewrite(this.characters, text);
      this.fitText();
    }
    this.speech.update(text, selection);
  }

  fitText() {
    const screen = element("screen");
    const across = screen.clientWidth / (this.text.offsetWidth || 1);
    const down = screen.clientHeight / (this.text.offsetHeight || 1);
    this.text.style.transform = `scale(${across}, ${down})`;
  }
}
