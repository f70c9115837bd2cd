import {byValue, type Factor} from "../stats/factor.js";
import {indices} from "../stats/vectors.js";
import {type Column, type Frame, isLabels} from "./frame.js";

/** Neighbouring columns are sorted as one while their combinations are no more than this. */
const MOST_CLASSES = 2 ** 18;

/**
 * Row numbers in key order, blanks first, and where each run of equal keys starts (with the row count as a last entry).
 * Rows with equal keys keep their order. It is a radix sort, so its cost is linear in the rows.
 */
export function keyRuns({rowCount, columns}: Frame, key: readonly string[]): {order: Int32Array; starts: number[]} {
  const digits: Factor[] = [];
  for (const name of key) {
    const ranks = ranksOf(columns[name]);
    const last = digits.at(-1);
    if (!last || last.count * ranks.count > MOST_CLASSES) {
      digits.push(ranks);
      continue;
    }
    for (let row = 0; row < rowCount; row++) last.codes[row] = last.codes[row] * ranks.count + ranks.codes[row];
    last.count *= ranks.count;
  }
  const order = digits.reduceRight(sortedBy, indices(rowCount));
  const isStart = new Uint8Array(rowCount);
  for (const {codes} of digits) {
    for (let at = 1; at < rowCount; at++)
      if (!isStart[at] && codes[order[at]] !== codes[order[at - 1]]) isStart[at] = 1;
  }
  const starts: number[] = [];
  for (let at = 0; at < rowCount; at++) if (at === 0 || isStart[at]) starts.push(at);
  starts.push(rowCount);
  return {order, starts};
}

function ranksOf(column: Column): Factor {
  if (!isLabels(column)) return byValue(column.map((x) => (Number.isNaN(x) ? -Infinity : x)));
  const codes = new Int32Array(column.codes.length);
  for (let row = 0; row < codes.length; row++) codes[row] = column.codes[row] + 1;
  return {codes, count: column.levels.length + 1};
}

function sortedBy(order: Int32Array, {codes, count}: Factor): Int32Array {
  const next = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) next[codes[row] + 1]++;
  for (let code = 0; code < count; code++) next[code + 1] += next[code];
  const sorted = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) sorted[next[codes[order[at]]]++] = order[at];
  return sorted;
}
