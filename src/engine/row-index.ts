import {indices} from "../stats/vectors.js";
import {literally} from "../study/pattern.js";
import type {Reading} from "../study/reading.js";
import {type Filter, passes} from "../study/view.js";
import {type Frame, isLabels, type Labels, type Row, takeRows, toRows} from "../tables/frame.js";

/** An outcome with more values than this is narrowed by a range, and not by a choice among them. */
const MOST_OUTCOME_LEVELS = 12;
export const MOST_ROWS_OF_ITEM = 5000;

export interface RowQuery {
  /** The page's filters. */
  filters?: Record<string, Filter>;
  /** Words and "quoted phrases", all of which a row must hold, in any letter case. */
  search?: string;
  /** The one text to search. By default, every text and the item's id. */
  searchIn?: string;
  /** By column, the value that it must have. The empty text stands for a blank. */
  is?: Record<string, string>;
  /** By numeric column, the least and the greatest value. */
  between?: Record<string, [number, number]>;
  offset: number;
  limit: number;
}

/** A column that can narrow the rows. Each level has the number of rows that choosing it would leave. */
export interface Facet {
  column: string;
  /** Absent where the column is narrowed by a range. */
  levels?: [level: string, rows: number][];
  /** Whether its values are all 0 or 1. */
  isFlag: boolean;
}

export interface FoundRows {
  rows: Row[];
  /** Where `rows` start. It is 0 if the query's offset was past the end. */
  offset: number;
  total: number;
  facets: Facet[];
  /** The columns that hold any text. */
  texts: string[];
}

/** The patterns of a search's words and phrases. The space in a phrase matches any white space. */
export function patternsOf(search = ""): string[] {
  const terms = [...search.matchAll(/["“]([^"”]*)["”]?|(\S+)/g)].map(([, phrase, word]) => (phrase ?? word).trim());
  const literal = (term: string): string => literally(term).replace(/\s+/g, "\\s+");
  return [...new Set(terms.filter(Boolean).map(literal))];
}

/** The values as labels, in order of size, unless there are too many. */
function fewLevels(values: Float64Array): Labels | undefined {
  const seen = new Set<number>();
  for (let row = 0; row < values.length && seen.size <= MOST_OUTCOME_LEVELS; row++)
    if (!Number.isNaN(values[row])) seen.add(values[row]);
  if (seen.size > MOST_OUTCOME_LEVELS) return undefined;
  const levels = [...seen].sort((a, b) => a - b);
  return {levels: levels.map(String), codes: Int32Array.from(values, (value) => levels.indexOf(value))};
}

/** Several times quicker than a typed array's own `filter`. */
function kept(rows: Int32Array, test: (row: number) => unknown): Int32Array {
  const found = new Int32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (test(rows[at])) found[count++] = rows[at];
  return found.subarray(0, count);
}

/** One reading's rows in memory. Each distinct text is held, and searched, once. */
export class RowIndex {
  private readonly texts: string[];
  private readonly facets = new Map<string, Labels | Float64Array>();
  /** For each word of the last search, 1 on the rows that have it. */
  private matches = new Map<string, Uint8Array>();

  constructor(
    private readonly frame: Frame,
    private readonly reading: Pick<Reading, "item" | "factors" | "outcomes" | "texts">,
  ) {
    const {columns} = frame;
    for (const name of [...reading.factors, ...reading.outcomes]) {
      const column = columns[name];
      const facet = isLabels(column) ? column : (fewLevels(column) ?? column);
      if (!isLabels(facet) || facet.levels.length > 0) this.facets.set(name, facet);
    }
    this.texts = reading.texts.filter((name) => (columns[name] as Labels).levels?.length > 0);
  }

  /** `within` has 1 for each row that may be found. */
  find({filters, search, searchIn, is = {}, between = {}, offset, limit}: RowQuery, within?: Uint8Array): FoundRows {
    let rows = this.filtered(filters);
    if (within) rows = kept(rows, (row) => within[row]);
    for (const [name, [least, most]] of Object.entries(between)) {
      const values = this.facets.get(name);
      if (values && !isLabels(values)) rows = kept(rows, (row) => values[row] >= least && values[row] <= most);
    }
    rows = this.searched(rows, patternsOf(search), searchIn);
    const chosen = Object.entries(is).flatMap(([name, level]) => {
      const facet = this.facets.get(name);
      if (!facet || !isLabels(facet)) return [];
      const code = facet.levels.indexOf(level);
      return {name, codes: facet.codes, code: level === "" ? -1 : code < 0 ? Number.NaN : code};
    });
    const meeting = (choices: typeof chosen): Int32Array =>
      choices.reduce((left, {codes, code}) => kept(left, (row) => codes[row] === code), rows);
    const found = meeting(chosen);
    const facets = [...this.facets].map(([column, facet]): Facet => {
      if (!isLabels(facet)) return {column, isFlag: false};
      const others = chosen.filter(({name}) => name !== column);
      const counts = new Int32Array(facet.levels.length + 1);
      const counted = others.length < chosen.length ? meeting(others) : found;
      for (let at = 0; at < counted.length; at++) counts[facet.codes[counted[at]] + 1]++;
      const levels = facet.levels.map((level, code): [string, number] => [level, counts[code + 1]]);
      const isFlag =
        !isLabels(this.frame.columns[column]) && facet.levels.every((level) => level === "0" || level === "1");
      return {column, levels: counts[0] > 0 ? [...levels, ["", counts[0]]] : levels, isFlag};
    });
    const start = offset < found.length ? offset : 0;
    return {
      rows: this.rowsAt(found.subarray(start, start + limit)),
      offset: start,
      total: found.length,
      facets,
      texts: this.texts,
    };
  }

  /** One item's rows under every factor. Only the page's filters apply. */
  item(values: readonly (string | null)[], filters: RowQuery["filters"]): {rows: Row[]; total: number} {
    const rows = this.reading.item.reduce((left, name, at) => {
      const {levels, codes} = this.labels(name);
      const code = levels.indexOf(values[at] as string);
      return kept(left, (row) => codes[row] === code && (code >= 0 || values[at] === null));
    }, this.filtered(filters));
    return {rows: this.rowsAt(rows.subarray(0, MOST_ROWS_OF_ITEM)), total: rows.length};
  }

  /** Marks in `marks` the rows that pass `filters` and agree with some row of `keys` in all of its columns. */
  mark(
    keys: Frame,
    filters: Record<string, Filter>,
    marks: Uint8Array = new Uint8Array(this.frame.rowCount),
  ): Uint8Array {
    const names = Object.keys(keys.columns);
    const own = names.map((name) => this.labels(name));
    const recoded = names.map((name, at) => {
      const {levels, codes} = keys.columns[name] as Labels;
      const place = new Map(own[at].levels.map((level, code) => [level, code]));
      return codes.map((code) => (code < 0 ? -1 : (place.get(levels[code]) ?? -2)));
    });
    const wanted = new Set(Array.from(indices(keys.rowCount), (row) => recoded.map((codes) => codes[row]).join()));
    for (const row of this.filtered(filters)) if (wanted.has(own.map(({codes}) => codes[row]).join())) marks[row] = 1;
    return marks;
  }

  labels(name: string): Labels {
    return this.frame.columns[name] as Labels;
  }

  /** As on the study's tables, a row with a blank in a filter's column stays. */
  private filtered(filters: RowQuery["filters"] = {}): Int32Array {
    let rows = indices(this.frame.rowCount);
    for (const [name, filter] of Object.entries(filters)) {
      if (!Object.hasOwn(this.frame.columns, name)) continue;
      const {levels, codes} = this.labels(name);
      const stays = levels.map((level) => passes(filter, level));
      rows = kept(rows, (row) => codes[row] < 0 || stays[codes[row]]);
    }
    return rows;
  }

  /** The last search's matches are kept, so that a change of filter or page, or one more word, reads no text twice. */
  private searched(rows: Int32Array, patterns: string[], searchIn?: string): Int32Array {
    const names = this.texts.includes(searchIn as string)
      ? [searchIn as string]
      : [...this.reading.item, ...this.texts];
    const known = this.matches;
    this.matches = new Map();
    return patterns.reduce((left, pattern) => {
      const key = JSON.stringify([pattern, names]);
      const matches = known.get(key) ?? this.matching(new RegExp(pattern, "iu"), names);
      this.matches.set(key, matches);
      return kept(left, (row) => matches[row]);
    }, rows);
  }

  private matching(expression: RegExp, names: string[]): Uint8Array {
    const matches = new Uint8Array(this.frame.rowCount);
    for (const {levels, codes} of names.map((name) => this.labels(name))) {
      // For each text: 0 until it is tried, then 1 for a miss and 2 for a match.
      const verdicts = new Uint8Array(levels.length);
      for (let row = 0; row < codes.length; row++) {
        const code = codes[row];
        if (code < 0 || matches[row]) continue;
        verdicts[code] ||= expression.test(levels[code]) ? 2 : 1;
        matches[row] = verdicts[code] - 1;
      }
    }
    return matches;
  }

  private rowsAt(rows: Int32Array): Row[] {
    return toRows(takeRows(this.frame, rows));
  }
}
