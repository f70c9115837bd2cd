import {crossAll, type Factor} from "../stats/factor.js";
import {gather, gatherCodes} from "../stats/vectors.js";
import {distinctCells} from "../tables/cells.js";
import {plainLabel} from "../tables/check-table.js";
import {distinct, type Labels, sortedLabels} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {isBlankLabel} from "../tables/numbers.js";
import type {RawTable} from "../tables/raw-table.js";
import {readScores} from "../tables/score-words.js";

const isBlank = (text: string): boolean => text === "" || isBlankLabel(text);

/** What the values of a table's columns show of its design. Each column is gone through once. */
export class Columns {
  private readonly known = new Map<string, Factor & {values: string[]}>();

  constructor(readonly table: RawTable) {}

  /** A column's distinct values, and each row's place among them. */
  of(header: string): Factor & {values: string[]} {
    return getOrAdd(this.known, header, () => {
      const cells = distinctCells(this.table.columns.get(header) ?? []);
      // As the import will read them: 7 in one file is "7 " in another.
      const {values, codes} = distinct(cells.values.map((cell) => String(plainLabel(cell) ?? "").trim()));
      return {values, codes: gatherCodes(codes, cells.codes), count: values.length};
    });
  }

  /** The rows, in classes that agree on all of these columns. */
  classes(headers: readonly string[]): Factor {
    return crossAll(
      headers.map((header) => this.of(header)),
      this.table.rowCount,
    );
  }

  count(...headers: string[]): number {
    return headers.length === 1 ? this.of(headers[0]).count : this.classes(headers).count;
  }

  /** Whether rows that agree on the key also agree on this column. */
  follows(header: string, key: readonly string[]): boolean {
    return this.count(...key, header) === this.count(...key);
  }

  isComplete(header: string): boolean {
    return !this.of(header).values.some(isBlank);
  }

  holdsScores(header: string): boolean {
    return readScores(this.of(header).values) !== undefined;
  }

  /** NaN where blank, and everywhere if the column holds something else. */
  scores(header: string): Float64Array {
    const {values, codes} = this.of(header);
    return gather(Float64Array.from(readScores(values) ?? values.map(() => Number.NaN)), codes);
  }

  labels(header: string): Labels {
    const {values, codes} = this.of(header);
    return sortedLabels(
      values.map((cell) => (isBlank(cell) ? null : cell)),
      codes,
    );
  }
}
