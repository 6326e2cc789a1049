// Holds a closing page's last changes in localStorage, which unlike IndexedDB is written at once.

const PREFIX = "b800-unsaved-1-";
const CHUNK_SIZE = 8192;

/**
 * Returns whether there was room.
 * @param {number} tag
 * @param {object} batch
 * @param {Uint8Array} bytes
 */
export function put(tag, batch, bytes) {
  const MOST_BYTES = 5 << 20;
  if (bytes.length > MOST_BYTES) {
    return false;
  }
  let text = `${JSON.stringify(batch)}\n`;
  for (let start = 0; start < bytes.length; start += CHUNK_SIZE) {
    text += String.fromCharCode(...bytes.subarray(start, start + CHUNK_SIZE));
  }
  try {
    localStorage.setItem(PREFIX + tag, text);
    return true;
  } catch {
    return false;
  }
}

/** What earlier pages have left. An item that cannot be read stays where it is. */
export function list() {
  const found = [];
  for (const name of names()) {
    try {
      const text = localStorage.getItem(name) ?? "";
      const lineEnd = text.indexOf("\n");
      const bytes = Uint8Array.from(text.slice(lineEnd + 1), (character) => character.charCodeAt(0));
      found.push({ tag: Number(name.slice(PREFIX.length)), batch: JSON.parse(text.slice(0, lineEnd)), bytes });
    } catch {
      continue;
    }
  }
  return found;
}

function names() {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(PREFIX));
  } catch {
    return [];
  }
}

/** @param {number} tag */
export function remove(tag) {
  if (names().includes(PREFIX + tag)) {
    localStorage.removeItem(PREFIX + tag);
  }
}
