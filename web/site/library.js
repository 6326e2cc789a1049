// Keeps the core's copy of the library in step with the database. The core decides how the two are merged.

import { IS_EMBEDDED, showError } from "./page.js";
import * as stash from "./stash.js";
import * as store from "./store.js";

/** A program's changes are stored at most once in this interval. */
const DELAY_MILLIS = 300;
/** After a failure, storing is tried again this often. */
const RETRY_MILLIS = 5000;
/** A request needs one merge for each package that it uses. */
const MOST_ATTEMPTS = 30;

/** The local time, in the format of `--date`. */
export function localTime() {
  const MILLIS_PER_MINUTE = 60_000;
  const shifted = new Date(Date.now() - new Date().getTimezoneOffset() * MILLIS_PER_MINUTE);
  return shifted.toISOString().replace(/\..*/, "");
}

export class Library {
  tag = crypto.getRandomValues(new Uint32Array(1))[0];
  /** The time that the core has been told. */
  date = "";
  timer = 0;
  /** Merges are queued, so that only one is under way. */
  merging = Promise.resolve();
  /** Why the last merge has failed, if it has. */
  failure = "";
  hasWarned = false;
  /** Whether a program or the visitor has changed anything. Until then, a failure is not worth a warning. */
  isInUse = false;
  /** A frame stores nothing until the visitor turns to it. */
  isReadOnly = IS_EMBEDDED;
  hasOpened = false;
  stashCount = 0;
  /** @type {string[]} The keys of rows from version 1 that the next merge makes obsolete. */
  migrated = [];
  /** @type {Map<string, string>} Why rows from version 1 could not be read, by key. */
  unreadable = new Map();
  /** @type {number[]} The tags of the stashes that the next merge makes obsolete. */
  recovered = [];
  otherTabs = new BroadcastChannel("b800-library");

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.core = core;
    this.setClock();
    this.otherTabs.onmessage = () => this.schedule();
    document.addEventListener("visibilitychange", () => this.sync());
    addEventListener("pagehide", () => this.stash());
    for (const gesture of ["focusin", "pointerdown", "drop"]) {
      addEventListener(gesture, () => this.allowWriting(), { capture: true });
    }
    // The browser asks the visitor before it leaves.
    addEventListener("beforeunload", (event) => this.stash() || event.preventDefault());
  }

  allowWriting() {
    if (this.isReadOnly) {
      this.isReadOnly = false;
      this.schedule();
    }
  }

  setClock() {
    const date = localTime();
    if (date !== this.date) {
      this.date = date;
      this.core.ask("clock", { date, tag: this.tag });
    }
  }

  /**
   * @param {string} request
   * @param {object} [fields]
   * @param {Uint8Array} [bytes]
   */
  askNow(request, fields = {}, bytes = undefined) {
    return this.core.ask("storage", { [request]: fields }, bytes);
  }

  /**
   * Sends any request to the core, and loads what that needs from the database. The reply has its own bytes.
   * @param {string} request
   * @param {object} [fields]
   * @param {Uint8Array} [bytes]
   * @returns {Promise<import("./core.js").Reply>}
   */
  async askCore(request, fields, bytes) {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt += 1) {
      this.setClock();
      const reply = this.core.ask(request, fields, bytes);
      if (!reply.needs_sync) {
        return { ...reply, bytes: reply.bytes.slice() };
      }
      await this.merge();
      if (this.failure) {
        break;
      }
    }
    throw new Error(`The stored files cannot be read: ${this.failure || "they keep changing"}.`);
  }

  /**
   * @param {string} request
   * @param {object} [fields]
   * @param {Uint8Array} [bytes]
   */
  ask(request, fields = {}, bytes = undefined) {
    return this.askCore("storage", { [request]: fields }, bytes);
  }

  /** Something has changed that the visitor would miss. */
  noteChange() {
    if (this.isReadOnly) {
      return;
    }
    if (!this.isInUse) {
      // Otherwise the browser may clear the storage when the disk fills up.
      navigator.storage?.persist?.().catch(() => {});
    }
    this.isInUse = true;
    this.schedule();
  }

  schedule() {
    this.timer ||= setTimeout(() => this.sync(), this.failure ? RETRY_MILLIS : DELAY_MILLIS);
  }

  /** Stores this tab's changes and takes in those of others. It never rejects, but sets `failure`. */
  async sync() {
    clearTimeout(this.timer);
    this.timer = 0;
    await this.merge();
    if (!this.failure && !this.hasOpened) {
      this.hasOpened = true;
      await this.takeOverLeftovers();
      await this.merge();
    }
    if (this.failure && this.isInUse) {
      this.warn(this.failure);
      this.schedule();
    }
  }

  /** @param {string} cause */
  warn(cause) {
    if (!this.hasWarned) {
      showError(`What you save will not outlast this page, because ${cause}. Files can still download it.`);
    }
    this.hasWarned = true;
  }

  merge() {
    this.merging = this.merging.then(async () => {
      const [migrated, recovered] = [[...this.migrated], [...this.recovered, this.tag]];
      const stashes = this.stashCount;
      try {
        if (this.isReadOnly) {
          await store.transact((table) => this.pullWithin(table));
          this.failure = "";
          return;
        }
        const hasChanged = await store.transact((table) => this.mergeWithin(table, migrated));
        this.askNow("confirm");
        this.failure = "";
        this.hasWarned = false;
        this.migrated.splice(0, migrated.length);
        this.recovered.splice(0, recovered.length - 1);
        for (const tag of recovered.filter((tag) => tag !== this.tag || stashes === this.stashCount)) {
          stash.remove(tag);
        }
        if (hasChanged) {
          this.otherTabs.postMessage("changed");
        }
      } catch (error) {
        this.failure = store.describeFailure(error);
      }
    });
    return this.merging;
  }

  /**
   * Takes in the database's changes. The reply has this tab's.
   * @param {import("./store.js").Tables} table
   */
  async pullWithin(table) {
    const revision = (await store.result(table("meta").get("revision"))) ?? 0;
    this.setClock();
    let reply = this.askNow("merge", { revision });
    if (reply.wants_rows) {
      const rows = await store.result(table("entries").getAll());
      reply = this.askNow("merge", { revision, rows });
    }
    while (reply.wanted) {
      for (const path of reply.wanted) {
        this.askNow("contents", { path }, await store.result(table("contents").get(path)));
      }
      reply = this.askNow("merge", { revision });
    }
    return { batch: reply.batch, bytes: reply.bytes.slice() };
  }

  /**
   * Returns whether it has changed the database.
   * @param {import("./store.js").Tables} table
   * @param {string[]} migrated
   */
  async mergeWithin(table, migrated) {
    const { batch, bytes } = await this.pullWithin(table);
    let start = 0;
    for (const row of batch.rows) {
      table("entries").put(row, row.path);
      table("contents").put(bytes.slice(start, start + (row.size ?? 0)), row.path);
      start += row.size ?? 0;
    }
    for (const { path } of batch.removed) {
      table("entries").delete(path);
      table("contents").delete(path);
    }
    for (const key of migrated) {
      store.removeOldRows(table, key);
    }
    const hasChanged = batch.rows.length + batch.removed.length > 0;
    if (hasChanged) {
      table("meta").put(batch.revision, "revision");
    }
    return hasChanged;
  }

  /** Brings in the rows of version 1, and what closing pages have stashed. What cannot be read is left alone. */
  async takeOverLeftovers() {
    for (const { key, title, link, changes, state } of await store.oldRows().catch(() => [])) {
      const bytes = new Uint8Array(changes.length + state.length);
      bytes.set(changes);
      bytes.set(state, changes.length);
      await this.ask("migrate", { key, title, link, changes_length: changes.length }, bytes).then(
        () => this.migrated.push(key),
        (error) => this.unreadable.set(key, error.message),
      );
    }
    for (const { tag, batch, bytes } of stash.list().filter(({ tag }) => tag !== this.tag)) {
      await this.ask("recover", { batch }, bytes).then(
        () => this.recovered.push(tag),
        () => {},
      );
    }
  }

  /** Returns whether all changes are safe. */
  stash() {
    this.setClock();
    const { batch, bytes } = this.askNow("unsaved");
    this.stashCount += 1;
    if (!batch) {
      stash.remove(this.tag);
    }
    return !batch || !this.isInUse || stash.put(this.tag, batch, bytes);
  }
}
