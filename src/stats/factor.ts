import {countBy} from "./vectors.js";

/** Rows sorted into `count` classes, numbered from 0 with none empty. */
export interface Factor {
  codes: Int32Array;
  count: number;
}

/** Codes in the order of their classes, some of which may be empty. With `shift` added, they run from 0 to below `count`. */
export type Ranks = Factor & {shift?: number};

/** Whole numbers from −SMALL to LARGE need no hashing. Ratings and counts are mostly these. */
const [SMALL, LARGE] = [100, 2 ** 16];

/** Renumbers non-negative codes so that none is unused, keeping their order. */
export function compact(codes: Int32Array): Factor {
  let limit = 0;
  for (let i = 0; i < codes.length; i++) if (codes[i] >= limit) limit = codes[i] + 1;
  return compactInPlace(codes.slice(), limit);
}

function compactInPlace(codes: Int32Array, limit: number): Factor {
  const rank = new Int32Array(limit);
  for (let i = 0; i < codes.length; i++) rank[codes[i]] = 1;
  let count = 0;
  for (let code = 0; code < limit; code++) if (rank[code]) rank[code] = count++;
  if (count < limit) for (let i = 0; i < codes.length; i++) codes[i] = rank[codes[i]];
  return {codes, count};
}

function byWholeValue(values: Float64Array): Factor | undefined {
  const codes = new Int32Array(values.length);
  let limit = 1;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (Number.isNaN(value)) continue;
    if ((value | 0) !== value || value < -SMALL || value > LARGE) return undefined;
    codes[i] = value + SMALL + 1;
    if (codes[i] >= limit) limit = codes[i] + 1;
  }
  return compactInPlace(codes, limit);
}

/** One class per distinct value, in ascending order after NaN. */
export function byValue(values: Float64Array): Factor {
  const whole = byWholeValue(values);
  if (whole) return whole;
  const rank = new Map<number, number>();
  for (let i = 0; i < values.length; i++) rank.set(values[i], 0);
  const first = Number(rank.has(Number.NaN));
  Float64Array.from(rank.keys())
    .sort()
    .forEach((value, code) => {
      if (!Number.isNaN(value)) rank.set(value, first + code);
    });
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) codes[i] = rank.get(values[i]) as number;
  return {codes, count: rank.size};
}

/** Appends each row's rank to its code, as a further digit. */
export function addDigit(codes: Int32Array | Float64Array, {codes: digits, count, shift = 0}: Ranks): void {
  for (let i = 0; i < codes.length; i++) codes[i] = codes[i] * count + digits[i] + shift;
}

function shifted({codes, shift = 0}: Ranks): Int32Array {
  const ranks = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) ranks[i] = codes[i] + shift;
  return ranks;
}

/** One class per combination of classes that occurs in the rows, ordered by the first factor, and then by the next. */
export function crossAll(factors: readonly Ranks[], rows: number): Factor {
  // A table of all possible combinations is quickest, where it is not much larger than the data.
  const fitsTable = (count: number): boolean => count <= 16 * rows;
  const [first = {codes: new Int32Array(rows), count: 1}, ...others] = factors;
  let found: Factor = {codes: shifted(first), count: first.count};
  for (const factor of others) {
    if (!fitsTable(found.count * factor.count)) found = compactInPlace(found.codes, found.count);
    const count = found.count * factor.count;
    const codes = fitsTable(count) ? found.codes : new Float64Array(found.codes);
    addDigit(codes, factor);
    found = codes instanceof Int32Array ? {codes, count} : byValue(codes);
  }
  return compactInPlace(found.codes, found.count);
}

export function cross(outer: Factor, inner: Factor): Factor {
  return crossAll([outer, inner], outer.codes.length);
}

/** The first row of each class. */
export function firstRows({codes, count}: Factor): Int32Array {
  const rows = new Int32Array(count);
  for (let i = codes.length - 1; i >= 0; i--) rows[codes[i]] = i;
  return rows;
}

/** For each class, the places that have its code, in order. */
export function placesByClass(factor: Factor): Int32Array[] {
  const order = orderByClass(factor);
  let end = 0;
  return Array.from(countBy(factor.codes, factor.count), (size) => {
    end += size;
    return order.slice(end - size, end);
  });
}

/** All the places, class by class. */
function orderByClass({codes, count}: Factor): Int32Array {
  const next = new Int32Array(count + 1);
  for (let place = 0; place < codes.length; place++) next[codes[place] + 1]++;
  for (let code = 0; code < count; code++) next[code + 1] += next[code];
  const order = new Int32Array(codes.length);
  for (let place = 0; place < codes.length; place++) order[next[codes[place]]++] = place;
  return order;
}
