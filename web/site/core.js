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

/** @param {string} name */
async function fetchBytes(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) {
    throw new Error(`${name} could not be loaded: the server says ${response.status}.`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

export class Core {
  /** @param {Exports} exports */
  constructor(exports) {
    this.exports = exports;
  }

  static async load() {
    const [unpacker, packed] = await Promise.all([fetchBytes("unpack.wasm"), fetchBytes("b800.wasm.lzma")]);
    const unpacked = (await Core.instantiate(unpacker)).exchange(packed);
    if (!unpacked.length) {
      throw new Error("b800.wasm.lzma is damaged.");
    }
    return Core.instantiate(unpacked);
  }

  /** @param {Uint8Array} bytes */
  static async instantiate(bytes) {
    const { instance } = await WebAssembly.instantiate(bytes);
    return new Core(/** @type {any} */ (instance.exports));
  }

  /**
   * Hands the parts to the module as one message, and returns its answer.
   * @param {Uint8Array[]} parts
   */
  exchange(...parts) {
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    const input = this.view(this.exports.reserve(length), length);
    let start = 0;
    for (const part of parts) {
      input.set(part, start);
      start += part.length;
    }
    const replyLength = this.exports.answer();
    return this.view(this.exports.reply(), replyLength);
  }

  /**
   * Sends a request, and throws if the reply is an error. The reply's bytes are valid only until the next call.
   * @param {string} request
   * @param {object} [fields]
   * @param {Uint8Array} [bytes]
   * @returns {Reply}
   */
  ask(request, fields = {}, bytes = new Uint8Array()) {
    const message = this.exchange(encoder.encode(JSON.stringify({ [request]: fields }) + "\n"), bytes);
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
