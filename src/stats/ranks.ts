import {forEachResample, type Replicates, type Resampling} from "./bootstrap.js";
import {byValue, placesByClass} from "./factor.js";
import {closeKernel, openKernel} from "./kernel/kernel.js";
import {Layout} from "./kernel/layout.js";

export interface RankAgreement {
  /** The chance that a positive row outscores a negative one, with a tie as half. */
  auroc: Replicates;
  /** Spearman's correlation with the outcome, on mid-ranks. */
  spearman: Replicates;
}

/** The rows in order of value, and where each distinct value's rows end. No resample then needs sorting. */
function sorted(values: Float64Array): [order: Int32Array, ends: Int32Array] {
  const levels = placesByClass(byValue(values));
  const [order, ends] = [new Int32Array(values.length), new Int32Array(levels.length)];
  let end = 0;
  levels.forEach((rows, level) => {
    order.set(rows, end);
    end += rows.length;
    ends[level] = end;
  });
  return [order, ends];
}

/** The places of what the kernel's `sumRanks` gives, for the first of its two resamples. */
const [SQUARES, POSITIVE_RANKS, PRODUCTS, POSITIVES] = [0, 2, 4, 6];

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
  const {kernel, buffer, at} = openKernel({all: 8 * (rows + 2) * (scores.length + 8) + 128, counts: 2 * rows});
  const layout = new Layout(buffer, at.all);
  const [table, ofOutcome, ofScore] = [6 * rows, 8, 8].map((count) => layout.doubles(count));
  const isPositive = layout.integers(Int32Array.from(outcome, (value) => Number(value > threshold)));
  const [target, ...rankings] = [outcome, ...scores].map((values) =>
    sorted(values).map((list) => layout.integers(list).byteOffset),
  );
  const counts = new Uint8Array(buffer, at.counts, 2 * rows);
  const blank = (): Replicates => new Float64Array(1 + resampling.resamples);
  const results = scores.map(() => ({auroc: blank(), spearman: blank()}));
  forEachResample(rows, resampling, (draws, replicate) => {
    const last = replicate % 2;
    counts.set(draws, last * rows);
    if (last === 0 && replicate < resampling.resamples) return;
    kernel.fillDraws(table.byteOffset, rows, at.counts, isPositive.byteOffset);
    kernel.sumRanks(ofOutcome.byteOffset, table.byteOffset, target[0], target[1], rows, true);
    rankings.forEach(([order, ends], index) => {
      kernel.sumRanks(ofScore.byteOffset, table.byteOffset, order, ends, rows, false);
      const {auroc, spearman} = results[index];
      for (let lane = 0; lane <= last; lane++) {
        const pairs = ofScore[POSITIVES + lane] * (rows - ofScore[POSITIVES + lane]);
        const spread = Math.sqrt(ofScore[SQUARES + lane] * ofOutcome[SQUARES + lane]);
        auroc[replicate - last + lane] = pairs > 0 ? 0.5 + ofScore[POSITIVE_RANKS + lane] / pairs : Number.NaN;
        spearman[replicate - last + lane] = ofScore[PRODUCTS + lane] / spread;
      }
    });
  });
  closeKernel(kernel);
  return results;
}
