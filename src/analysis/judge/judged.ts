import {indicesWhere} from "../../stats/vectors.js";
import {groupBy} from "../../study/group.js";
import type {Frame, Labels} from "../../tables/frame.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import type {Design} from "../design.js";
import type {Grid} from "../grid.js";
import {type Scale, scaleOf} from "../outcome-scale.js";
import {outcomeColumn, truthColumn} from "../sql.js";

export const hasTruth = ({outcomes}: Design): boolean => Object.values(outcomes).some(({truth}) => truth);

/** Sums of squares and of products about the means, of the judge's scores x and the labels y. */
export interface Moments {
  n: number;
  meanX: number;
  meanY: number;
  xx: number;
  xy: number;
  yy: number;
}

export function momentsOf(rows: Iterable<number>, xs: Float64Array, ys: Float64Array): Moments {
  const found = {n: 0, meanX: 0, meanY: 0, xx: 0, xy: 0, yy: 0};
  for (const row of rows) {
    const [x, y] = [xs[row] - found.meanX, ys[row] - found.meanY];
    found.meanX += x / ++found.n;
    found.meanY += y / found.n;
    found.xx += x * (xs[row] - found.meanX);
    found.xy += x * (ys[row] - found.meanY);
    found.yy += y * (ys[row] - found.meanY);
  }
  return found;
}

/** What all of a study's labels say together. It is read before the reader's filters, which then leave a cell's number alone. */
interface Overall {
  /** Whether both the judge and people answer yes or no. Where two people disagree, the label is a half. */
  isYesNo: boolean;
  /** Of the labels. */
  scale: Scale;
  /** Of labels on scores within cells, shrunk towards 0 where the labels hardly show it. */
  slope: number;
  /** The scores' sum of squares within cells, and its degrees of freedom. */
  xx: number;
  degrees: number;
  /** The labels' variance about that slope. */
  noise: number;
  /** The mean label under a verdict of no, and of yes. Without any, it is the verdict. */
  rates: number[];
}

const overalls = new WeakMap<Float64Array, Overall>();

const columnsOf = ({columns}: Frame, name: string): Float64Array[] =>
  [outcomeColumn(name), truthColumn(name)].map((column) => columns[column] as Float64Array);

const rowsWithBoth = ([scores, labels]: Float64Array[]): Int32Array =>
  indicesWhere(scores.length, (row) => Number.isFinite(labels[row]) && Number.isFinite(scores[row]));

function overallOf(name: string, {design}: Grid, whole: Frame, judgeScale: Scale): Overall {
  const [scores, labels] = columnsOf(whole, name);
  return getOrAdd(overalls, labels, () => {
    const rows = rowsWithBoth([scores, labels]);
    const isYesNo = judgeScale.isBinary && rows.every((row) => labels[row] >= 0 && labels[row] <= 1);
    const own =
      isYesNo || rows.length === 0
        ? judgeScale
        : scaleOf(`${name}, by its labels,`, design.outcomes[name], whole, truthColumn(name));
    const factors = design.factors.map((factor) => (whole.columns[factor] as Labels).codes);
    const cells = [...groupBy(rows, (row) => factors.map((codes) => codes[row]).join()).values()];
    const moments = cells.map((cell) => momentsOf(cell, scores, labels));
    const [xx, xy, yy] = (["xx", "xy", "yy"] as const).map((sum) =>
      moments.reduce((total, one) => total + one[sum], 0),
    );
    const degrees = rows.length - cells.length;
    const fitted = xx > 0 && degrees > 2 ? xy / xx : 0;
    const noise = Math.max(0, yy - fitted * xy) / (degrees - Number(fitted !== 0));
    const slope = fitted && fitted * Math.max(0, 1 - noise / (fitted * xy));
    const rates = [0, 1].map((verdict) => {
      const own = rows.filter((row) => scores[row] === verdict);
      const {n, meanY} = momentsOf(own, scores, labels);
      return n > 0 ? meanY : verdict;
    });
    return {isYesNo, rates, scale: {...own, digits: judgeScale.digits}, slope, xx, degrees, noise};
  });
}

/** A judge's outcome beside people's labels of it. */
export class Judged {
  /** On each trial. */
  readonly scores: Float64Array;
  readonly labels: Float64Array;
  /** The trials that have both. */
  readonly labelled: Int32Array;
  readonly overall: Overall;

  constructor(
    readonly name: string,
    readonly grid: Grid,
    readonly scale: Scale,
    whole = grid.trials,
  ) {
    [this.scores, this.labels] = columnsOf(grid.trials, name);
    this.labelled = rowsWithBoth([this.scores, this.labels]);
    this.overall = overallOf(name, grid, whole, scale);
  }
}
