import {countBy} from "./vectors.js";

/** Rows sorted into `count` classes, numbered from 0 with none empty. */
export interface Factor {
  codes: Int32Array;
  count: number;
}

const SMALL = 100;

/** Renumbers non-negative codes so that none is unused, keeping their order. */
export function compact(codes: Int32Array): Factor {
  let limit = 0;
  for (let i = 0; i < codes.length; i++) if (codes[i] >= limit) limit = codes[i] + 1;
  const rank = new Int32Array(limit);
  for (let i = 0; i < codes.length; i++) rank[codes[i]] = 1;
  let count = 0;
  for (let code = 0; code < limit; code++) if (rank[code]) rank[code] = count++;
  const result = new Int32Array(codes.length);
  for (let i = 0; i < codes.length; i++) result[i] = rank[codes[i]];
  return {codes: result, count};
}

/** Ratings are mostly these, which need no hashing. They are moved up so that none is negative. */
function asSmallIntegers(values: Float64Array): Int32Array | undefined {
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    codes[i] = values[i] + SMALL;
    if (codes[i] - SMALL !== values[i] || codes[i] >>> 0 > 2 * SMALL) return undefined;
  }
  return codes;
}

/** One class per distinct value, in ascending order. */
export function byValue(values: Float64Array): Factor {
  const whole = asSmallIntegers(values);
  if (whole) return compact(whole);
  const rank = new Map<number, number>();
  for (let i = 0; i < values.length; i++) rank.set(values[i], 0);
  Float64Array.from(rank.keys())
    .sort()
    .forEach((value, code) => {
      rank.set(value, code);
    });
  const codes = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) codes[i] = rank.get(values[i]) as number;
  return {codes, count: rank.size};
}

/** One class per pair of classes that occurs, ordered by `outer` and then by `inner`. */
export function cross(outer: Factor, inner: Factor): Factor {
  const rows = outer.codes.length;
  // A table of all possible pairs is quickest, where it is not much larger than the data.
  const fitsTable = outer.count * inner.count <= 16 * rows;
  const pairs = fitsTable ? new Int32Array(rows) : new Float64Array(rows);
  for (let i = 0; i < rows; i++) pairs[i] = outer.codes[i] * inner.count + inner.codes[i];
  return pairs instanceof Int32Array ? compact(pairs) : byValue(pairs);
}

/** The first row of each class. */
export function firstRows({codes, count}: Factor): Int32Array {
  const rows = new Int32Array(count);
  for (let i = codes.length - 1; i >= 0; i--) rows[codes[i]] = i;
  return rows;
}

/** For each class, the places that have its code, in order. */
export function placesByClass({codes, count}: Factor): Int32Array[] {
  const places = Array.from(countBy(codes, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let place = 0; place < codes.length; place++) places[codes[place]][filled[codes[place]]++] = place;
  return places;
}
