// Calls the WebAssembly emulator. src/frontend/web/request.rs lists the requests.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {() => number} answer
 * @property {() => number} reply
 */

/** @typedef {{[field: string]: any, bytes: Uint8Array}} Reply */

const LINE_FEED = 10;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class Core {
  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  static async load() {
    const response = await fetch(new URL("b800.wasm", import.meta.url));
    if (!response.ok) {
      throw new Error(`b800.wasm could not be loaded: the server says ${response.status}.`);
    }
    // instantiateStreaming would require the server to send the right MIME type.
    const { instance } = await WebAssembly.instantiate(await response.arrayBuffer());
    return new Core(/** @type {any} */ (instance.exports));
  }

  /**
   * Sends a request, and throws if the reply is an error. The reply's bytes are valid only until the next call.
   * @param {string} request
   * @param {object} [fields]
   * @param {Uint8Array} [bytes]
   * @returns {Reply}
   */
  ask(request, fields = {}, bytes = new Uint8Array()) {
    const line = encoder.encode(JSON.stringify({ [request]: fields }) + "\n");
    const length = line.length + bytes.length;
    const input = this.view(this.exports.reserve(length), length);
    input.set(line);
    input.set(bytes, line.length);

    const replyLength = this.exports.answer();
    const message = this.view(this.exports.reply(), replyLength);
    const lineEnd = message.indexOf(LINE_FEED);
    const reply = JSON.parse(decoder.decode(message.subarray(0, lineEnd)));
    if (reply.error) {
      throw new Error(reply.error);
    }
    return { ...reply, bytes: message.subarray(lineEnd + 1) };
  }

  /**
   * @param {number} address
   * @param {number} length
   */
  view(address, length) {
    // WebAssembly returns an unsigned address as a signed number.
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length);
  }
}
