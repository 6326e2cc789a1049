// Starts one disk at a time, saves and loads its state, and shows when its program has ended.

import { Autosave } from "./autosave.js";
import { BUILT_IN, MENU, diskFromDrop, read } from "./disk.js";
import { dismissError, element, notify, showError } from "./page.js";
import { Runner } from "./runner.js";
import * as store from "./store.js";

/** The local time, in the format of `--date`. */
function localTime() {
  const MILLIS_PER_MINUTE = 60_000;
  const shifted = new Date(Date.now() - new Date().getTimezoneOffset() * MILLIS_PER_MINUTE);
  return shifted.toISOString().replace(/\..*/, "");
}

export class Session {
  disk = MENU;
  /** @type {Autosave | undefined} */
  autosave;
  /** Starts are queued, because each one replaces the files that the core holds. */
  starting = Promise.resolve();

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.core = core;
    this.runner = new Runner(core, (status) => this.showStatus(status));
    document.addEventListener("visibilitychange", () => this.autosave?.flush());
  }

  /**
   * If the disk fails to start, the current program keeps running.
   * @param {import("./disk.js").Disk} disk
   */
  start(disk) {
    const started = this.starting.then(async () => {
      // Pause the current program, so that it writes nothing after its files have been stored.
      this.runner.isStarted = false;
      try {
        await this.switchTo(disk);
      } finally {
        this.runner.isStarted = Boolean(this.autosave);
        this.runner.resume();
      }
    });
    this.starting = started.catch(() => {});
    return started;
  }

  /** @param {import("./disk.js").Disk} disk */
  async switchTo(disk) {
    await this.autosave?.flush();
    // The browser may block storage. That is reported later, on the first attempt to store something.
    const changes = disk.key ? await store.get("changes", disk.key).catch(() => undefined) : undefined;
    const hasState = disk.key && (await store.get("states", disk.key).catch(() => undefined));
    const { warning, has_list } = await this.boot(disk, changes?.bytes);
    this.disk = disk;
    this.autosave = new Autosave(this.core, disk, changes?.revision ?? 0);
    dismissError();
    getSelection()?.removeAllRanges();
    if (warning) {
      this.autosave.fail(warning);
    }
    element("loading").hidden = true;
    element("programs").hidden = !has_list;
    element("load").hidden = !hasState;
    element("title").textContent = disk.title;
    document.title = disk.title ? `${disk.title} - b800` : "b800";
    history.replaceState(null, "", location.pathname + disk.link);
    if (disk.key && disk.files) {
      await store.put("originals", disk.key, this.autosave.label, disk.files).catch(() => {});
    }
  }

  /**
   * Starts the machine, fetching each file that the core asks for.
   * @param {import("./disk.js").Disk} disk
   * @param {Uint8Array} [changes]
   */
  async boot(disk, changes) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    this.core.ask("forget_files");
    for (const [name, bytes] of disk.files ?? []) {
      this.core.ask("give", { name, exists: true }, bytes);
    }
    for (;;) {
      const reply = this.core.ask("start", { ...disk.launch, seed, date: localTime() }, changes);
      if (!reply.wanted) {
        return reply;
      }
      const bytes = await read(disk, reply.wanted);
      this.core.ask("give", { name: reply.wanted, exists: Boolean(bytes) }, bytes);
    }
  }

  /** @param {File[]} files */
  async openFiles(files) {
    const disk = await diskFromDrop(files);
    const state = files.length === 1 && /\.state$/i.test(disk.title) ? disk.files?.get(disk.title) : undefined;
    if (!state) {
      return this.start(disk);
    }
    if (this.disk.key === BUILT_IN) {
      throw new Error(`${disk.title}: open its program first, and then the state`);
    }
    return this.restore(disk.title, state);
  }

  async save() {
    if (this.autosave) {
      await store.put("states", this.disk.key, this.autosave.label, this.core.ask("save").bytes.slice());
      element("load").hidden = false;
      notify("Saved");
    }
  }

  async load() {
    this.restore("the saved state", await store.get("states", this.disk.key));
  }

  /**
   * @param {string} name
   * @param {Uint8Array} [bytes]
   */
  restore(name, bytes) {
    this.core.ask("load", { name }, bytes);
    this.runner.resume();
    notify("Loaded");
  }

  /** @param {import("./core.js").Reply} status */
  showStatus(status) {
    element("save").hidden = !status.can_save || !this.disk.key;
    element("ended").hidden = !status.ending;
    if (status.ending && element("ending").textContent !== status.ending) {
      element("ending").textContent = status.ending;
    }
    if (status.failure) {
      showError(status.failure);
    }
    if (status.has_changes) {
      this.autosave?.schedule();
    }
  }
}
