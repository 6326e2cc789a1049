// The Files dialog: what is kept, to open, download or remove.

import { complain, download, element } from "./page.js";
import * as store from "./store.js";

/**
 * @param {string} text
 * @param {(button: HTMLButtonElement) => Promise<void> | void} act
 */
function button(text, act) {
  const made = document.createElement("button");
  made.textContent = text;
  made.onclick = async () => {
    try {
      await act(made);
    } catch (error) {
      dialog().close();
      complain(error);
    }
  };
  return made;
}

function dialog() {
  return /** @type {HTMLDialogElement} */ (element("shelf"));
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
 * @param {import("./keeper.js").Keeper | undefined} keeper Of what is running.
 * @param {(link: string) => Promise<void>} open
 */
export async function showShelf(core, keeper, open) {
  await keeper?.now();
  const rows = [];
  if (keeper?.hasFailed) {
    const save = () => download(`${stem(keeper.label.title)} files.zip`, core.ask("zip").bytes);
    rows.push(row(`${keeper.label.title}, in this tab only`, [button("Download files", save)]));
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
      // What is running would only store itself again.
      ...(key === keeper?.key ? [] : [button("Start", start), button("Remove", remove)]),
    ];
    rows.push(row(title, buttons));
  }
  element("drives").replaceChildren(...rows);
  dialog().showModal();
}
