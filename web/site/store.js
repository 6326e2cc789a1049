// Persistent storage in IndexedDB. Each table has at most one row for each drive, under the drive's key.

/**
 * @typedef {{title: string, link: string}} Label
 * @typedef {{revision: number, bytes: Uint8Array}} Changes
 * @typedef {{labels: Label, originals: Map<string, Uint8Array>, changes: Changes, states: Uint8Array}} Tables
 */

const VERSION = 1;
/** @type {(keyof Tables)[]} */
const TABLES = ["labels", "originals", "changes", "states"];
/** @type {Promise<IDBDatabase> | undefined} */
let database;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

function open() {
  const request = indexedDB.open("b800", VERSION);
  request.onupgradeneeded = () => {
    for (const table of TABLES) {
      request.result.createObjectStore(table);
    }
  };
  return result(request);
}

/**
 * Runs `work` in one transaction, and resolves after it has committed.
 * @template T
 * @param {(table: (name: keyof Tables) => IDBObjectStore) => Promise<T>} work
 */
async function transact(work) {
  database ??= open();
  const transaction = (await database).transaction(TABLES, "readwrite");
  const stored = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [outcome] = await Promise.all([work((name) => transaction.objectStore(name)), stored]);
  return outcome;
}

/**
 * @template {keyof Tables} T
 * @param {T} name
 * @param {string} key
 * @returns {Promise<Tables[T] | undefined>}
 */
export function get(name, key) {
  return transact((table) => result(table(name).get(key)));
}

/**
 * @template {keyof Tables} T
 * @param {T} name
 * @param {string} key
 * @param {Label} label
 * @param {Tables[T]} row
 */
export function put(name, key, label, row) {
  return transact(async (table) => {
    table("labels").put(label, key);
    table(name).put(row, key);
  });
}

/**
 * Stores the changes only if they directly follow the stored revision, and returns whether it did.
 * @param {string} key
 * @param {Label} label
 * @param {Changes} changes
 */
export function putChanges(key, label, changes) {
  return transact(async (table) => {
    const stored = await result(table("changes").get(key));
    const isNext = (stored?.revision ?? 0) + 1 === changes.revision;
    if (isNext) {
      table("labels").put(label, key);
      table("changes").put(changes, key);
    }
    return isNext;
  });
}

/** @param {string} key */
export function remove(key) {
  return transact(async (table) => {
    for (const name of TABLES) {
      table(name).delete(key);
    }
  });
}

/** @returns {Promise<(Label & {key: string, hasChanges: boolean, hasState: boolean})[]>} */
export function list() {
  return transact(async (table) => {
    const labels = await result(table("labels").getAll());
    const keys = await result(table("labels").getAllKeys());
    const changed = await result(table("changes").getAllKeys());
    const saved = await result(table("states").getAllKeys());
    return keys.map((key, index) => ({
      ...labels[index],
      key,
      hasChanges: changed.includes(key),
      hasState: saved.includes(key),
    }));
  });
}
