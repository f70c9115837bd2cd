import {countBits, type SparseBits} from "../stats/bit-sets.js";
import {type Kernel, openKernel} from "../stats/kernel/kernel.js";
import type {ClusterTotals} from "./cluster-totals.js";
import type {ItemList} from "./grid.js";
import type {Repeats} from "./repeats.js";

/** Cells by their numbers: a cell alone; a cell less another; or one such difference less another. */
export type Terms = readonly number[];

/** Each item's value in each cell, held in a kernel that totals their differences by cluster. */
export class ItemValues {
  private readonly kernel: Kernel;
  private readonly items: number;
  /** By cell and then by item. A value is NaN where there is none, and `counts` are of the rows that it rests on. */
  private readonly values: Float64Array;
  private readonly counts: Int32Array;
  /** For each cell, a bit for each item that has a value. */
  private readonly present: Int32Array[];
  private readonly results: Float64Array;
  private readonly list: Int32Array;
  private listed?: ItemList;

  /** `filled` stands in for each missing value, unless it is NaN. `reduce` takes an item's total and its number of rows. */
  constructor(items: number, repeats: Repeats, filled: number, reduce: (total: number, count: number) => number) {
    const size = repeats.totals.length;
    const lengths = {values: size, counts: size, results: 3 + 2 * items, list: 2 * items};
    const {kernel, buffer, at} = openKernel({
      values: 8 * size,
      counts: 4 * size,
      results: 8 * lengths.results,
      list: 4 * lengths.list,
    });
    [this.kernel, this.items] = [kernel, items];
    this.values = new Float64Array(buffer, at.values, size);
    this.counts = new Int32Array(buffer, at.counts, size);
    this.results = new Float64Array(buffer, at.results, lengths.results);
    this.list = new Int32Array(buffer, at.list, lengths.list);
    this.present = Array.from({length: size / items}, (_, cell) => this.fill(cell, repeats, filled, reduce));
  }

  /** How many of the items have every term of at least one of the parts. */
  countUsed({words, bits}: SparseBits, parts: readonly Terms[]): number {
    const used = new Int32Array(words.length);
    for (const terms of parts) {
      const [a, b = a, c = a, d = a] = terms.map((cell) => this.present[cell]);
      for (let at = 0; at < words.length; at++) used[at] |= a[words[at]] & b[words[at]] & c[words[at]] & d[words[at]];
    }
    let count = 0;
    for (let at = 0; at < words.length; at++) count += countBits(used[at] & bits[at]);
    return count;
  }

  /**
   * Combines the terms on each of the items that has them all, and totals the results by cluster. `into` takes the sums
   * and then the counts. `answers` totals each item's fewest rows among its first two terms.
   */
  totals(terms: Terms, list: ItemList, into: Float64Array): ClusterTotals & {answers: number} {
    const {results, items} = this;
    const [clusters, {length}] = [into.length / 2, list.items];
    if (this.listed !== list) {
      this.list.set(list.items);
      this.list.set(list.clusters, length);
      this.listed = list;
    }
    const [a, b = a, c = a, d = a] = terms.map((cell) => cell * items);
    const [out, listAt, valuesAt, countsAt] = [results, this.list, this.values, this.counts].map(
      (one) => one.byteOffset,
    );
    results.fill(0, 3, 3 + into.length);
    this.kernel.totalTerms(
      ...[out, out + 24, out + 24 + 8 * clusters, listAt, listAt + 4 * length, length, terms.length],
      ...[a, b, c, d].map((start) => valuesAt + 8 * start),
      ...[a, b].map((start) => countsAt + 4 * start),
    );
    into.set(results.subarray(3, 3 + into.length));
    const [total, size, answers] = results;
    return {sums: into.subarray(0, clusters), counts: into.subarray(clusters), total, size, answers};
  }

  private fill(
    cell: number,
    {totals, counts, absent}: Repeats,
    filled: number,
    reduce: (total: number, count: number) => number,
  ): Int32Array {
    const {items, values, counts: used} = this;
    const present = new Int32Array(Math.ceil(items / 32));
    const fills = !Number.isNaN(filled);
    for (let item = 0, at = cell * items; item < items; item++, at++) {
      const count = fills ? counts[at] + absent[at] : counts[at];
      const value = count > 0 ? reduce(fills ? totals[at] + absent[at] * filled : totals[at], count) : Number.NaN;
      values[at] = value;
      used[at] = count;
      present[item >> 5] |= +!Number.isNaN(value) << item;
    }
    return present;
  }
}
