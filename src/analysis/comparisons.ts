import {clamp} from "../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../study/estimate.js";
import {groupBy} from "../study/group.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {type Contrast, contrastsOf, pairsOf} from "./design.js";
import type {Subset} from "./grid.js";
import {estimateAll} from "./intervals.js";
import {detectable, FEWEST_CLUSTERS, jackknife} from "./jackknife.js";
import {type Quantity, type Statistic, subtracted} from "./quantity.js";
import type {Scores} from "./scores.js";
import {type BegunTest, beginPairedTest, corrected, finishPairedTests, unpairedTest} from "./tests.js";

/** The level below which a corrected p counts as a difference that chance would not explain. */
export const ALPHA = 0.05;

export const isSignificant = ({q = 1}: Pick<Estimate, "q">): boolean => q < ALPHA;

/** Every choice of the factors that an estimate names. It averages over the rest. */
export function scopesOf(factors: readonly string[]): string[][] {
  return factors.reduce<string[][]>((scopes, name) => scopes.concat(scopes.map((scope) => [...scope, name])), [[]]);
}

function withIntervals({settings}: Scores, {strata, items}: Subset, statistics: readonly Statistic[]): Estimate[] {
  return estimateAll(statistics, strata, {
    method: settings.intervals,
    resamples: settings.resamples,
    seed: settings.resample_seed,
    unit: strata.sizes[0] < items.length ? "cluster" : "item",
  });
}

/** How many clusters' totals are held at once. The bootstrap draws anew for each batch, and so takes larger ones. */
const BATCH_TOTALS = {jackknife: 2 ** 14, bootstrap: 2 ** 22};

/**
 * Estimates and tests paired differences, a few pairs of levels at a time. `statisticsOf` gives a pair's share of each
 * family of tests. `more` gives further estimates of a statistic, which come after all the tested ones.
 */
function tested<Pair>(
  scores: Scores,
  subset: Subset,
  pairs: readonly Pair[],
  statisticsOf: (pair: Pair) => Statistic[][],
  more: (statistic: Statistic) => Estimate[] = () => [],
): Estimate[] {
  const {intervals, flips, resample_seed: seed, correction} = scores.settings;
  const families: {estimates: Estimate[]; tests: BegunTest[]; further: Estimate[]}[] = [];
  let batch: {statistic: Statistic; family: number}[] = [];
  pairs.forEach((pair, at) => {
    statisticsOf(pair).forEach((statistics, family) => {
      families[family] ??= {estimates: [], tests: [], further: []};
      for (const statistic of statistics) {
        batch.push({statistic, family});
        families[family].tests.push(beginPairedTest(statistic, subset.strata));
        families[family].further.push(...more(statistic));
      }
    });
    if (batch.length * subset.strata.sizes[0] < BATCH_TOTALS[intervals] && at < pairs.length - 1) return;
    const estimates = withIntervals(
      scores,
      subset,
      batch.map(({statistic}) => statistic),
    );
    for (const [place, {family}] of batch.entries()) families[family].estimates.push(estimates[place]);
    batch = [];
    scores.forgetDifferences();
  });
  const tests = finishPairedTests(
    families.map((family) => family.tests),
    {flips, seed},
  );
  return [
    ...families.flatMap(({estimates}, family) => corrected(estimates, tests[family], correction)),
    ...families.flatMap(({further}) => further),
  ];
}

export function means(scores: Scores, subset: Subset, scopes = scopesOf(scores.grid.design.factors)): Estimate[] {
  const statistics = scopes
    .flatMap((scope) => scores.grid.combinations(scope))
    .map((by) => ({...scores.fields("mean", {...subset.by, ...by}, false), ...scores.mean(subset, by)}));
  return withIntervals(scores, subset, statistics);
}

/** A pair's differences at each combination of the levels of the factors in each scope. Each scope is a family of tests. */
function differencesOf(
  scores: Scores,
  subset: Subset,
  factor: string,
  scopes: readonly string[][],
  measure: string,
  more: Keys = {},
): (pair: readonly string[]) => Statistic[][] {
  const places = scopes.map((scope) => scores.grid.combinations(scope));
  return ([level, against]) =>
    places.map((combinations) =>
      combinations.map((within) => ({
        ...scores.fields(measure, {...subset.by, contrast: factor, [factor]: level, against, ...within, ...more}, true),
        ...scores.difference(subset, {...within, [factor]: level}, factor, against),
      })),
    );
}

/** A factor's paired differences. On all the items, each comes with the smallest difference that it could detect. */
export function differences(scores: Scores, subset: Subset, contrast: Contrast): Estimate[] {
  const {design, levels, whole} = scores.grid;
  const {factor} = contrast;
  const scopes = scopesOf(design.factors.filter((name) => name !== factor));
  const statisticsOf = differencesOf(scores, subset, factor, scopes, "difference");
  const power = (statistic: Statistic): Estimate[] => (subset === whole ? powerOf(scores, statistic) : []);
  return tested(scores, subset, pairsOf(contrast, levels[factor]), statisticsOf, power);
}

function powerOf({grid, settings}: Scores, statistic: Statistic): Estimate[] {
  const {by, n, format, detail} = statistic;
  const spread = jackknife(statistic, grid.whole.strata);
  const least = detectable(spread);
  const reason =
    spread.clusters < FEWEST_CLUSTERS
      ? `with fewer than ${FEWEST_CLUSTERS} independent items or clusters no difference could be significant`
      : "the differences do not vary, so there is no standard error";
  const found = estimate("detectable_difference", by, least, n, {reason, format, detail});
  if (settings.detect === undefined) return [found];
  return [found, estimate("items_needed", by, Math.ceil(n * (least / settings.detect) ** 2), n, {reason, detail})];
}

/** A contrast's pooled differences, from scores whose missing outcomes are all at one end of their range. */
export function boundedDifferences(filled: Scores, contrast: Contrast): Estimate[] {
  const {whole, levels} = filled.grid;
  const {factor} = contrast;
  const statisticsOf = differencesOf(filled, whole, factor, [[]], "bounded_difference", {
    missing: filled.settings.missing,
  });
  return tested(filled, whole, pairsOf(contrast, levels[factor]), statisticsOf);
}

/** Differences between the levels of a breakdown. They hold different items, so nothing is paired. */
export function breakdownDifferences(scores: Scores, contrast: Contrast): Estimate[] {
  const {grid, settings} = scores;
  const {factor} = contrast;
  const sharesNoCluster = grid.nestsClusters(factor);
  // The jackknife then need not go through the clusters of the other levels, which the bootstrap draws along with them.
  const subsetOf = (level: string): Subset =>
    sharesNoCluster && settings.intervals === "jackknife"
      ? grid.brokenDown(factor)[grid.levels[factor].indexOf(level)]
      : grid.whole;
  const meanOf = (by: Keys): Quantity => ({
    ...scores.mean(subsetOf(by[factor]), by),
    strata: subsetOf(by[factor]).strata,
  });
  const statistics = scopesOf(grid.design.factors).flatMap((scope) => {
    const combinations = grid.combinations(scope);
    const sides = new Map<string, Quantity[]>();
    const meansAt = (level: string): Quantity[] =>
      getOrAdd(sides, level, () => combinations.map((within) => meanOf({...within, [factor]: level})));
    const family = pairsOf(contrast, grid.levels[factor]).flatMap(([level, against]) =>
      combinations.map((within, at) => {
        const [own, other] = [meansAt(level)[at], meansAt(against)[at]];
        const answers = own.answers && other.answers && Math.min(own.answers, other.answers);
        const width = own.range && own.range[1] - own.range[0];
        return {
          ...scores.fields("difference", {contrast: factor, [factor]: level, against, ...within}, true),
          ...subtracted(own, other),
          separateSides: [own, other],
          sharesNoCluster,
          ...(width && {range: [-width, width] as const, answers}),
        };
      }),
    );
    return corrected(
      family,
      family.map((one) => unpairedTest(one, grid.whole.strata)),
      settings.correction,
    );
  });
  return withIntervals(scores, grid.whole, statistics);
}

/** Beyond this many, a pair of contrasts' interactions are too many to read or to correct for, and are not made. */
export const MOST_INTERACTIONS = 2000;

/** For each two contrasts: is the first's difference larger at one level of the second factor than at another? */
export function interactions(scores: Scores): Estimate[] {
  const {grid} = scores;
  const contrasts = contrastsOf(grid.design).filter(({factor}) => grid.design.factors.includes(factor));
  return contrasts.flatMap((first, at) =>
    contrasts.slice(at + 1).flatMap((second) => {
      const [own, others] = [first, second].map((contrast) => pairsOf(contrast, grid.levels[contrast.factor]));
      if (own.length * others.length > MOST_INTERACTIONS) return [];
      const pairs = own.flatMap((pair) => others.map((other) => [...pair, ...other]));
      return tested(scores, grid.whole, pairs, ([level, against, across, across_against]) => {
        const levels = {[first.factor]: level, [second.factor]: across};
        const by = {
          contrast: first.factor,
          [first.factor]: level,
          against,
          across: second.factor,
          [second.factor]: across,
          across_against,
        };
        const quantity = scores.interaction(
          grid.whole,
          levels,
          {[first.factor]: against},
          {[second.factor]: across_against},
        );
        return [[{...scores.fields("interaction", by, true), ...quantity}]];
      });
    }),
  );
}

/** Each level's place, with the best and the worst that the corrected tests of every pair allow. */
export function ranks(scores: Scores, subset: Subset, factor: string, estimates: readonly Estimate[]): Estimate[] {
  const {factors, outcomes} = scores.grid.design;
  const sign = outcomes[scores.name].better === "higher" ? 1 : -1;
  const isPooled = ({by}: Estimate): boolean => factors.every((name) => name === factor || by[name] === undefined);
  const decided = estimates.filter((one) => one.measure === "difference" && isPooled(one) && isSignificant(one));
  const sides = decided.map(({by, value}) =>
    sign * (value ?? 0) > 0 ? [by[factor], by.against] : [by.against, by[factor]],
  );
  const [wins, losses] = [0, 1].map((side) => groupBy(sides, (pair) => pair[side]));
  const levels = scores.grid.levels[factor].map((level) => {
    const quantity = scores.mean(subset, {[factor]: level});
    return {level, n: quantity.n, merit: sign * jackknife(quantity, subset.strata).value};
  });
  const ranked = levels.filter(({merit}) => !Number.isNaN(merit));
  return ranked.map(({level, n, merit}) => {
    const value = 1 + ranked.filter((other) => other.merit > merit + 1e-12 * Math.abs(merit)).length;
    const lo = clamp(1 + (losses.get(level)?.length ?? 0), 1, value);
    const hi = clamp(ranked.length - (wins.get(level)?.length ?? 0), value, ranked.length);
    const {by, detail} = scores.fields("rank", {...subset.by, [factor]: level}, false);
    return estimate("rank", by, {value, lo, hi}, n, {
      detail: {...detail, interval: "the places that the corrected tests allow"},
    });
  });
}
