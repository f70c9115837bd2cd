import {mix, STEP, startOf} from "./draws.as";

/** Sixteen columns of 32-bit integers. A wider table of signed sums would not stay in the processor's cache. */
const ROW_BYTES = 64;
const OCTET_BYTES = 256 * ROW_BYTES;

/** Fills `table` with the 256 signed sums of each eight rows of one panel of 32-bit integers. A set bit is a minus. */
export function tabulateSigns(table: usize, values: usize, octets: usize): void {
  for (let octet: usize = 0; octet < octets; octet++) {
    for (let lane: usize = 0; lane < usize(ROW_BYTES); lane += 16) {
      const rows = values + octet * 8 * ROW_BYTES + lane;
      const own = table + octet * 256 * ROW_BYTES + lane;
      let total = i32x4.splat(0);
      for (let row: usize = 0; row < 8; row++) total = i32x4.add(total, v128.load(rows + row * ROW_BYTES));
      v128.store(own, total);
      for (let signs: usize = 1; signs < 256; signs++) {
        const twice = i32x4.shl(v128.load(rows + ctz(signs) * ROW_BYTES), 1);
        v128.store(own + signs * ROW_BYTES, i32x4.sub(v128.load(own + (signs & (signs - 1)) * ROW_BYTES), twice));
      }
    }
  }
}

/** Adds to each pattern's sums those of 64 rows, whose signs are the bits of one word. */
function addWord(sums: usize, table: usize, patterns: u32, starts: usize, step: u64, enumerate: bool): void {
  for (const end = starts + patterns * 8; starts < end; starts += 8, sums += ROW_BYTES) {
    let bits = enumerate ? load<u64>(starts) : mix(load<u64>(starts) + step);
    let s0 = v128.load(sums, 0);
    let s1 = v128.load(sums, 16);
    let s2 = v128.load(sums, 32);
    let s3 = v128.load(sums, 48);
    for (let octet = table; octet < table + 8 * OCTET_BYTES; octet += OCTET_BYTES, bits >>= 8) {
      const row = octet + usize(bits & 255) * ROW_BYTES;
      s0 = i32x4.add(s0, v128.load(row, 0));
      s1 = i32x4.add(s1, v128.load(row, 16));
      s2 = i32x4.add(s2, v128.load(row, 32));
      s3 = i32x4.add(s3, v128.load(row, 48));
    }
    v128.store(sums, s0, 0);
    v128.store(sums, s1, 16);
    v128.store(sums, s2, 32);
    v128.store(sums, s3, 48);
  }
}

/** Sets each pattern's sums to those of the first `words` times 64 rows, which are all equal and so need only their signs counted. */
function addEqualWords(sums: usize, table: usize, patterns: u32, starts: usize, words: u32): void {
  for (const end = starts + patterns * 8; starts < end; starts += 8, sums += ROW_BYTES) {
    let excess = 32 * words;
    for (let word: u32 = 1; word <= words; word++) excess -= u32(popcnt(mix(load<u64>(starts) + u64(word) * STEP)));
    for (let lane: usize = 0; lane < usize(ROW_BYTES); lane += 16) {
      // The sum with no minus exceeds the one with a single minus by twice the value.
      const twice = i32x4.sub(v128.load(table + lane), v128.load(table + lane, ROW_BYTES));
      v128.store(sums + lane, i32x4.mul(twice, i32x4.splat(excess)));
    }
  }
}

/**
 * Adds to `counts` the sign patterns whose sum is at least `bounds` in size, for each column of a tabulated panel. The
 * first `equalWords` of its `words` have one value in each column. With `enumerate`, pattern i is the bits of i; otherwise
 * it is drawn from (stream, i) alone. `work` takes a row and eight bytes for each pattern.
 */
export function countSignFlips(
  counts: usize,
  bounds: usize,
  table: usize,
  words: u32,
  equalWords: u32,
  first: u32,
  patterns: u32,
  enumerate: bool,
  stream: u32,
  work: usize,
): void {
  const starts = work + patterns * ROW_BYTES;
  memory.fill(work, 0, patterns * ROW_BYTES);
  for (let at: u32 = 0; at < patterns; at++)
    store<u64>(starts + at * 8, enumerate ? u64(first + at) : startOf(stream, first + at));
  if (equalWords > 0) addEqualWords(work, table, patterns, starts, equalWords);
  // Word by word, so that the part of the table that is in use stays in the processor's cache.
  for (let word = equalWords; word < words; word++)
    addWord(work, table + word * 8 * OCTET_BYTES, patterns, starts, u64(word + 1) * STEP, enumerate);
  for (let lane: usize = 0; lane < usize(ROW_BYTES); lane += 16) {
    const bound = v128.load(bounds + lane);
    let beyond = v128.load(counts + lane);
    for (let sums = work + lane; sums < starts; sums += ROW_BYTES)
      beyond = i32x4.sub(beyond, i32x4.ge_s(i32x4.abs(v128.load(sums)), bound));
    v128.store(counts + lane, beyond);
  }
}
