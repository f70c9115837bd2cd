import {addDigit, type Factor} from "../stats/factor.js";
import {indices, scatter} from "../stats/vectors.js";
import {type Frame, isLabels, ranksOf} from "./frame.js";

/** Neighbouring columns are sorted as one number while their combinations are no more than this. */
const MOST_CLASSES = 2 ** 31;
/** A pass of the sort writes to two to this power places at once. More would not stay in the processor's cache. */
const MOST_BITS = 11;

function wordsOf({rowCount, columns}: Frame, key: readonly string[]): Factor[] {
  const words: Factor[] = [];
  for (const name of key) {
    const ranks = ranksOf(columns[name]);
    if (words.length === 0 || words[words.length - 1].count * ranks.count > MOST_CLASSES)
      words.push({codes: new Int32Array(rowCount), count: 1});
    const last = words[words.length - 1];
    addDigit(last.codes, ranks);
    last.count *= ranks.count;
  }
  return words;
}

/** Fills in each row's place when rows are put in the order of some of their bits. */
function placeByBits(codes: Int32Array, shift: number, bits: number, places: Int32Array): void {
  const mask = (1 << bits) - 1;
  const next = new Int32Array(mask + 2);
  for (let row = 0; row < codes.length; row++) next[((codes[row] >> shift) & mask) + 1]++;
  for (let digit = 0; digit < mask; digit++) next[digit + 1] += next[digit];
  for (let row = 0; row < codes.length; row++) places[row] = next[(codes[row] >> shift) & mask]++;
}

/** A radix sort, so its cost is linear in the rows. Blanks come first, and rows with equal keys keep their order. */
function radixSorted(frame: Frame, key: readonly string[]): {order: Int32Array; keys: Int32Array[]} {
  const words = wordsOf(frame, key);
  const moved = [...words.map(({codes}) => codes), indices(frame.rowCount)];
  const places = new Int32Array(frame.rowCount);
  let spare: Int32Array = new Int32Array(frame.rowCount);
  for (let word = words.length - 1; word >= 0; word--) {
    const width = 32 - Math.clz32(Math.max(0, words[word].count - 1));
    const bits = Math.ceil(width / Math.ceil(width / MOST_BITS));
    for (let shift = 0; shift < width; shift += bits) {
      placeByBits(moved[word], shift, bits, places);
      for (let at = 0; at < moved.length; at++) [moved[at], spare] = [scatter(moved[at], places, spare), moved[at]];
    }
  }
  return {order: moved[words.length], keys: moved.slice(0, -1)};
}

/** Row numbers in key order, and where each run of equal keys starts, with the row count as a last entry. */
export function keyRuns(frame: Frame, key: readonly string[]): {order: Int32Array; starts: number[]} {
  const {rowCount} = frame;
  const {order, keys} = radixSorted(frame, key);
  const starts: number[] = [];
  for (let at = 0; at < rowCount; at++) {
    let word = 0;
    while (word < keys.length && at > 0 && keys[word][at] === keys[word][at - 1]) word++;
    if (at === 0 || word < keys.length) starts.push(at);
  }
  starts.push(rowCount);
  return {order, starts};
}

/** The same rows in key order. */
export function inKeyOrder(frame: Frame, key: readonly string[]): Frame {
  const {rowCount} = frame;
  const places = scatter(indices(rowCount), radixSorted(frame, key).order, new Int32Array(rowCount));
  const columns = Object.entries(frame.columns).map(([name, column]) =>
    isLabels(column)
      ? [name, {levels: column.levels, codes: scatter(column.codes, places, new Int32Array(rowCount))}]
      : [name, scatter(column, places, new Float64Array(rowCount))],
  );
  return {rowCount, columns: Object.fromEntries(columns)};
}
