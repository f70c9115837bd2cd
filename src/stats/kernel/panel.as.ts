/** Rows whose columns fit the processor's cache together, and whose numbers fit a byte. */
export const ROW_BLOCK = 256;
/** A panel is eight SIMD vectors of adjacent columns, summed in registers. */
export const PANEL_BYTES = 128;

/** Adds a vector of T to the 64-bit sums at an address. */
export function flush<T>(sums: usize, lanes: v128): void {
  if (sizeof<T>() === 8) {
    v128.store(sums, f64x2.add(v128.load(sums), lanes));
  } else {
    const upper = i64x2.shuffle(lanes, lanes, 1, 0);
    v128.store(sums, f64x2.add(v128.load(sums), f64x2.promote_low_f32x4(lanes)));
    v128.store(sums, f64x2.add(v128.load(sums, 16), f64x2.promote_low_f32x4(upper)), 16);
  }
}
