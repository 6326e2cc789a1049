// The IndexedDB database.
//
// `entries` has a row for each file and folder of the library, and `contents` has the files' bytes, both by path.
// `meta` has the revision, which each change increases. `originals` has dropped programs, by their keys.
// Version 1 had `labels`, `changes` and `states`, also by key. Their rows are moved into the library.

/**
 * @typedef {"entries" | "contents" | "meta" | "originals" | "labels" | "changes" | "states"} Table
 * @typedef {(name: Table) => IDBObjectStore} Tables
 */

const VERSION = 2;
const BLOCKED = "an earlier version of this page is open in another tab; close that tab";
/** @type {Table[]} */
const TABLES = ["entries", "contents", "meta", "originals", "labels", "changes", "states"];
/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** Set while an upgrade waits for another tab. Any further request would wait behind it. */
let isBlocked = false;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("b800", VERSION);
    request.onupgradeneeded = () => {
      for (const table of TABLES.filter((name) => !request.result.objectStoreNames.contains(name))) {
        request.result.createObjectStore(table);
      }
    };
    request.onblocked = () => {
      isBlocked = true;
      reject(new Error(BLOCKED));
    };
    const opened = result(request).finally(() => (isBlocked = false));
    opened.then((connection) => {
      connection.onversionchange = () => connection.close();
      resolve(connection);
    }, reject);
  });
}

/**
 * Opens the database again if the browser has closed it, or if it could not be opened before.
 * @returns {Promise<IDBTransaction>}
 */
async function begin(mayRetry = true) {
  if (isBlocked) {
    throw new Error(BLOCKED);
  }
  const connection = (database ??= open());
  try {
    return (await connection).transaction(TABLES, "readwrite");
  } catch (error) {
    if (database === connection) {
      database = undefined;
    }
    if (!mayRetry) {
      throw error;
    }
    return begin(false);
  }
}

/**
 * Runs `work` in one transaction, and resolves after it has committed. `work` may await only its own requests.
 * @template T
 * @param {(table: Tables) => Promise<T>} work
 */
export async function transact(work) {
  const transaction = await begin();
  const stored = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const worked = work((name) => transaction.objectStore(name));
  worked.catch(() => transaction.abort()).catch(() => {});
  const [outcome] = await Promise.all([worked, stored]);
  return outcome;
}

/**
 * Why storing has failed. A browser's own errors often have no message.
 * @param {unknown} error
 */
export function describeFailure(error) {
  const { name, message } = /** @type {Partial<Error>} */ (error ?? {});
  switch (name) {
    case "QuotaExceededError":
      return "the browser's storage is full";
    case "VersionError":
      return "a newer b800 has used this storage; reload the page";
    case "Error":
      return message || "the browser has refused to store anything";
    default:
      return "the browser has refused to store anything";
  }
}

/**
 * @param {string} key
 * @returns {Promise<Map<string, Uint8Array> | undefined>}
 */
export function getOriginals(key) {
  return transact((table) => result(table("originals").get(key)));
}

/**
 * @param {string} key
 * @param {Map<string, Uint8Array>} files
 */
export function putOriginals(key, files) {
  return transact(async (table) => {
    if (!(await result(table("originals").count(key)))) {
      table("originals").put(files, key);
    }
  });
}

/** @param {string[]} keys */
export function removeOriginals(keys) {
  return transact(async (table) => {
    for (const key of keys) {
      table("originals").delete(key);
    }
  });
}

/** The rows of version 1 that have not been moved yet. */
export function oldRows() {
  return transact(async (table) => {
    const rows = [];
    for (const key of await result(table("labels").getAllKeys())) {
      const { title, link } = await result(table("labels").get(key));
      /** @type {Uint8Array} */
      const changes = (await result(table("changes").get(key)))?.bytes ?? new Uint8Array();
      /** @type {Uint8Array} */
      const state = (await result(table("states").get(key))) ?? new Uint8Array();
      rows.push({ key: String(key), title, link, changes, state });
    }
    return rows;
  });
}

/**
 * @param {Tables} table
 * @param {string} key
 */
export function removeOldRows(table, key) {
  table("labels").delete(key);
  table("changes").delete(key);
  table("states").delete(key);
}
