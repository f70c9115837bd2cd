import type {Design} from "./design.js";
import {cross, firstRows} from "./factor.js";
import {closeKernel, type Kernel, openKernel} from "./kernel/kernel.js";
import {Layout} from "./kernel/layout.js";
import {clamp, gatherCodes} from "./vectors.js";

export interface Regression {
  /** Unpenalised columns, the intercept first. Every candidate has them all. */
  controls: Design;
  /** Columns that candidates choose from, and that ridge shrinks. */
  predictors: Design;
  outcome: Float64Array;
  weights: Float64Array;
  /** Every prediction is clamped to these. */
  bounds: readonly [lo: number, hi: number];
}

export interface Candidate {
  name: string;
  /** Places in the predictors' columns, ascending. */
  columns: readonly number[];
  penalty: number;
}

/**
 * Fits weighted ridge candidates to one training set at a time, minimising Σ w (y − xβ)² + λ Σ β². Rows with the same
 * controls and predictors form a cell, and all work past one pass over the rows is per cell. It is in ./kernel/ridge.as.ts.
 * A candidate is named by its place in the list. Call `close` when done.
 */
export class RidgeFitter {
  private readonly kernel: Kernel;
  /** The address of the kernel's `Fitter`. */
  private readonly fitter: number;
  /** Room for the rows that are being tallied. */
  private readonly rows: Int32Array;
  private readonly controlPart: Float64Array;
  private readonly predictorPart: Float64Array;
  /** By candidate: what `addLosses` has added up. Clear it to start again. */
  readonly losses: Float64Array;

  constructor(
    private readonly regression: Regression,
    candidates: readonly Candidate[],
  ) {
    const {controls, predictors, weights, outcome} = regression;
    const cells = cross(predictors, controls);
    const rows = firstRows(cells);
    const size = controls.width + predictors.width;
    // In doubles, at least what is laid out below.
    const room =
      (controls.count + predictors.count + size + candidates.length + 8) * (3 * size + 4) +
      4 * (cells.count + outcome.length);
    const {kernel, buffer, at} = openKernel({all: 8 * room});
    const layout = new Layout(buffer, at.all);
    const store = ({count, width, values, codes}: Design, part: Float64Array): Int32Array => {
      const [own, transposed] = [layout.copyOf(values), layout.doubles(values.length)];
      for (let i = 0; i < values.length; i++) transposed[(i % width) * count + Math.floor(i / width)] = values[i];
      const [patternOf, totals] = [
        layout.integers(gatherCodes(codes, rows)),
        layout.doubles(count * (controls.width + 1)),
      ];
      return layout.integers([count, width, own, transposed, patternOf, totals, layout.doubles(width), part]);
    };
    this.kernel = kernel;
    this.rows = layout.integers(new Int32Array(outcome.length));
    this.controlPart = layout.doubles(controls.count);
    this.predictorPart = layout.doubles(predictors.count);
    this.losses = layout.doubles(candidates.length);
    const penalties = layout.doubles(candidates.length);
    const columns = layout.integers(new Int32Array(candidates.length * (predictors.width + 1)));
    candidates.forEach((candidate, place) => {
      penalties[place] = candidate.penalty;
      columns.set([candidate.columns.length, ...candidate.columns], place * (predictors.width + 1));
    });
    this.fitter = layout.integers([
      store(controls, this.controlPart),
      store(predictors, this.predictorPart),
      cells.count,
      layout.doubles(2 * cells.count),
      layout.integers(new Int32Array(cells.count)),
      layout.doubles(size * (size + 1)),
      layout.doubles(size * (size + 1)),
      penalties,
      columns,
      layout.integers(cells.codes),
      layout.copyOf(weights),
      layout.copyOf(outcome),
    ]).byteOffset;
  }

  train(rows: Int32Array): void {
    this.tally(rows);
    this.kernel.trainRidge(this.fitter);
  }

  /** Adds the first `count` candidates' weighted squared errors on `rows` to `losses`. */
  addLosses(count: number, rows: Int32Array): void {
    const [lo, hi] = this.regression.bounds;
    this.kernel.addRidgeLosses(this.fitter, count, this.tally(rows), lo, hi, this.losses.byteOffset);
  }

  /** Writes the candidate's predictions for `rows` into their places in `predictions`. */
  predict(candidate: number, rows: Int32Array, predictions: Float64Array): void {
    this.kernel.solveRidge(this.fitter, candidate);
    const {controls, predictors, bounds} = this.regression;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const value = this.controlPart[controls.codes[row]] + this.predictorPart[predictors.codes[row]];
      predictions[row] = clamp(value, bounds[0], bounds[1]);
    }
  }

  close(): void {
    closeKernel(this.kernel);
  }

  private tally(rows: Int32Array): number {
    this.rows.set(rows);
    return this.kernel.tallyRows(this.fitter, this.rows.byteOffset, rows.length);
  }
}
