import type {Factor} from "../../stats/factor.js";
import {countBy} from "../../stats/vectors.js";
import {getOrAdd} from "../../tables/get-or-add.js";

/** In order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) getOrAdd(groups, keyOf(value), () => []).push(value);
  return groups;
}

/** For each class, the places that have its code, in order. */
export function placesByClass({codes, count}: Factor): Int32Array[] {
  const places = Array.from(countBy(codes, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let place = 0; place < codes.length; place++) places[codes[place]][filled[codes[place]]++] = place;
  return places;
}
