import {mix, STEP, startOf} from "./draws.as";

/** Eight columns of 32-bit integers. A wider table of signed sums would not stay in the processor's cache. */
const ROW_BYTES = 32;
const OCTET_BYTES = 256 * ROW_BYTES;

function sumOfFour(table: usize, bits: u32): v128 {
  const first = i32x4.add(
    v128.load(table + (bits & 255) * ROW_BYTES),
    v128.load(table + ((bits >> 8) & 255) * ROW_BYTES, OCTET_BYTES),
  );
  const third = v128.load(table + ((bits >> 16) & 255) * ROW_BYTES, 2 * OCTET_BYTES);
  return i32x4.add(first, i32x4.add(third, v128.load(table + (bits >> 24) * ROW_BYTES, 3 * OCTET_BYTES)));
}

function countBeyond(counts: usize, sums: v128, bounds: usize): void {
  v128.store(counts, i32x4.sub(v128.load(counts), i32x4.ge_s(i32x4.abs(sums), v128.load(bounds))));
}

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

/** Adds to each pattern's sums those of 64 rows, whose signs are the bits of one word. Rows that are all equal need no table. */
function addWord(
  sums: usize,
  table: usize,
  patterns: u32,
  starts: usize,
  step: u64,
  enumerate: bool,
  areEqual: bool,
): void {
  // Half the distance between the sums with no minus and with one.
  const lowValues = i32x4.shr_s(i32x4.sub(v128.load(table), v128.load(table, ROW_BYTES)), 1);
  const highValues = i32x4.shr_s(i32x4.sub(v128.load(table, 16), v128.load(table, ROW_BYTES + 16)), 1);
  for (let pattern: u32 = 0; pattern < patterns; pattern++, sums += ROW_BYTES) {
    const start = load<u64>(starts + pattern * 8);
    const bits = enumerate ? start : mix(start + step);
    let low = v128.load(sums);
    let high = v128.load(sums, 16);
    if (areEqual) {
      const excess = i32x4.splat(64 - 2 * i32(popcnt(bits)));
      low = i32x4.add(low, i32x4.mul(excess, lowValues));
      high = i32x4.add(high, i32x4.mul(excess, highValues));
    } else {
      low = i32x4.add(
        low,
        i32x4.add(
          inline.always(sumOfFour(table, u32(bits))),
          inline.always(sumOfFour(table + 4 * OCTET_BYTES, u32(bits >> 32))),
        ),
      );
      high = i32x4.add(
        high,
        i32x4.add(
          inline.always(sumOfFour(table + 16, u32(bits))),
          inline.always(sumOfFour(table + 16 + 4 * OCTET_BYTES, u32(bits >> 32))),
        ),
      );
    }
    v128.store(sums, low);
    v128.store(sums, high, 16);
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
  // Word by word, so that the part of the table that is in use stays in the processor's cache.
  for (let word: u32 = 0; word < words; word++)
    addWord(work, table + word * 8 * OCTET_BYTES, patterns, starts, u64(word + 1) * STEP, enumerate, word < equalWords);
  for (let sums = work; sums < starts; sums += ROW_BYTES) {
    countBeyond(counts, v128.load(sums), bounds);
    countBeyond(counts + 16, v128.load(sums, 16), bounds + 16);
  }
}
