/**
 * The normal equations of `size` columns are stored as `size` rows of `size + 1` numbers, [X'WX | X'Wy]. Only the
 * upper triangle is read or written.
 */

/** A pivot at or below this share of the training weight marks a column that adds nothing to those before it. */
export const PIVOT_FLOOR = 1e-9;

/**
 * Eliminates the first `count` columns in order, without pivoting, and scales their rows to a unit diagonal. A column
 * whose pivot is at most `floor` has its row zeroed, which gives it the coefficient 0.
 */
export function eliminate(system: Float64Array, size: number, count: number, floor: number): void {
  const stride = size + 1;
  for (let j = 0; j < count; j++) {
    const row = j * stride;
    const inverse = system[row + j] > floor ? 1 / system[row + j] : 0;
    for (let i = j + 1; i < size; i++) {
      const factor = system[row + i] * inverse;
      const target = i * stride;
      for (let k = i; k < stride; k++) system[target + k] -= factor * system[row + k];
      system[row + i] = factor;
    }
    system[row + size] *= inverse;
  }
}

/** Fills the first `count` coefficients of an eliminated system, given those after them. */
export function backSubstitute(system: Float64Array, size: number, count: number, coefficients: Float64Array): void {
  for (let j = count - 1; j >= 0; j--) {
    const row = j * (size + 1);
    let value = system[row + size];
    for (let k = j + 1; k < size; k++) value -= system[row + k] * coefficients[k];
    coefficients[j] = value;
  }
}
