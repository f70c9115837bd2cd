export function getOrAdd<Key, Value>(
  map: Pick<Map<Key, Value>, "has" | "get"> & {set(key: Key, value: Value): unknown},
  key: Key,
  make: () => Value,
): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}

/** Gives the key's new count. */
export function countUp<Key>(counts: Map<Key, number>, key: Key, by = 1): number {
  return counts.set(key, (counts.get(key) ?? 0) + by).get(key) as number;
}
