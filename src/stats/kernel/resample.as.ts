// AssemblyScript, compiled by `npm run generate`. Addresses point into memory that ./kernel.ts lays out.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has real 64-bit integers.

/** Rows whose columns fit the processor's cache together. */
const ROW_BLOCK = 256;
/** A panel is eight SIMD vectors of adjacent columns, summed in registers. */
const PANEL_BYTES = 128;

const drawnRows = memory.data((ROW_BLOCK + 1) * 4);
const drawnWeights = memory.data((ROW_BLOCK + 1) * 8);

export function firstFreeByte(): usize {
  return __heap_base;
}

/** SplitMix64's output function (Steele, Lea and Flood, 2014). */
function mix(state: u64): u64 {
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

function flush<T>(sums: usize, lanes: v128): void {
  if (sizeof<T>() === 8) {
    v128.store(sums, f64x2.add(v128.load(sums), lanes));
  } else {
    const upper = i64x2.shuffle(lanes, lanes, 1, 0);
    v128.store(sums, f64x2.add(v128.load(sums), f64x2.promote_low_f32x4(lanes)));
    v128.store(sums, f64x2.add(v128.load(sums, 16), f64x2.promote_low_f32x4(upper)), 16);
  }
}

function sumPanel<T>(sums: usize, panel: usize, drawn: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (let i: usize = 0; i < drawn; i++) {
    const row = panel + load<u32>(i * 4, drawnRows);
    const weight = v128.load_splat<T>(i * sizeof<T>(), drawnWeights);
    s0 = v128.add<T>(s0, v128.mul<T>(weight, v128.load(row, 0)));
    s1 = v128.add<T>(s1, v128.mul<T>(weight, v128.load(row, 16)));
    s2 = v128.add<T>(s2, v128.mul<T>(weight, v128.load(row, 32)));
    s3 = v128.add<T>(s3, v128.mul<T>(weight, v128.load(row, 48)));
    s4 = v128.add<T>(s4, v128.mul<T>(weight, v128.load(row, 64)));
    s5 = v128.add<T>(s5, v128.mul<T>(weight, v128.load(row, 80)));
    s6 = v128.add<T>(s6, v128.mul<T>(weight, v128.load(row, 96)));
    s7 = v128.add<T>(s7, v128.mul<T>(weight, v128.load(row, 112)));
  }
  const step = 128 / sizeof<T>();
  flush<T>(sums, s0);
  flush<T>(sums + step, s1);
  flush<T>(sums + 2 * step, s2);
  flush<T>(sums + 3 * step, s3);
  flush<T>(sums + 4 * step, s4);
  flush<T>(sums + 5 * step, s5);
  flush<T>(sums + 6 * step, s6);
  flush<T>(sums + 7 * step, s7);
}

/**
 * For each replicate, sums every column with each row weighted by the product of its two units' counts.
 * `values` is panel by row; `units` has two offsets into a replicate's `counts` per row; `sums` is replicate by
 * column, in 64 bits whatever T is.
 */
function weightedSums<T>(
  sums: usize,
  values: usize,
  panels: usize,
  units: usize,
  rows: usize,
  counts: usize,
  countBytes: usize,
  replicates: usize,
): void {
  const sumBytes = (PANEL_BYTES / sizeof<T>()) * 8;
  memory.fill(sums, 0, replicates * panels * sumBytes);
  for (let start: usize = 0; start < rows; start += ROW_BLOCK) {
    const end = min(start + ROW_BLOCK, rows);
    for (let replicate: usize = 0; replicate < replicates; replicate++) {
      // Most rows are not drawn. Listing the rest without a branch lets every panel skip them.
      const own = counts + replicate * countBytes;
      let drawn: usize = 0;
      for (let row = start; row < end; row++) {
        const weight = i32(load<u8>(own + load<u32>(units + row * 8))) * load<u8>(own + load<u32>(units + row * 8, 4));
        store<u32>(drawn * 4, row * PANEL_BYTES, drawnRows);
        store<T>(drawn * sizeof<T>(), weight as T, drawnWeights);
        drawn += usize(weight !== 0);
      }
      for (let panel: usize = 0; panel < panels; panel++) {
        sumPanel<T>(sums + (replicate * panels + panel) * sumBytes, values + panel * rows * PANEL_BYTES, drawn);
      }
    }
  }
}

export function sumResamples(
  single: bool,
  sums: usize,
  values: usize,
  panels: usize,
  units: usize,
  rows: usize,
  counts: usize,
  countBytes: usize,
  replicates: usize,
): void {
  if (single) weightedSums<f32>(sums, values, panels, units, rows, counts, countBytes, replicates);
  else weightedSums<f64>(sums, values, panels, units, rows, counts, countBytes, replicates);
}
