// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has real 64-bit integers.
import {flush, PANEL_BYTES, ROW_BLOCK} from "./panel.as";

const zeroRow = memory.data(64);

/** SplitMix64's output function (Steele, Lea and Flood, 2014). */
export function mix(state: u64): u64 {
  const a = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  const b = (a ^ (a >> 27)) * 0x94d049bb133111eb;
  return b ^ (b >> 31);
}

/** What SplitMix64 adds to its state before each output. */
export const STEP: u64 = 0x9e3779b97f4a7c15;

/** The generator starts from (stream, replicate) alone, so no replicate depends on which ran before it. */
export function startOf(stream: u32, replicate: u32): u64 {
  return mix((u64(stream) << 32) | u64(replicate));
}

/** Draws `units` times from `units` with replacement and stores each unit's count as a byte. */
export function drawCounts(counts: usize, units: u32, stream: u32, replicate: u32): void {
  memory.fill(counts, 0, units);
  let state = startOf(stream, replicate);
  for (let left = i32(units); left > 0; left -= 2) {
    state += STEP;
    const bits = mix(state);
    const first = counts + usize(((bits >> 32) * u64(units)) >> 32);
    store<u8>(first, load<u8>(first) + 1);
    const second = counts + usize(((bits & 0xffffffff) * u64(units)) >> 32);
    store<u8>(second, load<u8>(second) + u8(left > 1));
  }
}

/**
 * Adds the rows that `drawCounts` would draw to `sums`, for rows of sixteen 32-bit columns. With so few columns, adding
 * a row as it is drawn is quicker than counting first.
 */
export function addDrawnRows(sums: usize, values: usize, units: u32, stream: u32, replicate: u32): void {
  let state = startOf(stream, replicate);
  for (let left = i32(units); left > 0; ) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (const end = max(left - ROW_BLOCK, 0); left > end; left -= 2) {
      state += STEP;
      const bits = mix(state);
      const first = values + (usize(((bits >> 32) * u64(units)) >> 32) << 6);
      const second = left > 1 ? values + (usize(((bits & 0xffffffff) * u64(units)) >> 32) << 6) : zeroRow;
      s0 = f32x4.add(s0, f32x4.add(v128.load(first, 0), v128.load(second, 0)));
      s1 = f32x4.add(s1, f32x4.add(v128.load(first, 16), v128.load(second, 16)));
      s2 = f32x4.add(s2, f32x4.add(v128.load(first, 32), v128.load(second, 32)));
      s3 = f32x4.add(s3, f32x4.add(v128.load(first, 48), v128.load(second, 48)));
    }
    flush<f32>(sums, s0);
    flush<f32>(sums + 32, s1);
    flush<f32>(sums + 64, s2);
    flush<f32>(sums + 96, s3);
  }
}

/** Stores the first `pairs` pairs of 32-bit fractions that `drawCounts` scales to units, for each of `count` replicates. */
export function drawFractions(fractions: usize, pairs: u32, stream: u32, first: u32, count: u32): void {
  for (let replicate: u32 = 0; replicate < count; replicate++) {
    let state = startOf(stream, first + replicate);
    for (let pair: u32 = 0; pair < pairs; pair++) {
      state += STEP;
      store<u64>(fractions + (replicate * pairs + pair) * 8, rotl<u64>(mix(state), 32));
    }
  }
}

function drawnRow(values: usize, rows: u32, fraction: usize): usize {
  return values + usize((u64(load<u32>(fraction)) * u64(rows)) >> 32) * PANEL_BYTES;
}

/**
 * For each replicate, adds up `rows` rows of one panel of 32-bit integers, drawn by its `pairs` pairs of fractions.
 * Only the first `columns` sums are meaningful.
 */
export function sumDraws(
  sums: usize,
  values: usize,
  rows: u32,
  columns: u32,
  fractions: usize,
  pairs: u32,
  count: u32,
): void {
  for (let replicate: u32 = 0; replicate < count; replicate++) {
    const start = fractions + replicate * pairs * 8;
    const end = start + rows * 4;
    const own = sums + replicate * PANEL_BYTES;
    let s0 = i32x4.splat(0);
    if (columns <= 4) {
      for (let at = start; at < end; at += 4) s0 = i32x4.add(s0, v128.load(drawnRow(values, rows, at)));
      v128.store(own, s0);
      continue;
    }
    for (let half: usize = 0; half < columns * 4; half += PANEL_BYTES / 2) {
      s0 = i32x4.splat(0);
      let s1 = s0;
      let s2 = s0;
      let s3 = s0;
      for (let at = start; at < end; at += 4) {
        const row = drawnRow(values + half, rows, at);
        s0 = i32x4.add(s0, v128.load(row, 0));
        s1 = i32x4.add(s1, v128.load(row, 16));
        s2 = i32x4.add(s2, v128.load(row, 32));
        s3 = i32x4.add(s3, v128.load(row, 48));
      }
      v128.store(own + half, s0, 0);
      v128.store(own + half, s1, 16);
      v128.store(own + half, s2, 32);
      v128.store(own + half, s3, 48);
    }
  }
}
