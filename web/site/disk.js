// A disk is something to run: the built-in programs, a program named in the URL, or dropped files.

import { DROPPED_PREFIX, PARAMETERS } from "./link.js";
import { showProgress } from "./page.js";
import * as store from "./store.js";

/**
 * @typedef {object} Disk
 * @property {string} title
 * @property {string} link The URL's query or fragment that reopens this disk.
 * @property {string} key What the library knows it by. Empty if nothing is stored.
 * @property {{run?: string, args?: string, machine?: string, play?: string}} launch
 * @property {Map<string, Uint8Array>} [files] The dropped files. Without them, files are fetched from the site.
 */

export const BUILT_IN = "built-in";
const MAX_DROPPED_MB = 256;
/** The limit for a file that is not a zip or a state. */
const MAX_FILE_MB = 64;
/** Work on fewer bytes than this ends before its progress could be read. */
const LARGE = 4 << 20;
const ARCHIVE_FILE = /\.(zip|arc|lzh|lha|img|ima|dsk|vfd|flp|360|720)$/i;
const PROGRAM_FILE = new RegExp(`\\.(com|exe|bat)$|${ARCHIVE_FILE.source}`, "i");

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
async function fingerprint(files) {
  const BASIS = 0x811c9dc5;
  const PRIME = 0x01000193;
  let hash = BASIS;
  const isArchives = [...files.keys()].every((name) => ARCHIVE_FILE.test(name));
  for (const [name, bytes] of files) {
    // The name of a zip is not hashed, so that a renamed one keeps its saved games. Nor is that of any other
    // archive, unless it is one of a program's files.
    const parts = /\.zip$/i.test(name) || (isArchives && ARCHIVE_FILE.test(name)) ? [bytes] : [new TextEncoder().encode(name), bytes];
    for (const part of parts) {
      for (let start = 0; start < part.length; start += LARGE) {
        if (start > 0) {
          showProgress(`Checking ${name}`, start / part.length);
          await new Promise((resolve) => setTimeout(resolve));
        }
        for (let index = start; index < Math.min(part.length, start + LARGE); index += 1) {
          hash = Math.imul(hash ^ part[index], PRIME);
        }
      }
    }
  }
  showProgress();
  return (hash >>> 0).toString(16);
}

/**
 * @param {Map<string, Uint8Array>} files
 * @param {string} [key] Their key, if it is known.
 * @returns {Promise<Disk>}
 */
async function diskFromFiles(files, key) {
  const names = [...files.keys()];
  const script = names.find((name) => /\.script$/i.test(name));
  if (script) {
    return { title: script, link: "", key: "", launch: { play: script }, files };
  }
  const link = key ?? DROPPED_PREFIX + (await fingerprint(files));
  const title = names.find((name) => /\.(zip|com|exe|bat)$/i.test(name)) ?? names.find((name) => ARCHIVE_FILE.test(name)) ?? names[0];
  return { title, link, key: link, launch: { run: names.length === 1 ? title : "." }, files };
}

/**
 * Reads a stream to its end, and shows the progress of a long one.
 * @param {string} name
 * @param {ReadableStream<Uint8Array> | null} stream
 * @param {number} size The expected number of bytes, or 0.
 */
async function readAll(name, stream, size) {
  const reader = stream?.getReader();
  const chunks = [];
  let length = 0;
  try {
    for (let chunk; (chunk = (await reader?.read())?.value); ) {
      chunks.push(chunk);
      length += chunk.length;
      if (length > MAX_DROPPED_MB << 20) {
        await reader?.cancel();
        throw new RangeError(`${name}: b800 takes no more than ${MAX_DROPPED_MB} MB`);
      }
      if (size > LARGE) {
        showProgress(`Reading ${name}`, length / size);
      }
    }
  } finally {
    showProgress();
  }
  const bytes = new Uint8Array(length);
  length = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes;
}

/** @param {File} file */
export function readFile(file) {
  return readAll(file.name, file.stream(), file.size).catch((error) => {
    const isTooLarge = error instanceof RangeError;
    throw isTooLarge ? error : new Error(`${file.name} cannot be read. If it is a folder, zip it, or drop the files in it.`);
  });
}

/** @param {File[]} chosen */
export async function diskFromDrop(chosen) {
  if (chosen.reduce((sum, file) => sum + file.size, 0) > MAX_DROPPED_MB << 20) {
    throw new Error(`${chosen[0].name}: b800 takes no more than ${MAX_DROPPED_MB} MB`);
  }
  const large = chosen.find(({ name, size }) => size > MAX_FILE_MB << 20 && !/\.(zip|state|script)$/i.test(name));
  if (large) {
    throw new Error(`${large.name}: b800 takes no file of more than ${MAX_FILE_MB} MB, except a zip`);
  }
  const files = new Map();
  for (const file of chosen.sort((one, other) => (one.name < other.name ? -1 : 1))) {
    files.set(file.name, await readFile(file));
  }
  return diskFromFiles(files);
}

/**
 * @param {URL} address
 * @returns {Promise<Disk>}
 */
export async function diskFromUrl({ search, searchParams, hash }) {
  if (hash.startsWith(DROPPED_PREFIX)) {
    const files = await store.getOriginals(hash).catch((error) => {
      throw new Error(`That program cannot be opened, because ${store.describeFailure(error)}.`);
    });
    if (!files) {
      throw new Error("That program is not in this browser. Drop it on the page again.");
    }
    return diskFromFiles(files, hash);
  }
  const [run, args, machine, play] = PARAMETERS.map((name) => searchParams.get(name) ?? "");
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
  return response.ok ? readAll(name, response.body, Number(response.headers.get("Content-Length"))) : undefined;
}
