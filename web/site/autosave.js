// Copies the files that the running program writes to the browser's store.

import { BUILT_IN } from "./disk.js";
import { showError } from "./page.js";
import * as store from "./store.js";

/** Changes are stored at most once in this interval. */
const DELAY_MILLIS = 300;

export class Autosave {
  timer = 0;
  stored = Promise.resolve();
  hasFailed = false;

  /**
   * @param {import("./core.js").Core} core
   * @param {import("./disk.js").Disk} disk
   * @param {number} revision
   */
  constructor(core, disk, revision) {
    this.core = core;
    this.key = disk.key;
    const { title, link } = disk;
    this.label = disk.key === BUILT_IN ? { title: "Built-in programs", link: "" } : { title, link };
    this.revision = revision;
  }

  schedule() {
    this.timer ||= setTimeout(() => this.flush(), DELAY_MILLIS);
  }

  /** Stores pending changes now, and resolves when they are written. */
  flush() {
    clearTimeout(this.timer);
    this.timer = 0;
    const reply = this.key && !this.hasFailed ? this.core.ask("take_changes") : undefined;
    if (reply?.bytes.length) {
      this.revision += 1;
      const changes = { revision: this.revision, bytes: reply.bytes.slice() };
      this.stored = store.putChanges(this.key, this.label, changes).then(
        (isStored) => (isStored ? undefined : this.fail("another tab has changed this program's files")),
        (error) => this.fail(error?.message ?? "the browser has blocked storage"),
      );
    }
    return this.stored;
  }

  /** @param {string} cause */
  fail(cause) {
    if (!this.hasFailed) {
      showError(`What is saved from now on will not outlast this page: ${cause}. Files can still download it.`);
    }
    this.hasFailed = true;
  }
}
