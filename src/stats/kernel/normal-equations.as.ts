import {addScaled, Doubles} from "./arrays.as";

// The normal equations of `size` columns are stored as `size` rows of `size + 1` numbers, [X'WX | X'Wy]. Only the
// upper triangle is read or written.

/** A pivot at or below this share of the training weight marks a column that adds nothing to those before it. */
export const PIVOT_FLOOR = 1e-9;

/**
 * Eliminates the first `count` columns in order, without pivoting, and scales their rows to a unit diagonal. A column
 * whose pivot is at most `floor` has its row zeroed, which gives it the coefficient 0.
 */
export function eliminate(system: Doubles, size: i32, count: i32, floor: f64): void {
  const stride = size + 1;
  for (let j = 0; j < count; j++) {
    const row = system.from(j * stride);
    const inverse = row[j] > floor ? 1 / row[j] : 0;
    for (let i = j + 1; i < size; i++) {
      const factor = row[i] * inverse;
      addScaled(system.from(i * stride + i), row.from(i), -factor, stride - i);
      row[i] = factor;
    }
    row[size] *= inverse;
  }
}

/** Fills the coefficients of a system whose columns are all eliminated. */
export function backSubstitute(system: Doubles, size: i32, coefficients: Doubles): void {
  for (let j = size - 1; j >= 0; j--) {
    const row = system.from(j * (size + 1));
    let value = row[size];
    for (let k = j + 1; k < size; k++) value -= row[k] * coefficients[k];
    coefficients[j] = value;
  }
}
