const encoder = new TextEncoder();
let scratch = new Uint8Array(256);

/** FNV-1a over UTF-8, then the MurmurHash3 finaliser. */
export function hash32(text: string): number {
  if (scratch.length < 3 * text.length) scratch = new Uint8Array(3 * text.length);
  const {written} = encoder.encodeInto(text, scratch);
  let hash = 0x811c9dc5;
  for (let i = 0; i < written; i++) hash = Math.imul(hash ^ scratch[i], 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return (hash ^ (hash >>> 16)) >>> 0;
}
