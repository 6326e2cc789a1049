// Starts one disk at a time, and shows what runs.

import { BUILT_IN, MENU, diskFromDrop, diskFromUrl, read, readFile } from "./disk.js";
import { stem } from "./files.js";
import { Library, localTime } from "./library.js";
import { IS_EMBEDDED, dismissError, element, notify, showError } from "./page.js";
import { Runner } from "./runner.js";
import * as store from "./store.js";

/** @typedef {{package: string, program: string, continues: boolean}} Choice A title of the shelf. */

/** What Files calls a download, with the number that a browser adds to a second one. */
const DOWNLOAD_NAME = /^(.*) (files|set aside)( ?\(\d+\))?\.zip$/i;

export class Session {
  disk = MENU;
  hasStarted = false;
  /** @type {string | null} The library's name for what is running. */
  packageId = null;
  /** The core's count of the program's changes to its files. */
  changes = 0;
  /** The same for the library, with its states and settings. */
  libraryChanges = 0;
  /** Starts are queued, because each one replaces the files that the core holds. */
  starting = Promise.resolve();

  /** @param {import("./core.js").Core} core */
  constructor(core) {
    this.core = core;
    this.runner = new Runner(core);
    this.runner.listeners.push((status) => this.showStatus(status));
    // These come before the library's listeners, which store what has changed.
    document.addEventListener("visibilitychange", () => document.hidden && this.leave());
    addEventListener("beforeunload", () => this.leave());
    this.library = new Library(core);
  }

  /** Keeps a state to continue from, since the page may not come back. */
  leave() {
    if (this.runner.hasHadInput) {
      this.runner.send("keep_place");
    }
    this.endPrintJob();
  }

  /** Keeps what has been printed so far, without waiting for the program to pause. */
  endPrintJob() {
    this.runner.send("end_print_job");
    if (this.runner.isStarted) {
      this.runner.catchUp();
    }
  }

  /**
   * If the disk fails to start, the current program keeps running.
   * @param {import("./disk.js").Disk} disk
   * @param {Choice} [choice]
   */
  start(disk, choice) {
    const started = this.starting.then(async () => {
      this.leave();
      this.runner.isStarted = false;
      try {
        await this.switchTo(disk, choice);
      } finally {
        this.runner.isStarted = this.hasStarted;
        this.runner.resume();
      }
    });
    this.starting = started.catch(() => {});
    return started;
  }

  /**
   * @param {string} link
   * @param {Choice} [choice]
   */
  async openLink(link, choice) {
    return this.start(await diskFromUrl(new URL(location.pathname + link, location.href)), choice);
  }

  /** @param {Choice} choice */
  async startFromShelf(choice) {
    return this.openLink((await this.library.ask("link", { id: choice.package })).link, choice);
  }

  /**
   * @param {import("./disk.js").Disk} disk
   * @param {Choice} [choice]
   */
  async switchTo(disk, choice) {
    await this.library.sync();
    const { id, has_list, can_continue, failure } = await this.boot(disk, choice);
    this.disk = disk;
    // The first start leaves the address as the visitor gave it, so that a bad link can be corrected.
    if (this.hasStarted) {
      history.replaceState(null, "", location.pathname + disk.link);
    }
    this.hasStarted = true;
    this.packageId = id;
    this.changes = 0;
    dismissError();
    this.library.hasWarned = false;
    element("loading").hidden = true;
    element("programs").hidden = !has_list;
    element("states").hidden = true;
    this.runner.hasHadInput = false;
    if (failure) {
      showError(failure);
    } else if (can_continue) {
      notify("To go on where you left it, choose Menu and Continue.");
    }
    if (this.library.unreadable.has(disk.key)) {
      showError(`What was stored for this program is left as it is: ${this.library.unreadable.get(disk.key)}.`);
    }
    // Other tabs must learn of a new package before they make one of their own.
    await this.library.sync();
    if (disk.key && disk.files) {
      await store.putOriginals(disk.key, disk.files).catch((error) => {
        showError(`${disk.title} must be dropped again after a reload, because ${store.describeFailure(error)}.`);
      });
    }
  }

  /**
   * Starts the machine, fetching each file that the core asks for.
   * @param {import("./disk.js").Disk} disk
   * @param {Choice} [choice]
   */
  async boot(disk, choice) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const { key, title, link } = disk;
    this.core.ask("forget_files");
    for (const [name, bytes] of disk.files ?? []) {
      this.core.ask("give", { name, exists: true }, bytes);
    }
    for (;;) {
      const fields = { ...disk.launch, key, title, link, seed, choice, date: localTime(), is_embedded: IS_EMBEDDED };
      const reply = await this.library.askCore("start", fields);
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
    const only = files.length === 1 ? disk.files?.get(disk.title) : undefined;
    if (only && /\.state$/i.test(disk.title)) {
      if (this.disk.key === BUILT_IN) {
        throw new Error(`${disk.title}: open its program first, and then the state`);
      }
      return this.load({ name: disk.title }, only);
    }
    const id = only && /\.zip$/i.test(disk.title) ? await this.ownerOfDownload(disk.title, only) : undefined;
    if (id) {
      return notify(await this.importFiles({ id, is_chosen: false }, only).catch(named(disk.title)));
    }
    return this.start(disk);
  }

  /**
   * If this zip has a program's saved files: the package to try, unless the zip names another.
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  async ownerOfDownload(name, bytes) {
    const { is_export } = await this.library.ask("is_export", {}, bytes);
    /** @type {import("./files.js").Package[]} */
    const packages = (await this.library.ask("list")).packages;
    const alike = packages.filter(({ title }) => stem(title) === DOWNLOAD_NAME.exec(name)?.[1]);
    const owner = alike.find(({ id }) => id === this.packageId) ?? (alike.length === 1 ? alike[0] : undefined);
    return owner?.id ?? (is_export ? this.packageId : undefined);
  }

  /**
   * @param {File} file
   * @param {object} fields
   */
  async importZip(file, fields) {
    return this.importFiles(fields, await readFile(file)).catch(named(file.name));
  }

  /**
   * Returns a sentence for the visitor.
   * @param {object} fields
   * @param {Uint8Array} [bytes]
   */
  async importFiles(fields, bytes) {
    await this.library.sync();
    const { count, title, replaced } = await this.library.ask("import", fields, bytes);
    await this.storeNow();
    const done = `Brought ${count} ${count === 1 ? "file" : "files"} into ${title}.`;
    return replaced ? `${done} Set aside: ${replaced}.` : done;
  }

  async storeNow() {
    this.library.noteChange();
    await this.library.sync();
  }

  /**
   * @param {{name?: string, id?: string}} which A dropped file's name, or a stored state's id.
   * @param {Uint8Array} [bytes]
   */
  async load(which, bytes = undefined) {
    await this.library.sync();
    await this.library.askCore("load", { name: "", ...which }, bytes);
    this.runner.hasHadInput = true;
    this.runner.resume();
  }

  /** @param {import("./core.js").Reply} status */
  showStatus(status) {
    // The two buttons appear together and then stay, so that neither moves to where the other was.
    if (status.can_save && this.packageId) {
      element("states").hidden = false;
    }
    element("save").toggleAttribute("disabled", !status.can_save);
    element("load").toggleAttribute("disabled", !status.can_load);
    element("swap").hidden = !status.diskettes;
    const diskette = status.diskettes ? `Diskette ${status.diskettes.join(" of ")}` : "";
    if (element("swap").textContent !== diskette) {
      element("swap").textContent = diskette;
    }
    element("ended").hidden = !status.ending;
    if (status.ending && element("ending").textContent !== status.ending) {
      element("ending").textContent = status.ending;
    }
    const title = status.name ?? this.disk.title;
    if (element("title").textContent !== title) {
      element("title").textContent = title;
      document.title = title ? `${title} - b800` : "b800";
    }
    const isLibraryChanged = status.library_changes !== this.libraryChanges;
    if (this.packageId && (status.changes !== this.changes || (isLibraryChanged && this.runner.hasHadInput))) {
      this.library.noteChange();
    } else if (isLibraryChanged && !this.library.isReadOnly) {
      this.library.schedule();
    }
    // The menu dates its states by this clock.
    this.library.setClock();
    this.libraryChanges = status.library_changes;
    this.changes = status.changes;
  }
}

/**
 * A handler that puts a file's name before an error's message.
 * @param {string} name
 */
function named(name) {
  return (/** @type {Error} */ error) => {
    throw new Error(`${name}: ${error.message}`);
  };
}
