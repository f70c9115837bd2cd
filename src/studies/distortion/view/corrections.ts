import {plural} from "../../../study/format.js";
import {tablePath} from "../../../study/view.js";
import {messageOf} from "../../../tables/input-error.js";
import {sqlIn} from "../../../tables/sql.js";
import {withTables} from "../../../workbench/browser/data-client.js";
import {fetchManifest} from "../../../workbench/browser/site-data.js";
import type {Session} from "../../../workbench/session.js";
import {type Correction, correction} from "../tables.js";

export type CorrectionKey = Pick<Correction, "model" | "scenario" | "condition" | "unit" | "fact">;

export const keyOf = ({model, scenario, condition, unit, fact}: CorrectionKey): string =>
  JSON.stringify([model, scenario, condition, unit, fact]);

/** In this browser, a correction also names its paper, since many papers may be served at one address in turn. */
type Stored = Correction & {paper?: string};

/** A reader's corrections to one entry. They are kept in this browser, and every change recomputes the page. */
export class Corrections {
  rows: Correction[] = [];
  /** Why they will not outlast the page, if so. */
  problem?: string;
  private readonly storageKey: string;
  private readonly paper: Promise<string>;
  /** The stored rows that `rows` came from, as JSON. All others are written back as they were. */
  private own = new Set<string>();
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly session: Session) {
    const {name, isDropped, tables} = session.entry;
    // Every drop has the same name, so its rows say whose corrections these are.
    const owner = isDropped ? tables.map(({sha256}) => sha256.slice(0, 16)).join("") : name;
    this.storageKey = `recount corrections ${new URL(".", location.href).pathname}${owner}`;
    this.paper = isDropped
      ? Promise.resolve("")
      : fetchManifest().then(
          ({title}) => title,
          () => "",
        );
    this.inTurn(() => this.load());
    addEventListener("storage", ({key}) => {
      if (key === this.storageKey || key === null) this.inTurn(() => this.load());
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

  private inTurn(step: () => Promise<void>): void {
    this.turn = this.turn.then(step).catch((error) => {
      this.problem = `The corrections could not be kept in this browser (${messageOf(error)}). Save them to a file before you leave the page.`;
      this.apply();
    });
  }

  private stored(): unknown[] {
    return JSON.parse(localStorage.getItem(this.storageKey) ?? "[]");
  }

  private async load(): Promise<void> {
    const paper = await this.paper;
    const readable = this.stored().filter((row): row is Stored => correction.safeParse(row).success);
    const own = await this.fitting(readable.filter((row) => (row.paper ?? paper) === paper));
    if (own.length === 0 && this.own.size === 0) return;
    this.own = new Set(own.map((row) => JSON.stringify(row)));
    this.rows = own.map((row) => correction.parse(row));
    this.apply();
  }

  /** The corrections whose unit these data have, in the same words. */
  private async fitting(rows: Stored[]): Promise<Stored[]> {
    if (rows.length === 0) return [];
    const scenarios = sqlIn("scenario", [...new Set(rows.map(({scenario}) => scenario))]);
    const sql = `FROM ${tablePath(this.session.entry.name, "units")} WHERE ${scenarios}`;
    const units = await withTables(this.session.entry, (service) => service.rows(sql, Number.MAX_SAFE_INTEGER, 0));
    const place = (row: object): string => keyOf({...(row as Correction), fact: ""});
    const texts = new Map(units.rows.map((unit) => [place(unit), unit.text]));
    return rows.filter((row) => texts.has(place(row)) && (row.text ?? texts.get(place(row))) === texts.get(place(row)));
  }

  private save(rows: Correction[]): void {
    this.rows = rows;
    this.apply();
    this.inTurn(async () => {
      const paper = await this.paper;
      const own = rows.map((row): Stored => ({...row, paper}));
      const others = this.stored().filter((row) => !this.own.has(JSON.stringify(row)));
      localStorage.setItem(this.storageKey, JSON.stringify([...others, ...own]));
      this.own = new Set(own.map((row) => JSON.stringify(row)));
      this.problem = undefined;
    });
  }

  private apply(): void {
    const {session, rows} = this;
    const note = `with ${plural(rows.length, "correction")} of yours`;
    const own = (session.entry.settings.corrections ?? []) as Correction[];
    session.setLocal(rows.length > 0 ? {settings: {corrections: [...own, ...rows]}, note} : undefined);
  }
}
