// Stores what the running program writes.

import { BUILT_IN } from "./disk.js";
import { complain } from "./page.js";
import * as store from "./store.js";

/** A program that writes all the time is stored no more often than this. */
const PAUSE_MILLIS = 300;

export class Keeper {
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

  soon() {
    this.timer ||= setTimeout(() => this.now(), PAUSE_MILLIS);
  }

  /** Resolves when all is stored. */
  now() {
    clearTimeout(this.timer);
    this.timer = 0;
    const reply = this.key && !this.hasFailed ? this.core.ask("take_changes") : undefined;
    if (reply?.bytes.length) {
      this.revision += 1;
      const changes = { revision: this.revision, bytes: reply.bytes.slice() };
      this.stored = store.putChanges(this.key, this.label, changes).then(
        (isStored) => (isStored ? undefined : this.fail("another tab has changed this program's files")),
        (error) => this.fail(error?.message ?? "the browser refuses"),
      );
    }
    return this.stored;
  }

  /** @param {string} cause */
  fail(cause) {
    if (!this.hasFailed) {
      complain(`What is saved from now on will not outlast this page: ${cause}. Files can still download it.`);
    }
    this.hasFailed = true;
  }
}
