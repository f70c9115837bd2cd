import {forEachResample, type Replicates, type Resampling} from "./bootstrap.js";
import {byValue, type Factor} from "./factor.js";

export interface RankAgreement {
  /** The chance that a positive row outscores a negative one, with a tie as half. */
  auroc: Replicates;
  /** Spearman's correlation with the outcome, on mid-ranks. */
  spearman: Replicates;
}

/** Mid-ranks of one variable's distinct values, redone for each resample without sorting again. */
class Ranks {
  readonly codes: Int32Array;
  /** By distinct value, less the mean rank. */
  readonly centred: Float64Array;
  /** The sum of the drawn rows' squared centred ranks. */
  squares = 0;
  private readonly tied: Int32Array;

  constructor({codes, count}: Factor) {
    this.codes = codes;
    this.centred = new Float64Array(count);
    this.tied = new Int32Array(count);
  }

  /** `drawn` lists the rows that are drawn at least once. */
  redraw(draws: Uint8Array, drawn: Int32Array): void {
    const {codes, centred, tied: counts} = this;
    counts.fill(0);
    for (let i = 0; i < drawn.length; i++) counts[codes[drawn[i]]] += draws[drawn[i]];
    let below = -codes.length / 2;
    let squares = 0;
    for (let level = 0; level < centred.length; level++) {
      const tied = counts[level];
      const rank = below + tied / 2;
      centred[level] = rank;
      squares += tied * rank * rank;
      below += tied;
    }
    this.squares = squares;
  }
}

/**
 * How well each score orders an outcome, in the same resamples of the rows, so that scores can be compared. Rows whose
 * outcome is above `threshold` are the positives. NaN where a side is constant, though a constant score has AUROC ½.
 */
export function rankAgreement(
  scores: readonly Float64Array[],
  outcome: Float64Array,
  threshold: number,
  resampling: Resampling,
): RankAgreement[] {
  const rows = outcome.length;
  const target = new Ranks(byValue(outcome));
  const rankings = scores.map((score) => new Ranks(byValue(score)));
  const isPositive = Uint8Array.from(outcome, (value) => Number(value > threshold));
  const [targetRanks, positiveDraws] = [new Float64Array(rows), new Float64Array(rows)];
  const list = new Int32Array(rows);
  const blank = (): Replicates => new Float64Array(1 + resampling.resamples);
  const results = scores.map(() => ({auroc: blank(), spearman: blank()}));
  forEachResample(rows, resampling, (draws, replicate) => {
    let count = 0;
    for (let row = 0; row < rows; row++) {
      list[count] = row;
      // 1 for any count above zero, without a branch that would often be mispredicted.
      count += (draws[row] + 255) >> 8;
    }
    const drawn = list.subarray(0, count);
    target.redraw(draws, drawn);
    let positives = 0;
    for (let i = 0; i < count; i++) {
      const row = drawn[i];
      targetRanks[i] = draws[row] * target.centred[target.codes[row]];
      positiveDraws[i] = draws[row] * isPositive[row];
      positives += draws[row] * isPositive[row];
    }
    const pairs = positives * (rows - positives);
    for (let index = 0; index < rankings.length; index++) {
      rankings[index].redraw(draws, drawn);
      const {codes, centred, squares} = rankings[index];
      let products = 0;
      let positiveRanks = 0;
      for (let i = 0; i < count; i++) {
        const rank = centred[codes[drawn[i]]];
        products += rank * targetRanks[i];
        positiveRanks += rank * positiveDraws[i];
      }
      results[index].auroc[replicate] = pairs > 0 ? 0.5 + positiveRanks / pairs : Number.NaN;
      results[index].spearman[replicate] = products / Math.sqrt(squares * target.squares);
    }
  });
  return results;
}
