// The Files dialog: lists the stored programs, to start, download or remove.

import { download, element, showError } from "./page.js";
import * as store from "./store.js";

/**
 * @param {string} text
 * @param {(button: HTMLButtonElement) => Promise<void> | void} action
 */
function button(text, action) {
  const control = document.createElement("button");
  control.textContent = text;
  control.onclick = async () => {
    try {
      await action(control);
    } catch (error) {
      dialog().close();
      showError(error);
    }
  };
  return control;
}

function dialog() {
  return /** @type {HTMLDialogElement} */ (element("files-dialog"));
}

/**
 * @param {string} title
 * @param {HTMLElement[]} buttons
 */
function row(title, buttons) {
  const item = document.createElement("li");
  item.append(Object.assign(document.createElement("span"), { textContent: title }), ...buttons);
  return item;
}

/** @param {string} title */
function stem(title) {
  return title.replace(/\.\w+$/, "");
}

/**
 * @param {import("./core.js").Core} core
 * @param {import("./autosave.js").Autosave | undefined} autosave The running program's autosave.
 * @param {(link: string) => Promise<void>} open
 */
export async function showFilesDialog(core, autosave, open) {
  await autosave?.flush();
  const rows = [];
  if (autosave?.hasFailed) {
    const save = () => download(`${stem(autosave.label.title)} files.zip`, core.ask("zip").bytes);
    rows.push(row(`${autosave.label.title}, in this tab only`, [button("Download files", save)]));
  }
  for (const { key, title, link, hasChanges, hasState } of await store.list().catch(() => [])) {
    const saveFiles = async () => {
      const changes = await store.get("changes", key);
      download(`${stem(title)} files.zip`, core.ask("zip", {}, changes?.bytes).bytes);
    };
    const saveState = async () => {
      download(`${stem(title)}.state`, (await store.get("states", key)) ?? new Uint8Array());
    };
    const start = () => {
      dialog().close();
      return open(link);
    };
    /** @param {HTMLElement} pressed */
    const remove = async (pressed) => {
      if (confirm(`Remove ${title}, with its scores, saved games and state?`)) {
        await store.remove(key);
        pressed.parentElement?.remove();
      }
    };
    const buttons = [
      ...(hasChanges ? [button("Download files", saveFiles)] : []),
      ...(hasState ? [button("Download state", saveState)] : []),
      // The running program cannot be removed, because it would be stored again.
      ...(key === autosave?.key ? [] : [button("Start", start), button("Remove", remove)]),
    ];
    rows.push(row(title, buttons));
  }
  element("drives").replaceChildren(...rows);
  dialog().showModal();
}
