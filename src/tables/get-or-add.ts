export function getOrAdd<Key, Value>(
  map: Pick<Map<Key, Value>, "has" | "get"> & {set(key: Key, value: Value): unknown},
  key: Key,
  make: () => Value,
): Value {
  if (!map.has(key)) map.set(key, make());
  return map.get(key) as Value;
}
