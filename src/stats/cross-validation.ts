import type {NestedSplit} from "./folds.js";
import {type Candidate, type Regression, RidgeFitter} from "./ridge.js";
import {indices, subtract} from "./vectors.js";

export interface HeldOut {
  /** Pooled over the outer folds. NaN for rows whose fold had nothing to train on. */
  predictions: Float64Array;
  /** The candidate used in each outer fold. */
  chosen: string[];
}

/** Earlier candidates win ties, so that rounding never prefers a more complex predictor. */
function winner(among: readonly number[], losses: Float64Array): number {
  const best = Math.min(...among.map((candidate) => losses[candidate]));
  return among.find((candidate) => losses[candidate] <= best * (1 + 1e-9) + 1e-12) ?? among[0];
}

/**
 * Nested cross-validation of several sets of candidates at once. In each outer fold, a set's winner on the inner
 * splits is refitted on the outer training rows. A set of one is a fixed predictor.
 */
export function crossValidate(
  regression: Regression,
  splits: readonly NestedSplit[],
  sets: readonly (readonly Candidate[])[],
): HeldOut[] {
  const contenders = [...new Set(sets.filter((set) => set.length > 1).flat())];
  const candidates = [...new Set([...contenders, ...sets.flat()])];
  const places = sets.map((set) => set.map((candidate) => candidates.indexOf(candidate)));
  const fitter = new RidgeFitter(regression, candidates);
  const results = sets.map(
    (): HeldOut => ({predictions: new Float64Array(regression.outcome.length).fill(Number.NaN), chosen: []}),
  );
  for (const {train, test, inner} of splits) {
    if (train.length === 0) continue;
    fitter.losses.fill(0);
    for (const split of contenders.length > 0 ? inner : []) {
      fitter.train(split.train);
      fitter.addLosses(contenders.length, split.test);
    }
    fitter.train(train);
    places.forEach((set, index) => {
      const candidate = winner(set, fitter.losses);
      fitter.predict(candidate, test, results[index].predictions);
      results[index].chosen.push(candidates[candidate].name);
    });
  }
  fitter.close();
  return results;
}

/** In-sample residuals of least squares on every column, unclamped. */
export function residuals(regression: Omit<Regression, "bounds">): Float64Array {
  const all = {name: "all", columns: [...indices(regression.predictors.width)], penalty: 0};
  const fitter = new RidgeFitter({...regression, bounds: [-Infinity, Infinity]}, [all]);
  const rows = indices(regression.outcome.length);
  const fitted = new Float64Array(rows.length);
  fitter.train(rows);
  fitter.predict(0, rows, fitted);
  fitter.close();
  return subtract(regression.outcome, fitted);
}
