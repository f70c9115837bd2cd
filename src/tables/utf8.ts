/** Many texts to UTF-8 and back. A browser's codec costs far more for each call than for each byte. */

/** Well below the longest string that JavaScript can hold. */
const MOST_JOINED = 2 ** 26;

function startsOf(parts: readonly {length: number}[]): Uint32Array {
  const starts = new Uint32Array(parts.length + 1);
  for (let i = 0; i < parts.length; i++) starts[i + 1] = starts[i] + parts[i].length;
  return starts;
}

export function joinBytes(parts: readonly Uint8Array[], starts = startsOf(parts)): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(starts[parts.length]);
  for (let i = 0; i < parts.length; i++) bytes.set(parts[i], starts[i]);
  return bytes;
}

/** The texts end to end. Where all is ASCII, as with most ids, one call encodes them. */
export function encodeAll(texts: readonly string[]): {bytes: Uint8Array; starts: Uint32Array} {
  const encoder = new TextEncoder();
  const starts = startsOf(texts);
  const units = starts[texts.length];
  const joined = units < MOST_JOINED ? encoder.encode(texts.join("")) : undefined;
  if (joined?.length === units) return {bytes: joined, starts};
  const bytes = new Uint8Array(3 * units);
  for (let i = 0; i < texts.length; i++) {
    starts[i + 1] = starts[i] + encoder.encodeInto(texts[i], bytes.subarray(starts[i])).written;
  }
  return {bytes, starts};
}

/** Likewise, one call decodes texts that are all ASCII. */
export function decodeAll(encoded: readonly Uint8Array[]): string[] {
  const decoder = new TextDecoder("utf-8", {ignoreBOM: true});
  const starts = startsOf(encoded);
  const size = starts[encoded.length];
  if (size < MOST_JOINED) {
    const joined = decoder.decode(joinBytes(encoded, starts));
    if (joined.length === size) return encoded.map((_, i) => joined.slice(starts[i], starts[i + 1]));
  }
  return encoded.map((bytes) => decoder.decode(bytes));
}
