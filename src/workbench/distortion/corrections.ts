import {type Correction, correction} from "../../studies/distortion/tables.js";
import {plural} from "../../studies/format.js";
import {tablePath} from "../../studies/view.js";
import type {Session} from "../session.js";

export type CorrectionKey = Pick<Correction, "model" | "scenario" | "condition" | "unit" | "fact">;

export const keyOf = ({model, scenario, condition, unit, fact}: CorrectionKey): string =>
  JSON.stringify([model, scenario, condition, unit, fact]);

/** A reader's corrections to one entry. They are kept in this browser, and every change recomputes the page. */
export class Corrections {
  rows: Correction[] = [];
  /** Why they will not outlast the page, if so. */
  problem?: string;
  /** Stored rows that this version cannot read are written back as they were. */
  private unread: unknown[] = [];
  private readonly storageKey: string;

  constructor(private readonly session: Session) {
    const {name, isDropped, tables} = session.entry;
    // Every drop has the same name, so its rows say whose corrections these are.
    const owner = isDropped ? tables.map(({sha256}) => sha256.slice(0, 16)).join("") : name;
    this.storageKey = `recount corrections ${new URL(".", location.href).pathname}${owner}`;
    this.load();
    if (this.rows.length > 0) this.apply();
    addEventListener("storage", ({key}) => {
      if (key !== this.storageKey && key !== null) return;
      this.load();
      this.apply();
    });
  }

  has(key: CorrectionKey): boolean {
    return this.rows.some((row) => keyOf(row) === keyOf(key));
  }

  set(row: Correction): void {
    this.save([...this.without(row), row]);
  }

  undo(key: CorrectionKey): void {
    this.save(this.without(key));
  }

  clear(): void {
    this.save([]);
  }

  /** With the project's own corrections, so that the file can replace the one that the project has. */
  async toFile(): Promise<string> {
    const {rows} = await this.session.rows(
      `FROM ${tablePath(this.session.entry.name, "corrections")}`,
      Number.MAX_SAFE_INTEGER,
    );
    const merged = new Map([...(rows as unknown as Correction[]), ...this.rows].map((row) => [keyOf(row), row]));
    return `[\n${[...merged.values()].map((row) => `  ${JSON.stringify(row)}`).join(",\n")}\n]\n`;
  }

  private without(key: CorrectionKey): Correction[] {
    return this.rows.filter((row) => keyOf(row) !== keyOf(key));
  }

  private load(): void {
    try {
      const stored: unknown[] = JSON.parse(localStorage.getItem(this.storageKey) ?? "[]");
      this.rows = stored.flatMap((row) => correction.safeParse(row).data ?? []);
      this.unread = stored.filter((row) => !correction.safeParse(row).success);
    } catch {
      this.rows = [];
    }
  }

  private save(rows: Correction[]): void {
    this.rows = rows;
    try {
      localStorage.setItem(this.storageKey, JSON.stringify([...this.unread, ...rows]));
      this.problem = undefined;
    } catch {
      this.problem = "This browser refuses to store the corrections. Save them to a file before you leave the page.";
    }
    this.apply();
  }

  private apply(): void {
    const {session, rows} = this;
    const note = `with ${plural(rows.length, "correction")} of yours`;
    const own = (session.entry.settings.corrections ?? []) as Correction[];
    session.local = rows.length > 0 ? {settings: {corrections: [...own, ...rows]}, note} : undefined;
    // A new object, so that results which belong to the old view are cleared.
    void session.show({...session.view});
  }
}
