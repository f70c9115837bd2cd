import {mix, STEP, startOf} from "./draws.as";
import {PANEL_BYTES} from "./panel.as";

function countBeyond(counts: usize, sums: v128, bounds: usize): void {
  v128.store(counts, i32x4.sub(v128.load(counts), i32x4.ge_s(i32x4.abs(sums), v128.load(bounds))));
}

/** Fills `table` with the 256 signed sums of each eight rows of one panel of 32-bit integers. A set bit is a minus. */
export function tabulateSigns(table: usize, values: usize, octets: usize): void {
  for (let octet: usize = 0; octet < octets; octet++) {
    for (let lane: usize = 0; lane < usize(PANEL_BYTES); lane += 16) {
      const rows = values + octet * 8 * PANEL_BYTES + lane;
      const own = table + octet * 256 * PANEL_BYTES + lane;
      let total = i32x4.splat(0);
      for (let row: usize = 0; row < 8; row++) total = i32x4.add(total, v128.load(rows + row * PANEL_BYTES));
      v128.store(own, total);
      for (let signs: usize = 1; signs < 256; signs++) {
        const twice = i32x4.shl(v128.load(rows + ctz(signs) * PANEL_BYTES), 1);
        v128.store(own + signs * PANEL_BYTES, i32x4.sub(v128.load(own + (signs & (signs - 1)) * PANEL_BYTES), twice));
      }
    }
  }
}

/**
 * Adds to `counts` the sign patterns whose sum is at least `bounds` in size, for each column of a tabulated panel.
 * With `enumerate`, pattern i is the bits of i; otherwise it is drawn from (stream, i) alone.
 */
export function countSignFlips(
  counts: usize,
  bounds: usize,
  table: usize,
  octets: usize,
  first: u32,
  end: u32,
  enumerate: bool,
  stream: u32,
): void {
  for (let pattern = first; pattern < end; pattern++) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    let s7 = s0;
    let state = startOf(stream, pattern);
    let bits: u64 = 0;
    for (let octet: usize = 0; octet < octets; octet++) {
      if ((octet & 7) === 0) {
        state += STEP;
        bits = enumerate ? u64(pattern) : mix(state);
      }
      const row = table + (octet * 256 + usize(bits & 255)) * PANEL_BYTES;
      bits >>= 8;
      s0 = i32x4.add(s0, v128.load(row, 0));
      s1 = i32x4.add(s1, v128.load(row, 16));
      s2 = i32x4.add(s2, v128.load(row, 32));
      s3 = i32x4.add(s3, v128.load(row, 48));
      s4 = i32x4.add(s4, v128.load(row, 64));
      s5 = i32x4.add(s5, v128.load(row, 80));
      s6 = i32x4.add(s6, v128.load(row, 96));
      s7 = i32x4.add(s7, v128.load(row, 112));
    }
    countBeyond(counts, s0, bounds);
    countBeyond(counts + 16, s1, bounds + 16);
    countBeyond(counts + 32, s2, bounds + 32);
    countBeyond(counts + 48, s3, bounds + 48);
    countBeyond(counts + 64, s4, bounds + 64);
    countBeyond(counts + 80, s5, bounds + 80);
    countBeyond(counts + 96, s6, bounds + 96);
    countBeyond(counts + 112, s7, bounds + 112);
  }
}
