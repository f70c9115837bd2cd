const MOST_REMEMBERED = 100_000;

/** Keeps a slow function's results by text, and starts again when there are too many. */
export function remembering<Value>(read: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    let value = known.get(text);
    if (value === undefined) {
      if (known.size === MOST_REMEMBERED) known.clear();
      value = read(text);
      known.set(text, value);
    }
    return value;
  };
}
