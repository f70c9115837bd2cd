import {html} from "htl";
import {Kernel} from "../cells/kernel.js";
import type {CellText, Kind} from "../documents/format.js";
import type {Notebook} from "../documents/notebook.js";
import {type Action, CellView} from "./cell-view.js";

type Command = Action | Kind | "edit" | "previous" | "next" | "addAbove" | "restore";

/** For a cell that has the focus itself, as it does after Escape. */
export const KEYS: [keys: string[], command: Command, does: string][] = [
  [["Enter"], "edit", "Edit the cell"],
  [["Shift+Enter"], "run", "Run it"],
  [["ArrowUp"], "previous", "Go to the cell above"],
  [["ArrowDown"], "next", "Go to the cell below"],
  [["Alt+ArrowUp"], "up", "Move it up"],
  [["Alt+ArrowDown"], "down", "Move it down"],
  [["A"], "addAbove", "Add a cell above"],
  [["B"], "addBelow", "Add a cell below"],
  [["S"], "sql", "Make it SQL"],
  [["J"], "js", "Make it JavaScript"],
  [["M"], "md", "Make it Markdown"],
  [["D", "Delete"], "delete", "Delete it"],
  [["Z"], "restore", "Restore the last deleted cell"],
  [["X"], "stop", "Stop it"],
];

/** Keeps a view and a running definition for each of a notebook's cells. */
export class CellList {
  readonly element = html`<div class="cells" tabindex="-1" onkeydown=${(event: KeyboardEvent) => this.onKey(event)}>`;
  readonly views = new Map<string, CellView>();
  readonly kernel = new Kernel(this.element);

  constructor(
    private readonly notebook: Notebook,
    private readonly events: {onReport(): void; onRefused(): void; onError(error: unknown): void},
  ) {}

  /** Follows the notebook, and runs nothing: a change from another tab may be half typed. */
  render(): void {
    const {cells, isTrusted} = this.notebook;
    for (const [id, view] of this.views) {
      if (this.notebook.indexOf(id) >= 0) continue;
      this.kernel.remove(id);
      view.destroy();
      this.views.delete(id);
    }
    const focused = document.activeElement as HTMLElement | null;
    cells.forEach((cell, index) => {
      const {id} = cell;
      const events = {
        onEdit: (changes: Partial<CellText>) => this.notebook.edit(id, changes),
        onAction: (action: Action) => this.perform(action, id),
        names: () => this.kernel.names,
      };
      const known = this.views.get(id);
      const view = known ?? new CellView(cell, events, this.events.onReport);
      this.views.set(id, view);
      const isNew = known?.cell.source !== cell.source || known.cell.kind !== cell.kind;
      view.cell = cell;
      if (!isTrusted && isNew) view.preview();
      view.update(cell, index);
      const occupant = this.element.children[index] ?? null;
      if (occupant !== view.element) this.element.insertBefore(view.element, occupant);
    });
    if (focused?.isConnected && focused !== document.activeElement) focused.focus();
  }

  run(id: string): void {
    const view = this.views.get(id);
    if (!this.notebook.isTrusted) this.events.onRefused();
    else if (view) {
      view.markRun();
      this.kernel.define(view.cell, view);
    }
  }

  runAll(): void {
    for (const {id} of this.notebook.cells) this.run(id);
  }

  /** Runs a cell that has code, and opens an empty one for typing. */
  add(text: CellText, index?: number): void {
    const id = this.notebook.insert(text, index);
    if (text.source !== "") this.run(id);
    this.views.get(id)?.edit();
  }

  /** `id` is empty where no cell has the focus. */
  perform(command: Command, id = ""): void {
    const {notebook} = this;
    const index = notebook.indexOf(id);
    const focusAt = (place: number): void => this.views.get(notebook.cells[place]?.id)?.focus();
    const addAt = (place: number): void => {
      const kind = notebook.cells[index]?.kind ?? "sql";
      this.add({kind: kind === "md" ? "sql" : kind, source: ""}, Math.max(0, place));
    };
    const become = (kind: Kind) => (): void => notebook.edit(id, {kind});
    const commands: Record<Command, () => void> = {
      edit: () => this.views.get(id)?.edit(),
      run: () => this.run(id),
      stop: () => this.kernel.stop(id),
      previous: () => focusAt(index - 1),
      next: () => focusAt(index + 1),
      up: () => notebook.move(id, -1),
      down: () => notebook.move(id, 1),
      addAbove: () => addAt(index),
      addBelow: () => addAt(index + 1),
      sql: become("sql"),
      js: become("js"),
      md: become("md"),
      delete: () => {
        notebook.delete(id);
        if (notebook.cells.length === 0) this.element.focus();
        else focusAt(Math.min(index, notebook.cells.length - 1));
      },
      restore: () => {
        const restored = notebook.restore();
        if (restored === undefined) return;
        if (notebook.isTrusted) this.run(restored);
        this.views.get(restored)?.focus();
      },
    };
    try {
      if (index >= 0 || ["addAbove", "addBelow", "restore"].includes(command)) commands[command]();
    } catch (error) {
      this.events.onError(error);
    }
  }

  private onKey(event: KeyboardEvent): void {
    const {target, key, altKey, shiftKey, ctrlKey, metaKey} = event;
    const view = [...this.views.values()].find(({element}) => element === target);
    if ((!view && target !== this.element) || ctrlKey || metaKey) return;
    const pressed = `${altKey ? "Alt+" : ""}${shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toUpperCase() : key}`;
    const command = KEYS.find(([keys]) => keys.includes(pressed))?.[1];
    if (!command) return;
    event.preventDefault();
    this.perform(command, view?.cell.id);
  }
}
