// The Files dialog: lists what is stored, to start, load, download, bring back or remove.

import { download, element, focusScreen, notify, showError } from "./page.js";
import * as store from "./store.js";

/**
 * @typedef {{id: string, title: string, date: string | null, size: number}} Item
 * @typedef {Item & {link: string, keys: string[], count: number, states: Item[], sets: Item[], printouts: Item[]}} Package
 */

function dialog() {
  return /** @type {HTMLDialogElement} */ (element("files-dialog"));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function node(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/**
 * @param {string} text
 * @param {() => unknown} action
 */
function button(text, action) {
  const control = node("button", "", text);
  control.onclick = async () => {
    try {
      await action();
    } catch (error) {
      dialog().close();
      showError(error);
    }
  };
  return control;
}

/** @param {number} bytes */
function sizeText(bytes) {
  if (bytes < 1024) {
    return `${bytes} ${bytes === 1 ? "byte" : "bytes"}`;
  }
  return bytes < 1 << 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

/**
 * @param {string} text
 * @param {Item} item
 * @param {HTMLElement[]} buttons
 */
function itemRow(text, { date, size }, buttons) {
  const details = [date?.slice(0, 16).replace("T", " "), sizeText(size)].filter(Boolean).join(" · ");
  return node("div", "row item", node("span", "name", text, node("small", "", details)), ...buttons);
}

/** @param {string} title */
export function stem(title) {
  return title.replace(/\.\w+$/, "");
}

/** @returns {Promise<File | undefined>} */
function chooseZip() {
  const chooser = /** @type {HTMLInputElement} */ (element("import-chooser"));
  return new Promise((resolve) => {
    chooser.value = "";
    chooser.onchange = () => resolve(chooser.files?.[0]);
    chooser.click();
  });
}

export class FilesDialog {
  /** @param {import("./session.js").Session} session */
  constructor(session) {
    this.session = session;
    this.library = session.library;
    dialog().addEventListener("close", () => {
      session.runner.setPaused(false);
      focusScreen();
    });
  }

  async show() {
    this.session.endPrintJob();
    await this.refresh();
    this.session.runner.setPaused(true);
    dialog().showModal();
  }

  async refresh(status = "") {
    await this.library.sync();
    /** @type {Package[]} */
    const packages = (await this.library.ask("list")).packages;
    /** @param {Package} entry */
    const isWorthListing = (entry) =>
      entry.count + entry.states.length + entry.sets.length + entry.printouts.length > 0 ||
      entry.id === this.session.packageId ||
      entry.link.startsWith("#");
    const isRunning = (/** @type {Package} */ entry) => Number(entry.id === this.session.packageId);
    const listed = packages.filter(isWorthListing).sort((one, other) => isRunning(other) - isRunning(one));
    const buttons = () => [...dialog().querySelectorAll("button")];
    const focused = buttons().findIndex((control) => control === document.activeElement);
    element("drives").replaceChildren(...listed.map((entry) => this.packageRows(entry)));
    buttons()[Math.min(focused, buttons().length - 1)]?.focus();
    const { failure } = this.library;
    element("files-status").textContent = failure ? `This is in this tab only, because ${failure}.` : status;
  }

  /** @param {Package} entry */
  packageRows(entry) {
    const { id, title } = entry;
    const isRunning = id === this.session.packageId;
    /** @type {(name: string, fields?: object) => () => Promise<void>} */
    const save = (name, fields) => async () => download(name, (await this.library.ask("export", { id, ...fields })).bytes);
    const heading = node("div", "row", node("strong", "name", title), button("Import…", () => this.importInto(id)));
    // The running program cannot be removed, because it would be stored again.
    if (!isRunning) {
      heading.append(...(entry.keys.length ? [button("Start", () => this.start(entry))] : []));
      heading.append(button("Remove", () => this.remove(entry)));
    }
    const rows = [heading];
    if (entry.count) {
      const text = `${entry.count} ${entry.count === 1 ? "file" : "files"}`;
      rows.push(itemRow(text, entry, [button("Download files", save(`${stem(title)} files.zip`))]));
    }
    for (const printout of entry.printouts) {
      const [number, type] = printout.id.split(".");
      const get = async () => {
        const { bytes } = await this.library.ask("printout", { id, name: printout.id });
        download(`${stem(title)} printout ${printout.id}`, bytes);
      };
      const text = `Printout ${Number(number)}, ${type === "html" ? "to read and print" : "as the printer got it"}`;
      rows.push(itemRow(text, printout, [button("Download", get)]));
    }
    for (const state of entry.states) {
      const buttons = [button("Download state", save(`${stem(title)}.state`, { state: state.id }))];
      const load = button("Load", () => this.load(state));
      rows.push(itemRow(state.title, state, isRunning ? [load, ...buttons] : buttons));
    }
    for (const set of entry.sets) {
      const restore = async () => this.refresh(await this.session.importFiles({ id, is_chosen: true, set: set.id }));
      const buttons = [button("Restore", restore), button("Download", save(`${stem(title)} set aside.zip`, { set: set.id }))];
      rows.push(itemRow(`Set aside: ${set.title}`, set, buttons));
    }
    return node("li", "", ...rows);
  }

  /** @param {Package} entry */
  start({ link }) {
    dialog().close();
    return this.session.openLink(link);
  }

  /** @param {Item} state */
  async load({ id }) {
    await this.session.load({ id });
    dialog().close();
  }

  /** @param {string} id */
  async importInto(id) {
    const file = await chooseZip();
    if (file) {
      await this.refresh(await this.session.importZip(file, { id, is_chosen: true }));
    }
  }

  /** @param {Package} entry */
  async remove({ id, title, keys }) {
    if (confirm(`Remove ${title}, with its scores, saved games and states?`)) {
      await this.library.ask("remove", { id });
      await store.removeOriginals(keys).catch((error) => notify(`Not all removed: ${store.describeFailure(error)}`));
      await this.refresh();
    }
  }
}
