import {addDigit, type Factor} from "../stats/factor.js";
import {gatherCodes, indices} from "../stats/vectors.js";
import {type Frame, ranksOf} from "./frame.js";

/** Neighbouring columns are sorted as one while their combinations are no more than this. */
const MOST_CLASSES = 2 ** 18;

function digitsOf({rowCount, columns}: Frame, key: readonly string[]): Factor[] {
  const digits: Factor[] = [];
  for (const ranks of key.map((name) => ranksOf(columns[name]))) {
    if (digits.length === 0 || digits[digits.length - 1].count * ranks.count > MOST_CLASSES)
      digits.push({codes: new Int32Array(rowCount), count: 1});
    const last = digits[digits.length - 1];
    addDigit(last.codes, ranks);
    last.count *= ranks.count;
  }
  return digits;
}

/** Row numbers in key order, blanks first. Rows with equal keys keep their order. A radix sort's cost is linear in the rows. */
export function keyOrder(frame: Frame, key: readonly string[], digits = digitsOf(frame, key)): Int32Array {
  return digits.reduceRight(sortedBy, indices(frame.rowCount));
}

/** The rows in key order, and where each run of equal keys starts, with the row count as a last entry. */
export function keyRuns(frame: Frame, key: readonly string[]): {order: Int32Array; starts: number[]} {
  const {rowCount} = frame;
  const digits = digitsOf(frame, key);
  const order = keyOrder(frame, key, digits);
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

function sortedBy(order: Int32Array, {codes, count}: Factor): Int32Array {
  const next = new Int32Array(count + 1);
  for (let row = 0; row < codes.length; row++) next[codes[row] + 1]++;
  for (let code = 0; code < count; code++) next[code + 1] += next[code];
  // In a loop of their own, the reads from all over memory overlap.
  const inOrder = gatherCodes(codes, order);
  const sorted = new Int32Array(order.length);
  for (let at = 0; at < order.length; at++) sorted[next[inOrder[at]]++] = order[at];
  return sorted;
}
