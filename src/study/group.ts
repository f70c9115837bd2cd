import {getOrAdd} from "../tables/get-or-add.js";

/** In order of first appearance. Node 20 has no `Map.groupBy`. */
export function groupBy<Key, Value>(values: Iterable<Value>, keyOf: (value: Value) => Key): Map<Key, Value[]> {
  const groups = new Map<Key, Value[]>();
  for (const value of values) getOrAdd(groups, keyOf(value), () => []).push(value);
  return groups;
}
