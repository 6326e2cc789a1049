// A disk is something to run: the built-in programs, a program named in the URL, or dropped files.

import * as store from "./store.js";

/**
 * @typedef {object} Disk
 * @property {string} title
 * @property {string} link The URL's query or fragment that reopens this disk.
 * @property {string} key The key of its files and state in the store. Empty if nothing is stored.
 * @property {{run?: string, args?: string, machine?: string, play?: string}} launch
 * @property {Map<string, Uint8Array>} [files] The dropped files. Without them, files are fetched from the site.
 */

export const BUILT_IN = "built-in";
const MAX_DROPPED_MB = 256;
const DROPPED_PREFIX = "#dropped-";
const PROGRAM_FILE = /\.(zip|com|exe|bat)$/i;

/** @type {Disk} */
export const MENU = { title: "", link: "", key: BUILT_IN, launch: {} };

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

/**
 * FNV-1a of the names and contents.
 * @param {Map<string, Uint8Array>} files
 */
function fingerprint(files) {
  const BASIS = 0x811c9dc5;
  const PRIME = 0x01000193;
  let hash = BASIS;
  for (const [name, bytes] of files) {
    // A zip's name is not hashed, so that a renamed zip keeps its saved games.
    const parts = /\.zip$/i.test(name) ? [bytes] : [new TextEncoder().encode(name), bytes];
    for (const part of parts) {
      hash = part.reduce((sum, byte) => Math.imul(sum ^ byte, PRIME), hash);
    }
  }
  return (hash >>> 0).toString(16);
}

/**
 * @param {Map<string, Uint8Array>} files
 * @returns {Disk}
 */
function diskFromFiles(files) {
  const names = [...files.keys()];
  const script = names.find((name) => /\.script$/i.test(name));
  if (script) {
    return { title: script, link: "", key: "", launch: { play: script }, files };
  }
  const link = DROPPED_PREFIX + fingerprint(files);
  const title = names.find((name) => PROGRAM_FILE.test(name)) ?? names[0];
  return { title, link, key: link, launch: { run: names.length === 1 ? title : "." }, files };
}

/** @param {File[]} chosen */
export async function diskFromDrop(chosen) {
  if (chosen.reduce((sum, file) => sum + file.size, 0) > MAX_DROPPED_MB << 20) {
    throw new Error(`${chosen[0].name}: b800 takes no more than ${MAX_DROPPED_MB} MB`);
  }
  const files = new Map();
  for (const file of chosen.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`${file.name} cannot be read. If it is a folder, zip it, or drop the files in it.`);
    });
    files.set(file.name, new Uint8Array(bytes));
  }
  return diskFromFiles(files);
}

/**
 * @param {URL} address
 * @returns {Promise<Disk>}
 */
export async function diskFromUrl({ search, searchParams, hash }) {
  if (hash.startsWith(DROPPED_PREFIX)) {
    const files = await store.get("originals", hash);
    if (!files) {
      throw new Error("That program is not in this browser. Drop it on the page again.");
    }
    return diskFromFiles(files);
  }
  const [run, args, machine, play] = ["run", "args", "machine", "play"].map((name) => searchParams.get(name) ?? "");
  const key = PROGRAM_FILE.test(run) ? new URL(run, location.href).pathname : BUILT_IN;
  // A recording or a state contains its own files, which must not replace the visitor's stored ones.
  const isTemporary = play || machine.includes("--state");
  const launch = { run, args, machine, play };
  return { title: baseName(play || run), link: search, key: isTemporary ? "" : key, launch };
}

/**
 * Returns undefined if the file does not exist.
 * @param {Disk} disk
 * @param {string} name
 */
export async function read(disk, name) {
  if (disk.files) {
    return disk.files.get(baseName(name));
  }
  const address = new URL(name, location.href);
  if (address.origin !== location.origin) {
    throw new Error(`${name} is on another site. A link can name only files of this one.`);
  }
  const response = await fetch(address, { mode: "same-origin" }).catch(() => {
    throw new Error(`${name} could not be fetched.`);
  });
  if (!response.ok && response.status !== 404) {
    throw new Error(`${name} could not be fetched: the server says ${response.status}.`);
  }
  return response.ok ? new Uint8Array(await response.arrayBuffer()) : undefined;
}
