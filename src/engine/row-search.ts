import {loadStudy} from "../studies/registry.js";
import type {Keys} from "../study/estimate.js";
import {EXCHANGES_COLUMN, type Exchange, exchangeIds, unpackExchanges} from "../study/exchange.js";
import {formatCount} from "../study/format.js";
import {type Reading, readingSql, readingsOf} from "../study/reading.js";
import type {Settings, Study} from "../study/study.js";
import {type Filter, type View, withFilters} from "../study/view.js";
import type {Database} from "../tables/database.js";
import {distinct, type Frame, type Labels, textAt} from "../tables/frame.js";
import {InputError, quoted} from "../tables/input-error.js";
import {sqlName} from "../tables/sql.js";
import type {Entry} from "./entry.js";
import {type FoundRows, RowIndex, type RowQuery} from "./row-index.js";

export const MOST_ROWS_READ = 2_000_000;

/** The texts that come from a collected row's exchanges with models. */
export const SENT = "prompt as sent";
export const RECEIVED = "reply as received";

/** Which rows are read. */
export interface RowSource {
  entry: Entry;
  table: string;
  settings: Settings;
  filters: View["filters"];
}

/** The rows that one estimate rests on. */
export interface Behind {
  by: Keys;
  /** Its evidence, as SQL that stands alone. */
  queries: string[];
  /** From the reading's `levelsOf`. */
  levels: Record<string, string[]>;
}

/** Gives the entry's files of exchanges, still packed. */
export type LoadExchanges = () => Promise<Uint8Array<ArrayBuffer>[]>;

/** The keys under which a difference names its other side. */
const OTHER_SIDES = ["against", "across_against", "other"];

/** Each row's prompts and replies, less those that one of its own texts repeats. */
function exchangeTexts({columns}: Frame, own: Labels[], files: Record<string, Exchange>[]): Record<string, Labels> {
  const exchanges = new Map(files.flatMap((file) => Object.entries(file)));
  const {levels, codes} = columns[EXCHANGES_COLUMN] as Labels;
  const calls = levels.map((ids) => exchangeIds(ids).flatMap((id) => exchanges.get(id) ?? []));
  const column = (parts: (exchange: Exchange) => (string | undefined)[]): Labels => {
    const texts = calls.map((list) => [...new Set(list.flatMap(parts))].filter(Boolean).join("\n\n"));
    const isNew = (text: string, row: number): boolean => own.every((other) => textAt(other, row) !== text);
    // The leading blank makes the code of a blank 0, and so −1 below.
    const found = distinct([
      "",
      ...Array.from(codes, (code, row) => (code >= 0 && isNew(texts[code], row) ? texts[code] : "")),
    ]);
    return {levels: found.values.slice(1), codes: found.codes.subarray(1).map((code) => code - 1)};
  };
  return {
    [SENT]: column(({messages}) => messages.map(({content}) => content)),
    [RECEIVED]: column(({thinking, objection, text}) => [thinking, objection, text]),
  };
}

/** Finds rows for the reader of rows. It reads no text until it is first asked, and holds one reading at a time. */
export class RowSearch {
  private held?: {key: string; index: Promise<RowIndex>};
  private marked?: {key: string; index: RowIndex; marks: Uint8Array};

  constructor(private readonly database: Database) {}

  async find(source: RowSource, load: LoadExchanges, query: RowQuery, behind?: Behind): Promise<FoundRows> {
    const {index, reading} = await this.open(source, load);
    return index.find({...query, filters: source.filters}, behind && this.marksOf(index, reading, behind));
  }

  async item(source: RowSource, load: LoadExchanges, values: (string | null)[]): Promise<ReturnType<RowIndex["item"]>> {
    return (await this.open(source, load)).index.item(values, source.filters);
  }

  private async open(source: RowSource, load: LoadExchanges): Promise<{index: RowIndex; reading: Reading}> {
    const {entry, table, settings} = source;
    const study = await loadStudy(entry);
    const reading = readingsOf(study, settings).find((one) => one.table === table);
    if (!reading) throw new InputError(`This study has no rows named ${quoted(table)}.`);
    // Where all the rows fit, a change of filter reads nothing again.
    const fits = (entry.tables.find(({name}) => name === table)?.rows ?? 0) <= MOST_ROWS_READ;
    const sql = withFilters(study, entry.name, fits ? {} : source, readingSql(reading));
    const key = JSON.stringify([sql, entry.tables, reading.compute && settings]);
    if (this.held?.key !== key) {
      if (!fits) this.requireFew(study, source);
      this.held = {key, index: this.read(sql, reading, load)};
      this.marked = undefined;
      // A failed download is tried again the next time.
      this.held.index.catch(() => {
        this.held = undefined;
      });
    }
    return {index: await this.held.index, reading};
  }

  private requireFew(study: Study, source: RowSource): void {
    const sql = withFilters(study, source.entry.name, source, `SELECT count(*) AS n FROM ${sqlName(source.table)}`);
    const [count] = this.database.query(sql).columns.n as Float64Array;
    if (count <= MOST_ROWS_READ) return;
    throw new InputError(
      `The reader holds up to ${formatCount(MOST_ROWS_READ)} rows, and these are ${formatCount(count)}. ` +
        "Close it and leave some out with the page's filters, or query them in the notebook.",
    );
  }

  private async read(sql: string, reading: Reading, load: LoadExchanges): Promise<RowIndex> {
    const frame = this.database.query(sql);
    Object.assign(frame.columns, reading.compute?.(frame));
    const lacking = [...reading.outcomes, ...reading.texts].find((name) => !Object.hasOwn(frame.columns, name));
    if (lacking)
      throw new InputError(
        `The reading of ${reading.table} names a column ${quoted(lacking)} that its SQL does not give.`,
      );
    const isCollected = (frame.columns[EXCHANGES_COLUMN] as Labels | undefined)?.levels?.length;
    const own = reading.texts.map((name) => frame.columns[name] as Labels).filter(({levels}) => levels);
    const added = isCollected ? exchangeTexts(frame, own, await Promise.all((await load()).map(unpackExchanges))) : {};
    Object.assign(frame.columns, added);
    return new RowIndex(frame, {...reading, texts: [...reading.texts, ...Object.keys(added)]});
  }

  /** A query's own columns say which items and levels it has. For the columns that it lacks, the estimate's keys do. */
  private marksOf(index: RowIndex, {item, factors}: Reading, behind: Behind): Uint8Array | undefined {
    const key = JSON.stringify(behind);
    if (this.marked?.key === key && this.marked.index === index) return this.marked.marks;
    const {by, queries, levels} = behind;
    const names = [...new Set([...item, ...factors])];
    const named = (name: string): [string, Filter][] => {
      if (Object.hasOwn(levels, name)) return [[name, {only: levels[name]}]];
      if (!index.labels(name).levels.includes(by[name])) return [];
      return [[name, {only: [name, ...OTHER_SIDES].flatMap((key) => by[key] ?? [])}]];
    };
    let marks: Uint8Array | undefined;
    let first: string | undefined;
    for (const query of queries) {
      const {columns} = this.database.query(`FROM (${query}) LIMIT 0`);
      const shared = names.filter((name) => Object.hasOwn(columns, name));
      const select = shared.map((name) => `${sqlName(name)}::VARCHAR AS ${sqlName(name)}`).join(", ");
      first ??= select;
      // A later query is either more of the same, such as a second bucket, or the detail of the first one's rows.
      if (select !== first) continue;
      const keys = select
        ? this.database.query(`SELECT DISTINCT ${select} FROM (${query})`)
        : {rowCount: 1, columns: {}};
      marks = index.mark(
        keys,
        Object.fromEntries(names.filter((name) => !shared.includes(name)).flatMap(named)),
        marks,
      );
    }
    this.marked = marks && {key, index, marks};
    return marks;
  }
}
