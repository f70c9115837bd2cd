import {mcNemar, tTest} from "../stats/classical.js";
import {studentTwoSided} from "../stats/distributions.js";
import {benjaminiHochberg, holm} from "../stats/multiple-tests.js";
import {type Flipping, signFlipTests} from "../stats/sign-flip.js";
import type {Strata} from "../stats/stratified.js";
import {sum} from "../stats/vectors.js";
import {clusterSizes, clusterTotals} from "./cluster-totals.js";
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
/** Flips for each test in a family, so that the least corrected p is well under 0.05. */
const FLIPS_PER_TEST = 400;
const MOST_FLIPS = 2 ** 22;

/** Each cluster's share in a mean of paired differences. Swapping the two sides of a cluster changes its sign. */
function contributions({series, combine}: Quantity, strata: Strata): Float64Array {
  const totals = series.map((one) => clusterTotals(one, strata));
  const shares = combine(
    totals.map(({sums}, place) => {
      const scaled = new Float64Array(sums.length);
      const count = series[place].rows.length;
      for (let cluster = 0; cluster < sums.length; cluster++) scaled[cluster] = sums[cluster] / count;
      return scaled;
    }),
  );
  const sizes = clusterSizes(totals);
  let kept = 0;
  for (let cluster = 0; cluster < sizes.length; cluster++) if (sizes[cluster] > 0) shares[kept++] = shares[cluster];
  return shares.subarray(0, kept);
}

/** A test that needs no random signs, or else the changes to flip, with a bound that their p cannot exceed. */
function withoutFlipping(shares: Float64Array): Test | {changes: Float64Array; bound: number} {
  if (shares.length === 0) return {p: Number.NaN, test: ""};
  let largest = 0;
  for (let i = 0; i < shares.length; i++) largest = Math.max(largest, Math.abs(shares[i]));
  const all = new Float64Array(shares.length);
  let [count, up, squares, fourths] = [0, 0, 0, 0];
  for (let i = 0; i < shares.length; i++) {
    const change = shares[i] / largest;
    if (!(Math.abs(change) > 1e-9)) continue;
    all[count++] = change;
    if (change > 0) up++;
    squares += change * change;
    fourths += change * change * change * change;
  }
  // With changes of one size, counting the sign patterns is a binomial sum at any n.
  if (count - squares < 1e-9 * (count + 1))
    return {p: mcNemar(up, count - up, shares.length).p, test: "McNemar's exact test"};
  if (squares ** 2 / fourths >= NORMAL_FROM) return {p: tTest(shares).p, test: "paired t test"};
  const changes = all.subarray(0, count);
  // Student's t on this many degrees of freedom has a slightly longer tail than the normal, so the bound holds.
  return {changes, bound: TAIL_RATIO * studentTwoSided(sum(changes) / Math.sqrt(squares), 10_000)};
}

/** Tests means of paired differences against zero, by swapping the two sides of whole clusters. */
export function pairedTests(family: readonly Quantity[], strata: Strata, {flips, seed}: Flipping): Test[] {
  const found = family.map((quantity) => withoutFlipping(contributions(quantity, strata)));
  const tests = found.map((one) => ("p" in one ? one : {p: one.bound, test: "permutation test"}));
  const open = found.flatMap((one, index) => ("p" in one ? [] : {...one, index}));
  const flip = (some: typeof open, flips: number): void =>
    signFlipTests(
      some.map(({changes}) => changes),
      {flips, seed},
    ).forEach((p, place) => {
      const {changes, bound, index} = some[place];
      tests[index] =
        2 ** changes.length <= flips
          ? {p, test: "exact permutation test"}
          : {p: Math.min(p, bound), test: "permutation test"};
    });
  flip(
    open.filter(({changes, bound}) => bound > 1 / flips || 2 ** changes.length <= flips),
    flips,
  );
  const needed = Math.min(MOST_FLIPS, FLIPS_PER_TEST * family.length);
  const isAtFloor = ({p, test}: Test): boolean =>
    test === "permutation test" && p < FEWEST_HITS / flips && p > 1 / needed;
  if (needed > flips)
    flip(
      open.filter(({index}) => isAtFloor(tests[index])),
      needed,
    );
  return tests;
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
