import {html} from "htl";
import {plural} from "../../../study/format.js";
import type {SqlType} from "../../../tables/database.js";
import type {Frame} from "../../../tables/frame.js";
import {tablesIn} from "../../../tables/sql-words.js";
import {notebookFiles} from "../../drop/notebook-files.js";
import {hideAddress} from "../../page/address.js";
import {problemView} from "../../page/message.js";
import {markHolding, watchForFreezes} from "../cells/freeze-mark.js";
import {nameOf, type Table} from "../data/catalogue.js";
import {database} from "../data/sql-client.js";
import {KINDS, type Kind, LINK_PREFIX} from "../documents/format.js";
import type {Notebook} from "../documents/notebook.js";
import {Store} from "../documents/store.js";
import {CellList} from "./cell-list.js";
import {keysMenu, notebooksMenu, shareMenu, tablesMenu} from "./menus.js";
import {openNotebook} from "./opening.js";

const SAVING: Record<Notebook["state"], string> = {
  unchanged: "Your changes will be saved in this browser.",
  saved: "Saved in this browser.",
  deleted: "Not saved: this notebook was deleted in another tab. Your next change here saves it again.",
  unsaved: "Not saved: this browser's storage is full or switched off. Use Share, then “Save to a file”.",
};

const FROZE = "This page stopped answering while cells ran, so none has run now. Mend the cell, then choose Run all.";

const button = (label: string, action: () => void, className = ""): HTMLButtonElement =>
  html`<button type="button" class=${className} onclick=${action}>${label}</button>`;

/** The toolbar and the cells of one open notebook. */
class NotebookPage {
  readonly element: HTMLElement;
  private readonly cells: CellList;
  private readonly status = html`<div class="status" role="status">`;
  private readonly notice = html`<div>`;
  private readonly stop = button("Stop", () => this.cells.kernel.stopAll());
  private readonly restore = button("Restore deleted cell", () => this.cells.perform("restore"), "quiet");
  private readonly allow = button("Run this notebook", () => this.trust());
  private readonly gate = html`<div class="gate" role="region" aria-label="Code from elsewhere">
    <p><strong>Nothing has run.</strong> This notebook came from a link or a file. Read its code first: it can use
      this site's data and the notebooks that you have saved here.</p>${this.allow}
  </div>`;

  constructor(
    private readonly notebook: Notebook,
    private readonly store: Store,
  ) {
    this.cells = new CellList(notebook, {
      onReport: () => this.showStatus(),
      onRefused: () => this.allow.focus(),
      onError: (error) => this.notice.replaceChildren(problemView(error)),
    });
    const add = (kind: Kind): HTMLElement =>
      button(`+ ${KINDS[kind]}`, () => this.cells.add({kind, source: ""}), "quiet");
    const files = notebookFiles(this);
    this.element = html`<div class="notebook">
      <div class="toolbar" role="region" aria-label="Notebook">
        <div class="controls">
          ${button("Run all", () => this.runAll())}${this.stop}${tablesMenu((table) => this.query(table))}
          ${notebooksMenu(notebook, store, (other) => this.open(other))}${shareMenu(notebook)}${keysMenu()}${files.button}${this.restore}
        </div>
        ${this.status}${this.notice}${files.notice}
      </div>
      ${this.gate}${this.cells.element}
      <div class="add-cell">${(Object.keys(KINDS) as Kind[]).map(add)}</div>
    </div>`;
    notebook.onChange = () => this.render();
    addEventListener("storage", ({key}) => (key === null || key === store.keyOf(notebook.id)) && notebook.refresh());
    // A page that comes back from the browser's history has missed those events.
    addEventListener("pageshow", ({persisted}) => persisted && notebook.refresh());
    addEventListener("beforeunload", (event) => notebook.state === "unsaved" && event.preventDefault());
    addEventListener("pagehide", () => markHolding(false));
    const isSuspect = watchForFreezes(notebook.id) && notebook.state === "saved";
    this.render();
    if (isSuspect) this.notice.append(problemView(FROZE));
    else if (notebook.isTrusted) this.cells.runAll();
  }

  /** Makes a frame queryable for as long as the page is open. Cells that name it run again; if none does, one is added. */
  addTable(name: string, frame: Frame, types?: Readonly<Record<string, SqlType>>): void {
    const table = database.addTable(name, frame, types);
    const users = this.notebook.cells.filter(({kind, source}) => kind !== "md" && tablesIn(source, [table]).length > 0);
    for (const {id} of users) this.cells.run(id);
    if (users.length === 0) this.query(table);
  }

  private query(table: Table): void {
    this.cells.add({kind: "sql", source: `SELECT *\nFROM ${nameOf(table)}\nLIMIT 100`});
  }

  private runAll(): void {
    this.notice.replaceChildren();
    this.cells.runAll();
  }

  private trust(): void {
    this.notebook.trust();
    this.cells.runAll();
    this.cells.element.focus({preventScroll: true});
  }

  private open(other: Notebook): void {
    other.save();
    if (other.state === "saved") location.assign(`?saved=${other.id}`);
    else {
      this.cells.kernel.stopAll();
      this.element.replaceWith(new NotebookPage(other, this.store).element);
    }
  }

  private render(): void {
    const {notebook} = this;
    if (notebook.state === "saved" && (location.search !== `?saved=${notebook.id}` || location.hash))
      history.replaceState(null, "", `?saved=${notebook.id}`);
    this.gate.hidden = notebook.isTrusted;
    this.restore.hidden = !notebook.canRestore;
    this.notice.replaceChildren();
    this.cells.render();
    this.showStatus();
  }

  private showStatus(): void {
    const phases = [...this.cells.views.values()].map(({phase}) => phase);
    const isBusy = phases.includes("running") || phases.includes("waiting");
    const failures = phases.filter((phase) => phase === "failed").length;
    const progress = isBusy
      ? "Running…"
      : failures > 0
        ? `${plural(failures, "cell has", "cells have")} an error.`
        : "";
    const text = `${SAVING[this.notebook.state]} ${progress}`.trim();
    if (this.status.textContent !== text) this.status.textContent = text;
    this.status.dataset.state = ["unsaved", "deleted"].includes(this.notebook.state)
      ? "failed"
      : isBusy
        ? "computing"
        : "done";
    this.element.ariaBusy = String(isBusy);
    this.stop.disabled = !isBusy;
  }
}

export async function notebookPage(): Promise<Node> {
  // By folder, because one host may serve several projects.
  const store = new Store(() => localStorage, new URL(".", location.href).pathname);
  addEventListener("hashchange", () => location.hash.startsWith(LINK_PREFIX) && location.reload());
  try {
    const notebook = await openNotebook(store);
    // A number's dialog names its view, which here may hold anything that the reader has typed.
    hideAddress(true);
    return new NotebookPage(notebook, store).element;
  } catch (error) {
    return html`<div><h1>Notebook</h1>${problemView(error)}<p><a href="?example">Open the worked example</a></p></div>`;
  }
}
