import {countBits, type SparseBits} from "../stats/bit-sets.js";
import {Arena} from "../stats/kernel/arena.js";
import type {ClusterTotals} from "./cluster-totals.js";
import type {ItemList} from "./grid.js";
import type {Reducer} from "./reducers.js";
import type {Repeats} from "./repeats.js";

/** Cells by their numbers: a cell alone; a cell less another; or one such difference less another. */
export type Terms = readonly number[];

/** The sum, the count and the answers come before the clusters' totals. */
const OVERALL = 3;

const arena = new Arena();

/** Clears the bits of the items that have all four terms. */
function clearComplete(
  bits: Int32Array,
  words: Int32Array,
  a: Int32Array,
  b: Int32Array,
  c: Int32Array,
  d: Int32Array,
): void {
  for (let at = 0; at < words.length; at++) bits[at] &= ~(a[words[at]] & b[words[at]] & c[words[at]] & d[words[at]]);
}

/** Each item's value in each cell, held in a kernel that totals their differences by cluster. */
export class ItemValues {
  /** For each cell, a bit for each item that has a value. */
  private present: Int32Array[] = [];
  private listed?: ItemList;

  /** `filled` stands in for each missing value, unless it is NaN. */
  constructor(
    private readonly items: number,
    private readonly repeats: Repeats,
    private readonly filled: number,
    private readonly reducer: Reducer,
  ) {
    this.addresses();
  }

  /** How many of the items have every term of at least one of the parts. */
  countUsed({words, bits}: SparseBits, parts: readonly Terms[]): number {
    const unused = bits.slice();
    const {present} = this;
    for (const {0: a, 1: b = a, 2: c = a, 3: d = a} of parts) {
      clearComplete(unused, words, present[a], present[b], present[c], present[d]);
    }
    return countBits(bits) - countBits(unused);
  }

  /**
   * Combines the terms on each of the items that has them all, and totals the results by cluster. `into` takes the sums
   * and then the counts. `answers` totals each item's fewest rows among its first two terms.
   */
  totals(terms: Terms, list: ItemList, into: Float64Array): ClusterTotals & {answers: number} {
    const at = this.addresses();
    const clusters = into.length / 2;
    const {length} = list.items;
    if (this.listed !== list) {
      arena.integers(at.items, length).set(list.items);
      arena.integers(at.clusters, length).set(list.clusters);
      this.listed = list;
    }
    arena.integers(at.terms, terms.length).set(terms);
    arena.kernel.totalTerms(
      at.results,
      at.work,
      clusters,
      at.items,
      at.clusters,
      length,
      at.terms,
      terms.length,
      at.values,
      at.rows,
      this.items,
    );
    const results = arena.doubles(at.results, OVERALL + into.length);
    into.set(results.subarray(OVERALL));
    return {
      sums: into.subarray(0, clusters),
      counts: into.subarray(clusters),
      total: results[0],
      size: results[1],
      answers: results[2],
    };
  }

  /** `values` and `rows` are by cell and then by item. A value is NaN where there is none. */
  private addresses(): Record<"values" | "rows" | "results" | "items" | "clusters" | "terms" | "work", number> {
    const {items} = this;
    const size = this.repeats.totals.length;
    const bytes = {
      values: 8 * size,
      rows: 4 * size,
      results: 8 * (OVERALL + 2 * items),
      items: 4 * items,
      clusters: 4 * items,
      work: 16 * items,
      terms: 4 * 4,
    };
    return arena.regionsOf(this, bytes, (at) => {
      const [values, rows] = [arena.doubles(at.values, size), arena.integers(at.rows, size)];
      this.present = Array.from({length: size / items}, (_, cell) => this.fill(cell, values, rows));
      this.listed = undefined;
    });
  }

  private fill(cell: number, values: Float64Array, rows: Int32Array): Int32Array {
    const {items, filled} = this;
    const {reduce, fewest} = this.reducer;
    const {totals, counts, absent} = this.repeats;
    const present = new Int32Array(Math.ceil(items / 32));
    const fills = !Number.isNaN(filled);
    for (let item = 0, at = cell * items; item < items; item++, at++) {
      const count = fills ? counts[at] + absent[at] : counts[at];
      values[at] = reduce(fills ? totals[at] + absent[at] * filled : totals[at], count);
      rows[at] = count;
      present[item >> 5] |= ((fewest - 1 - count) >>> 31) << item;
    }
    return present;
  }
}
