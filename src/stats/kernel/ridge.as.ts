// The arithmetic of ../ridge.ts, which explains cells and patterns and lays out these arrays.
import {addScaled, Doubles, Integers} from "./arrays.as";
import {backSubstitute, eliminate, PIVOT_FLOOR} from "./normal-equations.as";

/** Columns of the design, stored once for each pattern. */
@unmanaged
class Design {
  patterns: i32;
  width: i32;
  /** By pattern and column. */
  values: Doubles;
  /** By column and pattern. */
  transposed: Doubles;
  /** By cell. */
  patternOf: Integers;
  /** By pattern: Σw·controls (so Σw first) and Σwy, over the training cells. */
  totals: Doubles;
  /** The last candidate's coefficients, and its share of each pattern's prediction. */
  slopes: Doubles;
  part: Doubles;
}

@unmanaged
class Fitter {
  controls: Design;
  predictors: Design;
  cells: i32;
  /** By cell: Σw and Σwy, over the rows last tallied. */
  tallies: Doubles;
  /** The cells with any weight. */
  occupied: Integers;
  /** The training set's equations, with the controls already eliminated, and room for a candidate's part of them. */
  system: Doubles;
  subsystem: Doubles;
  /** By candidate: its penalty, and a row of its number of columns and then their places. */
  penalties: Doubles;
  columns: Integers;
  /** By row. */
  cellOf: Integers;
  weights: Doubles;
  outcome: Doubles;
}

let floor: f64 = 0;

/** Sums the rows' w and wy into their cells, and gives their Σwy². */
export function tallyRows(fitter: Fitter, rows: Integers, count: i32): f64 {
  const tallies = fitter.tallies;
  const cellOf = fitter.cellOf;
  const weights = fitter.weights;
  const outcome = fitter.outcome;
  tallies.clear(2 * fitter.cells);
  let squares: f64 = 0;
  for (let i = 0; i < count; i++) {
    const row = rows[i];
    const tally = tallies.from(2 * cellOf[row]);
    const weighted = weights[row] * outcome[row];
    tally[0] += weights[row];
    tally[1] += weighted;
    squares += weighted * outcome[row];
  }
  return squares;
}

function listOccupied(fitter: Fitter): i32 {
  const occupied = fitter.occupied;
  const tallies = fitter.tallies;
  let count = 0;
  for (let cell = 0, cells = fitter.cells; cell < cells; cell++) {
    occupied[count] = cell;
    count += i32(tallies[2 * cell] > 0);
  }
  return count;
}

/** Builds one set of normal equations from the tallies, of which every candidate's is a part. */
export function trainRidge(fitter: Fitter): void {
  const controls = fitter.controls;
  const predictors = fitter.predictors;
  const free = controls.width;
  const size = free + predictors.width;
  const system = fitter.system;
  controls.totals.clear(controls.patterns * (free + 1));
  predictors.totals.clear(predictors.patterns * (free + 1));
  for (let i = 0, count = listOccupied(fitter); i < count; i++) {
    const cell = fitter.occupied[i];
    const weight = fitter.tallies[2 * cell];
    const outcome = fitter.tallies[2 * cell + 1];
    const control = controls.patternOf[cell];
    const byControl = controls.totals.from(control * (free + 1));
    const byPredictor = predictors.totals.from(predictors.patternOf[cell] * (free + 1));
    byControl[0] += weight;
    byControl[free] += outcome;
    addScaled(byPredictor, controls.values.from(control * free), weight, free);
    byPredictor[free] += outcome;
  }
  system.clear(size * (size + 1));
  addProducts(system, size, 0, controls, free);
  addProducts(system, size, free, predictors, free);
  floor = PIVOT_FLOOR * system[0];
  eliminate(system, size, free, floor);
}

/** Adds a design's products with itself, the outcome and the columns before it. Its own start at `first`. */
function addProducts(system: Doubles, size: i32, first: i32, design: Design, free: i32): void {
  const width = design.width;
  for (let pattern = 0; pattern < design.patterns; pattern++) {
    const totals = design.totals.from(pattern * (free + 1));
    const values = design.values.from(pattern * width);
    if (totals[0] === 0) continue;
    for (let k = 0; k < first; k++) addScaled(system.from(k * (size + 1) + first), values, totals[k], width);
    for (let j = 0; j < width; j++) {
      if (values[j] === 0) continue;
      const row = system.from((first + j) * (size + 1));
      addScaled(row.from(first + j), values.from(j), totals[0] * values[j], width - j);
      row[size] += totals[free] * values[j];
    }
  }
}

/** Fits one candidate to the training set. A cell's prediction is then the sum of its two patterns' parts. */
export function solveRidge(fitter: Fitter, candidate: i32): void {
  const controls = fitter.controls;
  const predictors = fitter.predictors;
  const free = controls.width;
  const size = free + predictors.width;
  const listed = fitter.columns.from(candidate * (predictors.width + 1));
  const used = listed[0];
  const columns = listed.from(1);
  const slopes = predictors.slopes;
  for (let i = 0; i < used; i++) {
    const row = fitter.system.from((free + columns[i]) * (size + 1));
    const target = fitter.subsystem.from(i * (used + 1));
    for (let k = i; k < used; k++) target[k] = row[free + columns[k]];
    target[i] += fitter.penalties[candidate];
    target[used] = row[size];
  }
  eliminate(fitter.subsystem, used, used, floor);
  backSubstitute(fitter.subsystem, used, slopes);
  const controlSlopes = controls.slopes;
  for (let j = free - 1; j >= 0; j--) {
    const row = fitter.system.from(j * (size + 1));
    let value = row[size];
    for (let k = 0; k < used; k++) value -= row[free + columns[k]] * slopes[k];
    for (let k = j + 1; k < free; k++) value -= row[k] * controlSlopes[k];
    controlSlopes[j] = value;
  }
  controls.part.clear(controls.patterns);
  for (let j = 0; j < free; j++) addColumn(controls, j, controlSlopes[j]);
  predictors.part.clear(predictors.patterns);
  for (let k = 0; k < used; k++) addColumn(predictors, columns[k], slopes[k]);
}

function addColumn(design: Design, column: i32, slope: f64): void {
  addScaled(design.part, design.transposed.from(column * design.patterns), slope, design.patterns);
}

/**
 * Adds the first `count` candidates' weighted squared errors on the tallied rows to `losses`. `squares` is those rows'
 * Σwy². Predictions are clamped by cell, so the loss cannot be read off the normal equations.
 */
export function addRidgeLosses(fitter: Fitter, count: i32, squares: f64, lo: f64, hi: f64, losses: Doubles): void {
  const occupied = fitter.occupied;
  const tallies = fitter.tallies;
  const cells = listOccupied(fitter);
  let withinCells = squares;
  for (let i = 0; i < cells; i++) {
    const tally = tallies.from(2 * occupied[i]);
    const mean = tally[1] / tally[0];
    withinCells -= mean * tally[1];
    tally[1] = mean;
  }
  const controlOf = fitter.controls.patternOf;
  const predictorOf = fitter.predictors.patternOf;
  const controlPart = fitter.controls.part;
  const predictorPart = fitter.predictors.part;
  for (let candidate = 0; candidate < count; candidate++) {
    solveRidge(fitter, candidate);
    let betweenCells: f64 = 0;
    for (let i = 0; i < cells; i++) {
      const cell = occupied[i];
      let prediction = controlPart[controlOf[cell]] + predictorPart[predictorOf[cell]];
      if (prediction < lo) prediction = lo;
      if (prediction > hi) prediction = hi;
      const error = prediction - tallies[2 * cell + 1];
      betweenCells += tallies[2 * cell] * error * error;
    }
    losses[candidate] += max(withinCells, 0) + betweenCells;
  }
}
