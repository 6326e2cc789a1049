// One disk at a time on the machine: starting it, its states, and saying how it has ended.

import { BUILT_IN, MENU, dropped, read } from "./disk.js";
import { Keeper } from "./keeper.js";
import { complain, dismissProblem, element, notify } from "./page.js";
import { Player } from "./player.js";
import * as store from "./store.js";

/** As `--date` has it. */
function localTime() {
  const MILLIS_PER_MINUTE = 60_000;
  const shifted = new Date(Date.now() - new Date().getTimezoneOffset() * MILLIS_PER_MINUTE);
  return shifted.toISOString().replace(/\..*/, "");
}

export class Desk {
  disk = MENU;
  /** @type {Keeper | undefined} */
  keeper;
  /** One start at a time, since each hands the core its files. */
  starting = Promise.resolve();

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.core = core;
    this.player = new Player(core, (status) => this.follow(status));
    document.addEventListener("visibilitychange", () => this.keeper?.now());
  }

  /**
   * After a failure, what was running goes on.
   * @param {import("./disk.js").Disk} disk
   */
  start(disk) {
    const started = this.starting.then(async () => {
      // It stands meanwhile, so that it writes nothing after its files have been stored.
      this.player.isStarted = false;
      try {
        await this.replace(disk);
      } finally {
        this.player.isStarted = Boolean(this.keeper);
        this.player.resume();
      }
    });
    this.starting = started.catch(() => {});
    return started;
  }

  /** @param {import("./disk.js").Disk} disk */
  async replace(disk) {
    await this.keeper?.now();
    // A browser may refuse all storage, which is said when there is something to store.
    const changes = disk.key ? await store.get("changes", disk.key).catch(() => undefined) : undefined;
    const hasState = disk.key && (await store.get("states", disk.key).catch(() => undefined));
    const { warning } = await this.boot(disk, changes?.bytes);
    this.disk = disk;
    this.keeper = new Keeper(this.core, disk, changes?.revision ?? 0);
    dismissProblem();
    getSelection()?.removeAllRanges();
    if (warning) {
      this.keeper.fail(warning);
    }
    element("loading").hidden = true;
    element("load").hidden = !hasState;
    element("title").textContent = disk.title;
    document.title = disk.title ? `${disk.title} - b800` : "b800";
    history.replaceState(null, "", location.pathname + disk.link);
    if (disk.key && disk.files) {
      await store.put("originals", disk.key, this.keeper.label, disk.files).catch(() => {});
    }
  }

  /**
   * Hands over the files that the core asks for.
   * @param {import("./disk.js").Disk} disk
   * @param {Uint8Array} [kept]
   */
  async boot(disk, kept) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    this.core.ask("forget_files");
    for (const [name, bytes] of disk.files ?? []) {
      this.core.ask("give", { name, exists: true }, bytes);
    }
    for (;;) {
      const reply = this.core.ask("start", { ...disk.launch, seed, date: localTime() }, kept);
      if (!reply.wanted) {
        return reply;
      }
      const bytes = await read(disk, reply.wanted);
      this.core.ask("give", { name: reply.wanted, exists: Boolean(bytes) }, bytes);
    }
  }

  /** @param {File[]} files */
  async take(files) {
    const disk = await dropped(files);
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
    if (this.keeper) {
      await store.put("states", this.disk.key, this.keeper.label, this.core.ask("save").bytes.slice());
      element("load").hidden = false;
      notify("Saved");
    }
  }

  async load() {
    this.restore("the kept state", await store.get("states", this.disk.key));
  }

  /**
   * @param {string} name
   * @param {Uint8Array} [bytes]
   */
  restore(name, bytes) {
    this.core.ask("load", { name }, bytes);
    this.player.resume();
    notify("Loaded");
  }

  /** @param {import("./core.js").Reply} status */
  follow(status) {
    element("save").hidden = !status.can_save || !this.disk.key;
    element("ended").hidden = !status.ending;
    if (status.ending && element("ending").textContent !== status.ending) {
      element("ending").textContent = status.ending;
    }
    if (status.failure) {
      complain(status.failure);
    }
    if (status.has_changes) {
      this.keeper?.soon();
    }
  }
}
