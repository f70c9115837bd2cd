import type {Design} from "./design.js";
import {cross, firstRows} from "./factor.js";
import {backSubstitute, eliminate, PIVOT_FLOOR} from "./normal-equations.js";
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
 * Fits many weighted ridge candidates to one training set at a time, minimising Σ w (y − xβ)² + λ Σ β².
 * Rows with the same controls and predictors form a cell, and all work past one pass over the rows is per cell.
 */
export class RidgeFitter {
  private readonly size: number;
  private readonly cellOf: Int32Array;
  private readonly cellControl: Int32Array;
  private readonly cellPredictor: Int32Array;
  /** Σw and Σwy of each cell, over the rows last tallied. */
  private readonly cellWeight: Float64Array;
  private readonly cellOutcome: Float64Array;
  private readonly occupied: Int32Array;
  private occupiedCount = 0;
  /** The training set's equations, with the controls already eliminated. */
  private readonly system: Float64Array;
  private floor = 0;
  private readonly totals: {controls: Float64Array; predictors: Float64Array};
  private readonly subsystem: Float64Array;
  private readonly slopes: Float64Array;
  private readonly controlSlopes: Float64Array;
  /** The last candidate's prediction is the sum of one entry from each. */
  private readonly controlPart: Float64Array;
  private readonly predictorPart: Float64Array;

  constructor(private readonly regression: Regression) {
    const {controls, predictors} = regression;
    const cells = cross(predictors, controls);
    const rows = firstRows(cells);
    this.size = controls.width + predictors.width;
    this.cellOf = cells.codes;
    this.cellControl = gatherCodes(controls.codes, rows);
    this.cellPredictor = gatherCodes(predictors.codes, rows);
    this.cellWeight = new Float64Array(cells.count);
    this.cellOutcome = new Float64Array(cells.count);
    this.occupied = new Int32Array(cells.count);
    this.system = new Float64Array(this.size * (this.size + 1));
    this.totals = {
      controls: new Float64Array(controls.count * 2),
      predictors: new Float64Array(predictors.count * (controls.width + 1)),
    };
    this.subsystem = new Float64Array(predictors.width * (predictors.width + 1));
    this.slopes = new Float64Array(predictors.width);
    this.controlSlopes = new Float64Array(controls.width);
    this.controlPart = new Float64Array(controls.count);
    this.predictorPart = new Float64Array(predictors.count);
  }

  /** Builds one set of normal equations, of which every candidate's is a part. */
  train(rows: Int32Array): void {
    this.tally(rows);
    this.totalPatterns();
    this.system.fill(0);
    this.addControlProducts();
    this.addPredictorProducts();
    this.floor = PIVOT_FLOOR * this.system[0];
    eliminate(this.system, this.size, this.regression.controls.width, this.floor);
  }

  /** Adds each candidate's weighted squared error on `rows` to its entry in `losses`. */
  addLosses(candidates: readonly Candidate[], rows: Int32Array, losses: Float64Array): void {
    const {cellWeight, cellOutcome, occupied} = this;
    let withinCells = this.tally(rows);
    for (let i = 0; i < this.occupiedCount; i++) {
      const cell = occupied[i];
      const cellMean = cellOutcome[cell] / cellWeight[cell];
      withinCells -= cellMean * cellOutcome[cell];
      cellOutcome[cell] = cellMean;
    }
    for (let candidate = 0; candidate < candidates.length; candidate++) {
      this.solve(candidates[candidate]);
      losses[candidate] += Math.max(withinCells, 0) + this.lossBetweenCells();
    }
  }

  /** Writes the candidate's predictions for `rows` into their places in `predictions`. */
  predict(candidate: Candidate, rows: Int32Array, predictions: Float64Array): void {
    this.solve(candidate);
    const {controls, predictors, bounds} = this.regression;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const value = this.controlPart[controls.codes[row]] + this.predictorPart[predictors.codes[row]];
      predictions[row] = clamp(value, bounds[0], bounds[1]);
    }
  }

  /** Sums the rows into their cells, and returns Σwy². */
  private tally(rows: Int32Array): number {
    const {cellOf, cellWeight, cellOutcome, occupied} = this;
    const {weights, outcome} = this.regression;
    cellWeight.fill(0);
    cellOutcome.fill(0);
    let squares = 0;
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const weighted = weights[row] * outcome[row];
      cellWeight[cellOf[row]] += weights[row];
      cellOutcome[cellOf[row]] += weighted;
      squares += weighted * outcome[row];
    }
    let count = 0;
    for (let cell = 0; cell < cellWeight.length; cell++) {
      occupied[count] = cell;
      count += Number(cellWeight[cell] > 0);
    }
    this.occupiedCount = count;
    return squares;
  }

  /** For each control pattern Σw and Σwy; for each predictor pattern Σw·controls (so Σw first) and Σwy. */
  private totalPatterns(): void {
    const {cellWeight, cellOutcome, cellControl, cellPredictor, occupied} = this;
    const {values, width} = this.regression.controls;
    const byControl = this.totals.controls.fill(0);
    const byPredictor = this.totals.predictors.fill(0);
    for (let i = 0; i < this.occupiedCount; i++) {
      const cell = occupied[i];
      const weight = cellWeight[cell];
      const control = cellControl[cell];
      const target = cellPredictor[cell] * (width + 1);
      byControl[2 * control] += weight;
      byControl[2 * control + 1] += cellOutcome[cell];
      for (let j = 0; j < width; j++) byPredictor[target + j] += weight * values[control * width + j];
      byPredictor[target + width] += cellOutcome[cell];
    }
  }

  private addControlProducts(): void {
    const {system, size} = this;
    const {values, width, count} = this.regression.controls;
    const totals = this.totals.controls;
    for (let pattern = 0; pattern < count; pattern++) {
      for (let j = 0; j < width; j++) {
        const x = values[pattern * width + j];
        if (x === 0) continue;
        const weighted = totals[2 * pattern] * x;
        const row = j * (size + 1);
        for (let k = j; k < width; k++) system[row + k] += weighted * values[pattern * width + k];
        system[row + size] += totals[2 * pattern + 1] * x;
      }
    }
  }

  private addPredictorProducts(): void {
    const {system, size} = this;
    const {values, width, count} = this.regression.predictors;
    const free = this.regression.controls.width;
    const totals = this.totals.predictors;
    for (let pattern = 0; pattern < count; pattern++) {
      const total = pattern * (free + 1);
      if (totals[total] === 0) continue;
      for (let j = 0; j < width; j++) {
        const x = values[pattern * width + j];
        if (x === 0) continue;
        const weighted = totals[total] * x;
        const row = (free + j) * (size + 1);
        for (let k = 0; k < free; k++) system[k * (size + 1) + free + j] += totals[total + k] * x;
        for (let k = j; k < width; k++) system[row + free + k] += weighted * values[pattern * width + k];
        system[row + size] += totals[total + free] * x;
      }
    }
  }

  private solve({columns, penalty}: Candidate): void {
    const {system, size, subsystem, slopes, controlSlopes, controlPart, predictorPart} = this;
    const {controls, predictors} = this.regression;
    const free = controls.width;
    const used = columns.length;
    for (let i = 0; i < used; i++) {
      const row = (free + columns[i]) * (size + 1);
      const target = i * (used + 1);
      for (let k = i; k < used; k++) subsystem[target + k] = system[row + free + columns[k]];
      subsystem[target + i] += penalty;
      subsystem[target + used] = system[row + size];
    }
    eliminate(subsystem, used, used, this.floor);
    backSubstitute(subsystem, used, used, slopes);
    for (let j = free - 1; j >= 0; j--) {
      const row = j * (size + 1);
      let value = system[row + size];
      for (let k = 0; k < used; k++) value -= system[row + free + columns[k]] * slopes[k];
      for (let k = j + 1; k < free; k++) value -= system[row + k] * controlSlopes[k];
      controlSlopes[j] = value;
    }
    for (let pattern = 0; pattern < controls.count; pattern++) {
      let value = 0;
      for (let j = 0; j < free; j++) value += controls.values[pattern * free + j] * controlSlopes[j];
      controlPart[pattern] = value;
    }
    for (let pattern = 0; pattern < predictors.count; pattern++) {
      let value = 0;
      for (let k = 0; k < used; k++) value += predictors.values[pattern * predictors.width + columns[k]] * slopes[k];
      predictorPart[pattern] = value;
    }
  }

  /** Clamping applies per cell, so this loss cannot be read off the normal equations. */
  private lossBetweenCells(): number {
    const {cellWeight, cellOutcome: cellMean, cellControl, cellPredictor, controlPart, predictorPart, occupied} = this;
    const [lo, hi] = this.regression.bounds;
    let loss = 0;
    for (let i = 0; i < this.occupiedCount; i++) {
      const cell = occupied[i];
      const error = clamp(controlPart[cellControl[cell]] + predictorPart[cellPredictor[cell]], lo, hi) - cellMean[cell];
      loss += cellWeight[cell] * error * error;
    }
    return loss;
  }
}
