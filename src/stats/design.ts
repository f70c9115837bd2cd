import {type Factor, firstRows} from "./factor.js";

/** Columns of a design matrix, stored once per distinct row: ratings repeat, so there are few. */
export interface Design extends Factor {
  width: number;
  /** `count` rows of `width` numbers. */
  values: Float64Array;
}

/** `columnsAt(row)` is called for one row of each class of `patterns`, and gives `width` numbers. */
export function design(patterns: Factor, width: number, columnsAt: (row: number) => number[]): Design {
  const values = new Float64Array(patterns.count * width);
  firstRows(patterns).forEach((row, pattern) => {
    values.set(columnsAt(row), pattern * width);
  });
  return {codes: patterns.codes, count: patterns.count, width, values};
}

export function intercept(rows: number): Design {
  return {codes: new Int32Array(rows), count: 1, width: 1, values: Float64Array.of(1)};
}
