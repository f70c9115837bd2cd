// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has real 64-bit integers.
import {flush, PANEL_BYTES, ROW_BLOCK} from "./panel.as";

const zeroRow = memory.data(64);

/** SplitMix64's output function (Steele, Lea and Flood, 2014). */
export function mix(state: u64): u64 {
  const a = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
  const b = (a ^ (a >> 27)) * 0x94d049bb133111eb;
  return b ^ (b >> 31);
}

/**
 * Draws `units` times from `units` with replacement and stores each unit's count as a byte. The generator starts from
 * (stream, replicate) alone, so no replicate depends on which ran before it.
 */
export function drawCounts(counts: usize, units: u32, stream: u32, replicate: u32): void {
  memory.fill(counts, 0, units);
  let state = mix((u64(stream) << 32) | u64(replicate));
  for (let left = i32(units); left > 0; left -= 2) {
    state += 0x9e3779b97f4a7c15;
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
  let state = mix((u64(stream) << 32) | u64(replicate));
  for (let left = i32(units); left > 0; ) {
    let s0 = f32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (const end = max(left - ROW_BLOCK, 0); left > end; left -= 2) {
      state += 0x9e3779b97f4a7c15;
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

/**
 * For each replicate, adds up `rows` rows of one panel of 32-bit integers, drawn as `drawCounts` draws them. Only the
 * first `columns` sums are meaningful.
 */
export function sumDraws(
  sums: usize,
  values: usize,
  rows: u32,
  columns: u32,
  stream: u32,
  first: u32,
  count: u32,
): void {
  for (let replicate: u32 = 0; replicate < count; replicate++) {
    let s0 = i32x4.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    let s7 = s0;
    let state = mix((u64(stream) << 32) | u64(first + replicate));
    for (let left = i32(rows); left > 0; left -= 2) {
      state += 0x9e3779b97f4a7c15;
      const bits = mix(state);
      const a = values + usize(((bits >> 32) * u64(rows)) >> 32) * PANEL_BYTES;
      // An odd count's spare draw is the row of zeros after the last.
      const b = values + (left > 1 ? usize(((bits & 0xffffffff) * u64(rows)) >> 32) : usize(rows)) * PANEL_BYTES;
      s0 = i32x4.add(s0, i32x4.add(v128.load(a, 0), v128.load(b, 0)));
      if (columns <= 4) continue;
      s1 = i32x4.add(s1, i32x4.add(v128.load(a, 16), v128.load(b, 16)));
      s2 = i32x4.add(s2, i32x4.add(v128.load(a, 32), v128.load(b, 32)));
      s3 = i32x4.add(s3, i32x4.add(v128.load(a, 48), v128.load(b, 48)));
      if (columns <= 16) continue;
      s4 = i32x4.add(s4, i32x4.add(v128.load(a, 64), v128.load(b, 64)));
      s5 = i32x4.add(s5, i32x4.add(v128.load(a, 80), v128.load(b, 80)));
      s6 = i32x4.add(s6, i32x4.add(v128.load(a, 96), v128.load(b, 96)));
      s7 = i32x4.add(s7, i32x4.add(v128.load(a, 112), v128.load(b, 112)));
    }
    const own = sums + replicate * PANEL_BYTES;
    v128.store(own, s0, 0);
    v128.store(own, s1, 16);
    v128.store(own, s2, 32);
    v128.store(own, s3, 48);
    v128.store(own, s4, 64);
    v128.store(own, s5, 80);
    v128.store(own, s6, 96);
    v128.store(own, s7, 112);
  }
}
