import {clamp} from "../../stats/vectors.js";

/** The bounded scale that both questions share, and the columns that fits make of a score. */
export class Scale {
  private readonly step: number;

  constructor(
    readonly bounds: readonly [lo: number, hi: number],
    readonly knots: number,
  ) {
    this.step = (bounds[1] - bounds[0]) / (knots - 1);
  }

  /** In [−1, 1]. Nothing is standardised from data. */
  z(score: number): number {
    const [lo, hi] = this.bounds;
    return (2 * score - lo - hi) / (hi - lo);
  }

  /** With an intercept, these span the piecewise-linear functions on the knots. */
  ramps(score: number): number[] {
    const position = (score - this.bounds[0]) / this.step;
    const ramps: number[] = [];
    for (let knot = 0; knot < this.knots - 1; knot++) ramps.push(clamp(position - knot, 0, 1));
    return ramps;
  }

  /** The nearest knot. */
  category(score: number): number {
    return Math.floor((score - this.bounds[0]) / this.step + 0.5);
  }
}

/** One per level of an integer scale of at most 11 levels, else 7. From 0 to 1 with fractions is no integer scale. */
export function defaultKnots([lo, hi]: readonly [number, number], scores: readonly Float64Array[]): number {
  const levels = hi - lo + 1;
  const isProportion = levels === 2 && scores.some((column) => !column.every(Number.isInteger));
  return Number.isInteger(lo) && Number.isInteger(hi) && levels <= 11 && !isProportion ? levels : 7;
}
