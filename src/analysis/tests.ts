import {mcNemar} from "../stats/classical.js";
import {NEARLY_NORMAL, studentTwoSided} from "../stats/distributions.js";
import {approximateTail, exactTail, MOST_COUNTED} from "../stats/far-tails.js";
import {addTo, momentsOf, scratchArrays} from "../stats/kernel/vector-ops.js";
import {benjaminiHochberg, holm} from "../stats/multiple-tests.js";
import {type Flippable, type Flipping, flipAll, isExact, toFlip} from "../stats/sign-flip.js";
import type {Strata} from "../stats/stratified.js";
import {clamp, sum} from "../stats/vectors.js";
import {clusterTotals} from "./cluster-totals.js";
import {jackknife, oneMoreChange} from "./jackknife.js";
import type {Quantity, Statistic} from "./quantity.js";

export const CORRECTIONS = {holm, "benjamini-hochberg": benjaminiHochberg, none: (p: number[]): number[] => p};

export interface Test {
  p: number;
  test: string;
}

/** Where the changes count for this many of equal size, their sum under random signs is as good as normal. */
const NORMAL_FROM = 200;
/** A sum of random signs is in a tail at most this many times as often as a normal one (Bentkus and Dzindzalieva, 2015). */
const TAIL_RATIO = 3.18;
/** A Monte Carlo p rests on too few extreme draws below this many. */
const FEWEST_HITS = 10;
/** A family needs its p-values to reach one in this many for each of its tests, so that a corrected p can be well under 0.05. */
const DEPTH_PER_TEST = 400;
/** No family needs more than one in this many, and the approximations are not checked beyond it. */
const DEEPEST = 2 ** 22;

/** Each cluster's share in a mean of paired differences. Swapping the two sides of a cluster changes its sign. */
function contributions({series, combine}: Quantity, strata: Strata): Float64Array {
  const shares = scratchArrays(series.length, sum(strata.sizes));
  return combine(
    series.map((one, place) => {
      const {sums, size} = clusterTotals(one, strata);
      return addTo(shares[place].fill(0), sums, 1 / size);
    }),
  );
}

/** A test that needs no random signs. Where it needs them it has the changes to flip, and its p is a bound that theirs cannot exceed. */
export type BegunTest = Test & {changes?: Flippable};

/** Does all that needs the quantity's totals, so that these can be freed before the flips of many tests are made together. */
export function beginPairedTest(quantity: Quantity, strata: Strata): BegunTest {
  const {clusters} = jackknife(quantity, strata);
  if (clusters === 0) return {p: Number.NaN, test: ""};
  const shares = contributions(quantity, strata);
  const {largest, total, sizes, squares, fourths} = momentsOf(shares);
  const count = sizes / largest || 0;
  // With changes of one size, counting the sign patterns is a binomial sum at any n.
  if (!(count - squares / largest ** 2 >= 1e-9 * (count + 1))) {
    const up = Math.round((count + (total / largest || 0)) / 2);
    return {p: mcNemar(up, Math.round(count) - up, clusters).p, test: "McNemar's exact test"};
  }
  if (squares ** 2 / fourths >= NORMAL_FROM) {
    const t = total / Math.sqrt(Math.max(0, clusters * squares - total ** 2) / (clusters - 1));
    return {p: studentTwoSided(t, clusters - 1), test: "paired t test"};
  }
  const p = TAIL_RATIO * studentTwoSided(total / Math.sqrt(squares), NEARLY_NORMAL);
  return {p, test: "permutation test", changes: p > 1 / DEEPEST ? toFlip(shares, 1e-9 * largest) : undefined};
}

/** Makes the flips that each family's tests still need. */
export function finishPairedTests(families: readonly BegunTest[][], {flips, seed}: Flipping): Test[][] {
  const open = families.flat().filter(({changes, p}) => changes && (p > 1 / flips || isExact(changes, flips)));
  const samples = open.map(({changes}) => changes as Flippable);
  const flipped = new Map(flipAll(samples, {flips, seed}).map((p, at) => [open[at], p]));
  return families.map((family) => {
    const depth = Math.min(DEEPEST, DEPTH_PER_TEST * family.length);
    return family.map((begun) => {
      const {p: bound, test, changes} = begun;
      if (!changes) return {p: bound, test};
      if (isExact(changes, flips)) return {p: flipped.get(begun) as number, test: `exact ${test}`};
      const p = Math.min(flipped.get(begun) ?? 1, bound);
      if (!(depth > flips && p < FEWEST_HITS / flips && p > 1 / depth)) return {p, test};
      if (changes.count <= MOST_COUNTED) return {p: exactTail(changes), test: `exact ${test}`};
      return {p: clamp(approximateTail(changes), 1 / DEEPEST, bound), test: `${test}, by a saddlepoint approximation`};
    });
  });
}

/** Tests means of paired differences against zero, by swapping the two sides of whole clusters. */
export function pairedTests(family: readonly Quantity[], strata: Strata, flipping: Flipping): Test[] {
  return finishPairedTests([family.map((quantity) => beginPairedTest(quantity, strata))], flipping)[0];
}

/** For a difference between separate sets of items. */
export function unpairedTest(quantity: Quantity, strata: Strata): Test {
  const {value, variance, degrees} = jackknife(quantity, strata);
  const error = Math.sqrt(variance + oneMoreChange(quantity));
  const p = error > 0 ? studentTwoSided(value / error, degrees) : Number.NaN;
  return {p, test: "t test on the jackknife's standard error"};
}

/** Gives each statistic of a family its test, and its p corrected for the others. */
export function corrected<Own extends Pick<Statistic, "p" | "q" | "detail">>(
  family: readonly Own[],
  tests: readonly Test[],
  correction: keyof typeof CORRECTIONS,
): Own[] {
  const q = CORRECTIONS[correction](tests.map(({p}) => p));
  return family.map((statistic, index) => {
    const {p, test} = tests[index];
    return Number.isNaN(p) ? statistic : {...statistic, p, q: q[index], detail: {...statistic.detail, test}};
  });
}
