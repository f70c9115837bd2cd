import {countBits, type SparseBits} from "../stats/bit-sets.js";
import {type ClusterTotals, totalled} from "./cluster-totals.js";

/** One outcome in one cell of a design, for each item. */
export interface ItemValues {
  values: Float64Array;
  /** How many rows each value rests on. */
  counts: Int32Array;
  /** A bit for each item that has a value. Gaps fall at random, so testing each value would cost more than adding it. */
  present: Int32Array;
}

/** A cell alone; a cell less another; or one such difference less another. */
export type Terms = readonly ItemValues[];

const ROUNDING = 1e-14;

function inAll(terms: Terms, word: number): number {
  let bits = terms[0].present[word];
  for (let term = 1; term < terms.length; term++) bits &= terms[term].present[word];
  return bits;
}

/** How many of the items have every term of at least one of the parts. */
export function countUsed({words, bits}: SparseBits, parts: readonly Terms[]): number {
  let count = 0;
  for (let at = 0; at < words.length; at++) {
    let used = 0;
    for (let part = 0; part < parts.length; part++) used |= inAll(parts[part], words[at]);
    count += countBits(used & bits[at]);
  }
  return count;
}

/**
 * Combines the terms on each of the items that has them all, and adds the results up by cluster in `sums` and `counts`,
 * which must be zeros. `answers` totals each item's fewest rows among its first two terms.
 */
export function totalTerms(
  terms: Terms,
  {words, bits}: SparseBits,
  clusterOf: Int32Array,
  {sums, counts}: Pick<ClusterTotals, "sums" | "counts">,
): ClusterTotals & {answers: number} {
  const {length} = terms;
  const a = terms[0].values;
  const b = terms[1 % length].values;
  const c = terms[2 % length].values;
  const d = terms[3 % length].values;
  const rowsOfA = terms[0].counts;
  const rowsOfB = terms[1 % length].counts;
  let answers = 0;
  for (let at = 0; at < words.length; at++) {
    const last = words[at] * 32 + 31;
    for (let left = bits[at] & inAll(terms, words[at]); left !== 0; left &= (left - 1) | 0) {
      const item = last - Math.clz32(left & (-left | 0));
      let value = a[item];
      if (length > 1) {
        let size = Math.abs(value) + Math.abs(b[item]);
        value -= b[item];
        if (length > 2) {
          size += Math.abs(c[item]) + Math.abs(d[item]);
          value += d[item] - c[item];
        }
        // Equal repeats that were added in another order differ in the last digit, which a test would take for a change.
        value *= +(Math.abs(value) >= ROUNDING * size);
      }
      const cluster = clusterOf[item];
      sums[cluster] += value;
      counts[cluster]++;
      const excess = rowsOfA[item] - rowsOfB[item];
      answers += rowsOfB[item] + (excess & (excess >> 31));
    }
  }
  return {...totalled(sums, counts), answers};
}
