import {InputError} from "../../../tables/input-error.js";
import {type CellText, HEADER, MAX_CELLS, type NotebookCell} from "./format.js";
import {attempt, type Store, type Stored} from "./store.js";

const MAX_DELETED = 50;

// `randomUUID` is absent from a site that is served over plain HTTP.
const newId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * An open notebook. It is first saved when it is first changed. Each change is made to the stored copy, not to this
 * tab's, so two tabs that edit one notebook lose nothing of each other's.
 */
export class Notebook {
  state: "unchanged" | "saved" | "unsaved" | "deleted" = "unchanged";
  onChange = (): void => {};

  private constructor(
    private readonly store: Store,
    readonly id: string,
    private record: Stored,
  ) {}

  static create(store: Store, texts: readonly CellText[], {isTrusted}: {isTrusted: boolean}): Notebook {
    const cells = texts.map((text) => ({...text, id: newId()}));
    return new Notebook(store, newId(), {...HEADER, cells, deleted: [], isTrusted, savedAt: 0});
  }

  static open(store: Store, id: string): Notebook {
    const record = store.read(id);
    if (!record) {
      throw new InputError(
        "This address names a notebook that this browser has not saved. To pass one on, use “Copy a link” under Share.",
      );
    }
    return Object.assign(new Notebook(store, id, record), {state: "saved"});
  }

  get cells(): readonly NotebookCell[] {
    return this.record.cells;
  }

  get isTrusted(): boolean {
    return this.record.isTrusted;
  }

  get canRestore(): boolean {
    return this.record.deleted.length > 0;
  }

  /** Takes up what another tab has saved, or that it has deleted the notebook. */
  refresh(): void {
    this.readLatest();
    this.onChange();
  }

  save(): void {
    this.change(() => {});
  }

  trust(): void {
    this.change((record) => {
      record.isTrusted = true;
    });
  }

  /** A cell that another tab has deleted meanwhile comes back. */
  edit(id: string, changes: Partial<CellText>): void {
    const index = this.indexOf(id);
    const own = this.cells[index];
    this.change(({cells}) => {
      const at = this.indexOf(id);
      if (at < 0) cells.splice(index, 0, {...own, ...changes});
      else cells[at] = {...cells[at], ...changes};
    });
  }

  insert(text: CellText, index = this.cells.length): string {
    this.requireRoom();
    const id = newId();
    this.change(({cells}) => cells.splice(index, 0, {...text, id}));
    return id;
  }

  move(id: string, step: number): void {
    this.change(({cells}) => {
      const from = this.indexOf(id);
      if (from >= 0 && cells[from + step]) cells.splice(from + step, 0, ...cells.splice(from, 1));
    });
  }

  delete(id: string): void {
    this.change((record) => {
      const index = this.indexOf(id);
      if (index < 0) return;
      const [cell] = record.cells.splice(index, 1);
      record.deleted = [...record.deleted, {cell, index}].slice(-MAX_DELETED);
    });
  }

  /** Brings back the cell deleted last, and gives its id. */
  restore(): string | undefined {
    this.requireRoom();
    const id = newId();
    this.change(({cells, deleted}) => {
      const last = deleted.pop();
      if (last) cells.splice(last.index, 0, {...last.cell, id});
    });
    return this.indexOf(id) < 0 ? undefined : id;
  }

  indexOf(id: string): number {
    return this.cells.findIndex((cell) => cell.id === id);
  }

  private requireRoom(): void {
    if (this.cells.length >= MAX_CELLS) throw new InputError(`A notebook holds at most ${MAX_CELLS} cells.`);
  }

  private readLatest(): void {
    if (this.state !== "saved" && this.state !== "deleted") return;
    const stored = attempt(() => this.store.read(this.id));
    this.record = stored ?? this.record;
    this.state = stored ? "saved" : "deleted";
  }

  private change(apply: (record: Stored) => unknown): void {
    this.readLatest();
    apply(this.record);
    this.record.savedAt = Date.now();
    try {
      this.store.write(this.id, this.record);
      this.state = "saved";
    } catch {
      this.state = "unsaved";
    }
    this.onChange();
  }
}
