/** A set of whole numbers from 0 up, as bits in 32-bit words. `words` says which word each entry of `bits` is. */
export interface SparseBits {
  words: Int32Array;
  bits: Int32Array;
}

/** `members` must be in ascending order. */
export function sparseBits(members: Int32Array): SparseBits {
  const words = new Int32Array(members.length);
  const bits = new Int32Array(members.length);
  let last = -1;
  for (let i = 0; i < members.length; i++) {
    if (last < 0 || words[last] !== members[i] >> 5) words[++last] = members[i] >> 5;
    bits[last] |= 1 << members[i];
  }
  return {words: words.slice(0, last + 1), bits: bits.slice(0, last + 1)};
}

export function countBits(bits: Int32Array): number {
  let count = 0;
  for (let at = 0; at < bits.length; at++) {
    const pairs = bits[at] - ((bits[at] >>> 1) & 0x55555555);
    const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
    count += Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}
