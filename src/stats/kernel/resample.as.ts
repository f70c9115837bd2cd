// AssemblyScript, compiled by `npm run generate`. Addresses point into memory that ./kernel.ts lays out.
// biome-ignore-all lint/correctness/noPrecisionLoss: AssemblyScript has real 64-bit integers.

/** Rows whose columns fit the processor's cache together. */
const ROW_BLOCK = 256;
/** A panel is eight SIMD vectors of adjacent columns, summed in registers. */
const PANEL_BYTES = 128;

const zeroRow = memory.data(64);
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
    let state = mix((u64(stream) << 32) | u64(pattern));
    let bits: u64 = 0;
    for (let octet: usize = 0; octet < octets; octet++) {
      if ((octet & 7) === 0) {
        state += 0x9e3779b97f4a7c15;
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

/** Sums every column over rows `from` to `to`, each by its own weight. `values` is panel by row; all is in 64 bits. */
export function sumWeighted(
  sums: usize,
  values: usize,
  panels: usize,
  rows: usize,
  weights: usize,
  from: usize,
  to: usize,
): void {
  memory.fill(sums, 0, panels * PANEL_BYTES);
  for (let start = from; start < to; start += ROW_BLOCK) {
    const end = min(start + ROW_BLOCK, to);
    let drawn: usize = 0;
    for (let row = start; row < end; row++) {
      const weight = load<f64>(weights + row * 8);
      store<u32>(drawn * 4, row * PANEL_BYTES, drawnRows);
      store<f64>(drawn * 8, weight, drawnWeights);
      drawn += usize(weight !== 0);
    }
    for (let panel: usize = 0; panel < panels; panel++) {
      sumPanel<f64>(sums + panel * PANEL_BYTES, values + panel * rows * PANEL_BYTES, drawn);
    }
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
