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

/**
 * Begins each sign pattern's sums with those of `words` times 64 rows that all equal `row`, and so need only their signs
 * counted. With `enumerate`, pattern i is the bits of i; otherwise it is drawn from (stream, i) alone. `work` takes a row
 * and eight bytes for each pattern.
 */
export function startSignedSums(
  work: usize,
  row: usize,
  words: u32,
  first: u32,
  patterns: u32,
  enumerate: bool,
  stream: u32,
): void {
  const starts = work + patterns * ROW_BYTES;
  for (let at: u32 = 0; at < patterns; at++, work += ROW_BYTES) {
    const start = enumerate ? u64(first + at) : startOf(stream, first + at);
    store<u64>(starts + at * 8, start);
    let excess = 64 * words;
    for (let word: u32 = 0; word < words; word++) excess -= 2 * u32(popcnt(mix(start - u64(word) * STEP)));
    const times = i32x4.splat(excess);
    v128.store(work, i32x4.mul(v128.load(row, 0), times), 0);
    v128.store(work, i32x4.mul(v128.load(row, 16), times), 16);
    v128.store(work, i32x4.mul(v128.load(row, 32), times), 32);
    v128.store(work, i32x4.mul(v128.load(row, 48), times), 48);
  }
}

/** Adds a tabulated panel's rows to the sums in `work`, and to `counts` each column's sums that are at least `bounds` in size. */
export function countSignFlips(
  counts: usize,
  bounds: usize,
  table: usize,
  words: u32,
  patterns: u32,
  enumerate: bool,
  work: usize,
): void {
  const starts = work + patterns * ROW_BYTES;
  // Word by word, so that the part of the table that is in use stays in the processor's cache.
  for (let word: u32 = 0; word < words; word++)
    addWord(work, table + word * 8 * OCTET_BYTES, patterns, starts, u64(word + 1) * STEP, enumerate);
  for (let lane: usize = 0; lane < usize(ROW_BYTES); lane += 16) {
    const bound = v128.load(bounds + lane);
    let beyond = v128.load(counts + lane);
    for (let sums = work + lane; sums < starts; sums += ROW_BYTES)
      beyond = i32x4.sub(beyond, i32x4.ge_s(i32x4.abs(v128.load(sums)), bound));
    v128.store(counts + lane, beyond);
  }
}
