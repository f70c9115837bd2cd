import {flush, PANEL_BYTES, ROW_BLOCK} from "./panel.as";

/** Replicates that are weighed together: a unit's counts in all of them are two SIMD vectors of bytes. */
const REPLICATES = 32;

/** For the rows of one block: each one's weight in each replicate, and for each eight a byte that marks the drawn. */
const blockWeights = memory.data(ROW_BLOCK * REPLICATES, 16);
const drawnMarks = memory.data((ROW_BLOCK / 8) * REPLICATES, 16);
/** For each replicate, the block's drawn rows as bytes, and their number. */
const LIST_BYTES = ROW_BLOCK + 8;
const drawnRows = memory.data(REPLICATES * LIST_BYTES);
const drawnCounts = memory.data(REPLICATES * 4);
const listedRows = memory.data((ROW_BLOCK + 1) * 4);
const listedWeights = memory.data((ROW_BLOCK + 1) * 8);

/** Tables by byte: its value in 32 and in 64 bits, and the places of its set bits, counted from the highest. */
const singles = memory.data(256 * 4);
const doubles = memory.data(256 * 8);
const setBits = memory.data(256 * 8);
for (let byte: usize = 0; byte < 256; byte++) {
  store<f32>(singles + byte * 4, f32(byte));
  store<f64>(doubles + byte * 8, f64(byte));
  for (let place = 0, found: usize = 0; place < 8; place++) {
    if (byte & (128 >> place)) store<u8>(setBits + byte * 8 + found++, place);
  }
}

/**
 * Adds `count` listed rows of a panel, each times its weight, to `sums`. With Row as a byte, `weights` is one
 * replicate's place in `blockWeights`; otherwise it is a second list. Half a panel is summed unless `isWide`.
 */
function sumPanel<T, Row>(sums: usize, panel: usize, isWide: bool, rows: usize, weights: usize, count: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let s4 = s0;
  let s5 = s0;
  let s6 = s0;
  let s7 = s0;
  for (let i: usize = 0; i < count; i++) {
    const listed = usize(load<Row>(rows + i * sizeof<Row>()));
    const row = panel + listed * PANEL_BYTES;
    const weight = v128.load_splat<T>(
      sizeof<Row>() === 1
        ? (sizeof<T>() === 4 ? singles : doubles) + usize(load<u8>(weights + listed * REPLICATES)) * sizeof<T>()
        : weights + i * sizeof<T>(),
    );
    // The branch also stops an engine from loading all eight vectors first, which leaves it short of registers.
    if (isWide) {
      s4 = v128.add<T>(s4, v128.mul<T>(weight, v128.load(row, 64)));
      s5 = v128.add<T>(s5, v128.mul<T>(weight, v128.load(row, 80)));
      s6 = v128.add<T>(s6, v128.mul<T>(weight, v128.load(row, 96)));
      s7 = v128.add<T>(s7, v128.mul<T>(weight, v128.load(row, 112)));
    }
    s0 = v128.add<T>(s0, v128.mul<T>(weight, v128.load(row, 0)));
    s1 = v128.add<T>(s1, v128.mul<T>(weight, v128.load(row, 16)));
    s2 = v128.add<T>(s2, v128.mul<T>(weight, v128.load(row, 32)));
    s3 = v128.add<T>(s3, v128.mul<T>(weight, v128.load(row, 48)));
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

/** From counts by replicate and unit to counts by unit and replicate. */
function interleave(byUnit: usize, byReplicate: usize, units: usize): void {
  for (let unit: usize = 0; unit < units; unit++) {
    for (let replicate: usize = 0; replicate < usize(REPLICATES); replicate += 4) {
      const from = byReplicate + replicate * units + unit;
      const to = byUnit + unit * REPLICATES + replicate;
      store<u8>(to, load<u8>(from), 0);
      store<u8>(to, load<u8>(from + units), 1);
      store<u8>(to, load<u8>(from + 2 * units), 2);
      store<u8>(to, load<u8>(from + 3 * units), 3);
    }
  }
}

/** Fills `blockWeights` and `drawnMarks`. A weight over 255 has a chance below 1e-25. */
function weighBlock(byUnit: usize, units: usize, rows: usize): void {
  const zero = i8x16.splat(0);
  for (let half: usize = 0; half < usize(REPLICATES); half += 16) {
    for (let first: usize = 0; first < rows; first += 8) {
      let marks = zero;
      for (let row = first; row < first + 8; row++) {
        marks = i8x16.add(marks, marks);
        if (row >= rows) continue;
        const a = v128.load(byUnit + half + load<u32>(units + row * 8) * REPLICATES);
        const b = v128.load(byUnit + half + load<u32>(units + row * 8, 4) * REPLICATES);
        const weights = i8x16.narrow_i16x8_u(i16x8.extmul_low_i8x16_u(a, b), i16x8.extmul_high_i8x16_u(a, b));
        v128.store(row * REPLICATES + half, weights, blockWeights);
        marks = v128.or(marks, i8x16.min_u(weights, i8x16.splat(1)));
      }
      v128.store((first / 8) * REPLICATES + half, marks, drawnMarks);
    }
  }
}

/** Most rows are not drawn. Lists the rest, eight rows at a step. */
function listDrawn(rows: usize): void {
  for (let replicate: usize = 0; replicate < usize(REPLICATES); replicate++) {
    let drawn: usize = 0;
    let firstInEachByte: u64 = 0;
    for (let octet: usize = 0; octet * 8 < rows; octet++) {
      const marks = u32(load<u8>(octet * REPLICATES + replicate, drawnMarks));
      store<u64>(replicate * LIST_BYTES + drawn, load<u64>(marks * 8, setBits) + firstInEachByte, drawnRows);
      drawn += popcnt(marks);
      firstInEachByte += 8 * (u64.MAX_VALUE / 255);
    }
    store<u32>(replicate * 4, drawn, drawnCounts);
  }
}

/**
 * For each of 32 replicates, sums every column with each row weighted by the product of its two units' counts.
 * `values` is panel by row, in 32 bits if `single`; `units` has two units' numbers per row; `counts` is replicate by
 * unit, with as much room again after it; `sums` is replicate by column, in 64 bits.
 */
export function sumResamples(
  single: bool,
  sums: usize,
  values: usize,
  columns: usize,
  units: usize,
  rows: usize,
  counts: usize,
  unitCount: usize,
): void {
  const width: usize = PANEL_BYTES / (single ? 4 : 8);
  const panels = (columns + width - 1) / width;
  const byUnit = counts + REPLICATES * unitCount;
  interleave(byUnit, counts, unitCount);
  memory.fill(sums, 0, REPLICATES * panels * width * 8);
  for (let start: usize = 0; start < rows; start += ROW_BLOCK) {
    const size = min(ROW_BLOCK, rows - start);
    weighBlock(byUnit, units + start * 8, size);
    listDrawn(size);
    for (let panel: usize = 0; panel < panels; panel++) {
      const block = values + (panel * rows + start) * PANEL_BYTES;
      const isWide = columns - panel * width > width / 2;
      for (let replicate: usize = 0; replicate < usize(REPLICATES); replicate++) {
        const drawn = load<u32>(replicate * 4, drawnCounts);
        const list = drawnRows + replicate * LIST_BYTES;
        const own = sums + (replicate * panels + panel) * width * 8;
        if (single) sumPanel<f32, u8>(own, block, isWide, list, blockWeights + replicate, drawn);
        else sumPanel<f64, u8>(own, block, isWide, list, blockWeights + replicate, drawn);
      }
    }
  }
}

/** Adds `count` rows of one panel to `sums`, given a list of their numbers and one of their weights. All is in 64 bits. */
export function sumListed(sums: usize, panel: usize, isWide: bool, rows: usize, weights: usize, count: usize): void {
  sumPanel<f64, u32>(sums, panel, isWide, rows, weights, count);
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
      store<u32>(drawn * 4, row, listedRows);
      store<f64>(drawn * 8, weight, listedWeights);
      drawn += usize(weight !== 0);
    }
    for (let panel: usize = 0; panel < panels; panel++) {
      sumListed(
        sums + panel * PANEL_BYTES,
        values + panel * rows * PANEL_BYTES,
        true,
        listedRows,
        listedWeights,
        drawn,
      );
    }
  }
}
