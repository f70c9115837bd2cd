import {html} from "htl";
import {plural} from "../../../study/format.js";
import {InputError} from "../../../tables/input-error.js";
import {menu} from "../../page/menu.js";
import {problemView} from "../../page/message.js";
import {originBadge} from "../../page/origin.js";
import {saveFile} from "../../page/save-file.js";
import {BUILT_IN, IN_SCOPE} from "../cells/kernel.js";
import {nameOf, type Table} from "../data/catalogue.js";
import {database} from "../data/sql-client.js";
import {exportPage} from "../documents/export-page.js";
import {fromFile, LINK_PREFIX, MAX_FILE_BYTES, titleOf, toFile, toLink} from "../documents/format.js";
import {Notebook} from "../documents/notebook.js";
import type {Store} from "../documents/store.js";
import {KEYS} from "./cell-list.js";

const opener = (label: string): HTMLButtonElement => html`<button type="button">${label}</button>`;

/** Menu items whose outcome, or fault, is shown under them. */
function actions(items: Record<string, () => unknown>): Node {
  const outcome = html`<div class="outcome" role="status">`;
  const perform = async (action: () => unknown): Promise<void> => {
    try {
      outcome.replaceChildren(((await action()) as Node | string | undefined) ?? "");
    } catch (error) {
      outcome.replaceChildren(problemView(error));
    }
  };
  return html.fragment`${Object.entries(items).map(
    ([label, action]) =>
      html`<button type="button" class="quiet item" onclick=${() => perform(action)}>${label}</button>`,
  )}${outcome}`;
}

function chooseFile(): Promise<File | undefined> {
  const input = html<HTMLInputElement>`<input type="file" accept=".json,application/json">`;
  return new Promise((resolve) => {
    for (const type of ["change", "cancel"]) input.addEventListener(type, () => resolve(input.files?.[0]));
    input.click();
  });
}

/** A file becomes a new notebook, and replaces none. */
async function notebookFrom(file: File, store: Store): Promise<Notebook> {
  if (file.size > MAX_FILE_BYTES)
    throw new InputError(`${file.name} is over ${MAX_FILE_BYTES / 1e6} MB, which is too large for a notebook.`);
  const {decodeText} = await import("../../../tables/text.js");
  const cells = fromFile(decodeText(new Uint8Array(await file.arrayBuffer())), file.name);
  return Notebook.create(store, cells, {isTrusted: false});
}

export function notebooksMenu(notebook: Notebook, store: Store, open: (other: Notebook) => void): HTMLElement {
  const time = new Intl.DateTimeFormat(undefined, {dateStyle: "medium", timeStyle: "short"});
  const savedRow = ({id, title, savedAt}: ReturnType<Store["list"]>[number]): HTMLElement => {
    const remove = (): void => {
      if (!confirm(`Delete “${title}” from this browser?`)) return;
      store.delete(id);
      if (id === notebook.id) location.assign(location.pathname);
      row.remove();
    };
    const row = html`<div class="choice saved">
      <a href="?saved=${id}" aria-current=${id === notebook.id ? "page" : null}>${title}<small>${time.format(savedAt)}</small></a>
      <button type="button" class="quiet" aria-label="Delete ${title}" onclick=${remove}>Delete</button>
    </div>`;
    return row;
  };
  const openFile = async (): Promise<void> => {
    const file = await chooseFile();
    if (file) open(await notebookFrom(file, store));
  };
  const items = {
    "New notebook": () => location.assign("?new"),
    "The worked example": () => location.assign("?example"),
    "Open a file…": openFile,
  };
  return menu(opener("Notebooks"), "Notebooks", () => html`<div>${actions(items)}${store.list().map(savedRow)}</div>`);
}

export function shareMenu(notebook: Notebook): HTMLElement {
  const stem = (): string =>
    titleOf(notebook.cells)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join("-")
      .slice(0, 60) ?? "notebook";
  const items = {
    "Copy a link": async () => {
      const link = location.origin + location.pathname + LINK_PREFIX + toLink(notebook.cells);
      // There is no clipboard over plain HTTP, or without the reader's leave.
      const isCopied = await navigator.clipboard?.writeText(link).then(
        () => true,
        () => false,
      );
      return html`<label>${isCopied ? "Copied." : "Copy this."} The link holds the cells as they are now.
        <input readonly value=${link} onfocus=${({target}: Event) => (target as HTMLInputElement).select()}></label>`;
    },
    "Save to a file": () => saveFile(`${stem()}.notebook.json`, toFile(notebook.cells)),
    "Export as a page": () => {
      saveFile(`${stem()}.md`, exportPage(notebook.cells, {importable: IN_SCOPE, builtIn: BUILT_IN}));
      return `Put ${stem()}.md in your project's pages folder, and build again.`;
    },
  };
  return menu(opener("Share"), "Share", () => actions(items));
}

/** A table's columns are looked up when it is opened. */
export function tablesMenu(query: (table: Table) => void): HTMLElement {
  const tableView = (table: Table): HTMLElement => {
    const body = html`<div>`;
    const choose = (): void => {
      body.closest<HTMLElement>("[popover]")?.hidePopover();
      query(table);
    };
    const fill = async (): Promise<void> => {
      const content = table.about().then(
        ({description, columns}) => html`<div><p>${description}</p><p><code>${columns.join(", ")}</code></p>
          <button type="button" onclick=${choose}>Query it</button></div>`,
      );
      body.replaceChildren(await content.catch(problemView));
    };
    const size = table.rowCount === undefined ? null : html`<small>${plural(table.rowCount, "row")}</small>`;
    return html`<details ontoggle=${fill}><summary>${nameOf(table)} ${size}</summary>${body}</details>`;
  };
  const listOf = (tables: Table[]): Node[] =>
    [...new Set(tables.map(({entry}) => entry))].map(
      (entry) => html`<section>
        <strong>${entry?.title ?? "Your files"}</strong> ${entry && originBadge(entry.origin)}
        ${tables.filter((table) => table.entry === entry && table.rowCount !== 0).map(tableView)}
      </section>`,
    );
  return menu(opener("Tables"), "Tables", () => {
    const list = html`<div class="table-list">`;
    database.tables().then(
      (tables) => list.append(...listOf(tables)),
      (error) => list.append(problemView(error)),
    );
    return list;
  });
}

export function keysMenu(): HTMLElement {
  const row = (keys: string[], does: string): HTMLElement =>
    html`<tr><td>${keys.map((key) => html`<kbd>${key.replace("ArrowUp", "↑").replace("ArrowDown", "↓")}</kbd>`)}</td><td>${does}</td></tr>`;
  return menu(
    opener("Keys"),
    "Keys",
    () => html`<table class="keys">
      <tr><th colspan="2">While typing</th></tr>
      ${row(["Shift+Enter"], "Run the cell")}${row(["Ctrl+Space"], "Complete a name")}${row(["Escape"], "Select the cell")}
      <tr><th colspan="2">With a cell selected</th></tr>
      ${KEYS.map(([keys, , does]) => row(keys, does))}
    </table>`,
  );
}
