import {gatherCodes, sum, tabulate} from "../../stats/vectors.js";
import type {Keys} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import {type Judged, type Moments, momentsOf} from "./judged.js";

/** A cell's own slope counts for half once it has this many labels. The rest is the slope of all cells together. */
const SLOPE_LABELS = 30;

/** Rows that one set of labels corrects: a cell or, for a yes-or-no judge, its rows with one verdict. */
export interface Stratum {
  verdict: number;
  rows: number;
  labels: number;
  /** What people would have given on its rows. */
  mean: number;
  /** From the judge's score to that, on each row. */
  slope: number;
  meanScore: number;
  /** The sum of the labels' squared residuals, and its degrees of freedom. */
  squares: number;
  degrees: number;
  /** The variance that the slope's error adds to `mean`, in units of one label's variance. */
  leverage: number;
}

export const labelsIn = (strata: readonly Stratum[]): number => sum(strata.map(({labels}) => labels));
export const rowsIn = (strata: readonly Stratum[]): number => sum(strata.map(({rows}) => rows));

/**
 * Corrects each cell from its own labels, by the regression estimator of survey sampling, which is prediction-powered
 * inference with its best weight. For a yes-or-no judge that is the labels' rate under each verdict, weighed by the
 * verdict's share of the rows. With a breakdown, each of its levels is corrected on its own.
 */
export class Calibration {
  /** On each trial, the predicted label, plus any residual times the rows that it stands for. Their mean is the corrected mean. */
  readonly values: Float64Array;
  private readonly strata: Stratum[];
  private readonly levels: readonly string[];
  private readonly verdicts: number;

  constructor(
    private readonly judged: Judged,
    private readonly breakdown?: string,
  ) {
    const {grid, scores, labels, labelled, overall} = judged;
    this.levels = breakdown ? grid.levels[breakdown] : [""];
    this.verdicts = overall.isYesNo ? 2 : 1;
    const {itemOf, placeOf, cells} = grid.placement.rows();
    const levelOf = breakdown ? gatherCodes(grid.levelsOfItems(breakdown), itemOf) : undefined;
    const stratumOf = (row: number): number =>
      (cells[placeOf[row]] * this.levels.length + (levelOf ? levelOf[row] : 0)) * this.verdicts +
      (overall.isYesNo ? scores[row] : 0);
    const count = grid.placement.cellCount * this.levels.length * this.verdicts;
    const [sizes, totals] = [new Float64Array(count), new Float64Array(count)];
    for (let row = 0; row < scores.length; row++) {
      if (!Number.isFinite(scores[row])) continue;
      const at = stratumOf(row);
      sizes[at]++;
      totals[at] += scores[row];
    }
    const labelledIn = groupBy(labelled, stratumOf);
    this.strata = Array.from(sizes, (rows, at) =>
      this.fit(at % this.verdicts, rows, totals[at] / rows, momentsOf(labelledIn.get(at) ?? [], scores, labels)),
    );
    this.values = tabulate(scores.length, (row) => {
      if (!Number.isFinite(scores[row])) return scores[row];
      const stratum = this.strata[stratumOf(row)];
      const predicted = stratum.mean + stratum.slope * (scores[row] - stratum.meanScore);
      return Number.isFinite(labels[row])
        ? predicted + ((labels[row] - predicted) * stratum.rows) / stratum.labels
        : predicted;
    });
  }

  /** Those with rows, of the cell that has these levels. */
  strataOf(cell: Keys): Stratum[] {
    const level = this.breakdown ? this.levels.indexOf(cell[this.breakdown]) : 0;
    const first = (this.judged.grid.cellOf(cell) * this.levels.length + level) * this.verdicts;
    return this.strata.slice(first, first + this.verdicts).filter(({rows}) => rows > 0);
  }

  /** Where no row with a verdict has a label, the other cells' labels stand in, and the interval allows for any rate. */
  private fit(verdict: number, rows: number, meanScore: number, {n, meanX, meanY, xx, xy, yy}: Moments): Stratum {
    const {overall} = this.judged;
    const borrowed = (SLOPE_LABELS * overall.xx) / overall.degrees;
    const hasSlope = !overall.isYesNo && borrowed > 0;
    const slope = hasSlope ? (xy + borrowed * overall.slope) / (xx + borrowed) : 0;
    // The share of the slope that this cell's labels decide, through their own slope and through the common one.
    const ownShare = hasSlope ? (xx + (borrowed * xx) / overall.xx) / (xx + borrowed) : 0;
    return {
      verdict,
      rows,
      labels: n,
      mean: n > 0 ? meanY + slope * (meanScore - meanX) : overall.rates[verdict],
      slope,
      meanScore,
      squares: Math.max(0, yy - 2 * slope * xy + slope * slope * xx),
      degrees: Math.max(0, n - 1 - ownShare),
      leverage: ownShare > 0 ? ((meanScore - meanX) * ownShare) ** 2 / xx : 0,
    };
  }
}
