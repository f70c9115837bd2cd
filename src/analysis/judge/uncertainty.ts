import {wilson, Z_95} from "../../stats/classical.js";
import {studentCritical} from "../../stats/distributions.js";
import type {Jackknifed} from "../../stats/leave-out.js";
import {groupBy} from "../../study/group.js";
import type {Stratum} from "./calibration.js";

/**
 * A corrected number's jackknife variance already carries the items, their clusters and the labels' residuals. It is too
 * small only where labels are few, above all where none of them happens to contradict the judge. These rules mend that.
 */

/** A stratum with its share of its cell's rows, and its weight in a corrected number, which is negative where it is subtracted. */
export type Term = Stratum & {share: number; weight: number};

/** How far a 95% interval reaches on each side, and the degrees of freedom of its t. */
interface Reach {
  down: number;
  up: number;
  degrees: number;
}

/** A cell's variance is taken to be no less than it would be with this many more labels, as noisy as those of all cells. */
const BORROWED_LABELS = 6;

const total = <Value>(values: readonly Value[], of: (value: Value) => number): number =>
  values.reduce((sum, value) => sum + of(value), 0);

const unlabelledShare = ({labels, rows}: Stratum): number => 1 - labels / rows;

/**
 * With one label or none, a rate's limit lies far from its estimate. There the error in the strata's weights, which are
 * shares of sampled rows, matters as the jackknife cannot see. So their sum is taken at its own upper limit.
 */
function weightAtLimit(alike: readonly Term[]): number {
  const weight = Math.abs(total(alike, (one) => one.weight));
  if (total(alike, ({labels}) => labels) > 1) return weight;
  return weight + Z_95 * Math.sqrt(total(alike, (one) => (one.weight ** 2 * (1 - one.share)) / one.rows));
}

/**
 * For labels of yes or no. The strata that share a verdict and a sign count as one binomial share, whose plain variance
 * gives way to the distances to Wilson's limits: the method of variance estimates recovery (Zou and Donner, 2008).
 */
export function reachOfShares({variance, degrees}: Jackknifed, terms: readonly Term[]): Reach {
  const labelled = terms.filter(({labels}) => labels > 0);
  const shares = [...groupBy(labelled, ({verdict, weight}) => `${verdict} ${weight > 0}`).values()].map((alike) => {
    const weight = total(alike, (one) => one.weight);
    const rate = Math.min(1, Math.max(0, total(alike, (one) => one.weight * one.mean) / weight));
    const size = weight ** 2 / total(alike, (one) => one.weight ** 2 / one.labels);
    const {lo, hi} = wilson(rate * size, size);
    const [down, up] = (weight > 0 ? [lo, hi] : [hi, lo]).map((limit) => (weightAtLimit(alike) * (limit - rate)) ** 2);
    // Residuals about a stratum's own mean hide one label's worth of its variance.
    const hidden = rate * (1 - rate) * total(alike, (one) => unlabelledShare(one) * (one.weight / one.labels) ** 2);
    return {down, up, hidden, plain: (Z_95 * weight) ** 2 * rate * (1 - rate) * (1 / size + 1 / size ** 2)};
  });
  // A stratum without labels could have any rate.
  for (const one of terms.filter(({labels}) => labels === 0)) {
    const [down, up] = (one.weight > 0 ? [0, 1] : [1, 0]).map(
      (limit) => (weightAtLimit([one]) * (limit - one.mean)) ** 2,
    );
    shares.push({down, up, hidden: 0, plain: 0});
  }
  const squared = studentCritical(0.05, degrees) ** 2 * (variance + total(shares, ({hidden}) => hidden));
  // Pairing can leave less variance than the plain one, and no more than is there can be taken away.
  const removable = Math.min(1, squared / total(shares, ({plain}) => plain));
  const [down, up] = (["down", "up"] as const).map((side) =>
    Math.sqrt(squared + total(shares, (one) => (one[side] - one.plain) * (one[side] < one.plain ? removable : 1))),
  );
  return {down, up, degrees};
}

/** One label's variance in a stratum, steadied by `noise`, the same in all cells together. */
export function steadiedNoise({squares, degrees}: Stratum, noise: number): number {
  return (squares + BORROWED_LABELS * noise) / (degrees + BORROWED_LABELS);
}

/** For scores. The degrees of freedom are Satterthwaite's, and at most those of the clusters. */
export function reachOfScores({variance, degrees}: Jackknifed, terms: readonly Term[], noise: number): Reach {
  const noiseOf = (one: Term): number => (one.degrees >= 1 ? one.squares / one.degrees : noise);
  const part = (one: Term, spread: number): number => one.weight ** 2 * spread * (1 / one.labels + one.leverage);
  const missed = (spreadOf: (one: Term) => number): number =>
    total(
      terms,
      (one) => unlabelledShare(one) * (part(one, spreadOf(one)) - (one.weight / one.labels) ** 2 * one.squares),
    );
  // Residuals about a cell's own mean also hide part of what its clusters share.
  const shared = (variance * total(terms, unlabelledShare)) / terms.length / degrees;
  const whole =
    variance +
    shared +
    Math.max(
      missed(noiseOf),
      missed((one) => steadiedNoise(one, noise)),
    );
  const doubt = total(
    terms,
    (one) => (unlabelledShare(one) * part(one, noiseOf(one))) ** 2 / (one.degrees + BORROWED_LABELS / 2),
  );
  const fewest = Math.max(1, Math.min(degrees, whole ** 2 / doubt));
  const reach = whole > 0 ? studentCritical(0.05, fewest) * Math.sqrt(whole) : Number.NaN;
  return {down: reach, up: reach, degrees: fewest};
}
