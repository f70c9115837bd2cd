import {closeKernel, openKernel, PANEL_BYTES} from "./kernel/kernel.js";

const PANEL_WIDTH = PANEL_BYTES / 8;

/** Totals of the same columns under one set of row weights after another. */
export class WeightedTotals {
  /** Write the weights here, then call `sum`. */
  readonly weights: Float64Array;
  /** Gives each column's total over rows `from` to `to`. The next call overwrites the result. */
  readonly sum: (from: number, to: number) => Float64Array;
  readonly close: () => void;

  constructor(rows: number, columns: readonly Float64Array[]) {
    const panels = Math.ceil(columns.length / PANEL_WIDTH);
    const bytes = {values: panels * rows * PANEL_BYTES, weights: rows * 8, sums: panels * PANEL_BYTES};
    const {kernel, buffer, at} = openKernel(bytes);
    const values = new Float64Array(buffer, at.values, panels * rows * PANEL_WIDTH);
    columns.forEach((column, index) => {
      const start = Math.floor(index / PANEL_WIDTH) * rows * PANEL_WIDTH + (index % PANEL_WIDTH);
      for (let row = 0; row < rows; row++) values[start + row * PANEL_WIDTH] = column[row];
    });
    const sums = new Float64Array(buffer, at.sums, columns.length);
    this.weights = new Float64Array(buffer, at.weights, rows);
    this.close = () => closeKernel(kernel);
    this.sum = (from, to) => {
      kernel.sumWeighted(at.sums, at.values, panels, rows, at.weights, from, to);
      return sums;
    };
  }
}
