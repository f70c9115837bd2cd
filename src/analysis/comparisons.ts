import {clamp} from "../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../study/estimate.js";
import {groupBy} from "../study/group.js";
import {type Contrast, contrastsOf, pairsOf} from "./design.js";
import type {Subset} from "./grid.js";
import {estimateAll} from "./intervals.js";
import {detectable, FEWEST_CLUSTERS, jackknife} from "./jackknife.js";
import {type Statistic, subtracted} from "./quantity.js";
import type {Scores} from "./scores.js";
import {corrected, pairedTests, unpairedTest} from "./tests.js";

/** The level below which a corrected p counts as a difference that chance would not explain. */
export const ALPHA = 0.05;

export const isSignificant = ({q = 1}: Pick<Estimate, "q">): boolean => q < ALPHA;

/** Every choice of the factors that an estimate names. It averages over the rest. */
export function scopesOf(factors: readonly string[]): string[][] {
  return factors.reduce<string[][]>((scopes, name) => scopes.concat(scopes.map((scope) => [...scope, name])), [[]]);
}

function withIntervals({settings}: Scores, {strata}: Subset, statistics: readonly Statistic[]): Estimate[] {
  return estimateAll(statistics, strata, {
    method: settings.intervals,
    resamples: settings.resamples,
    seed: settings.resample_seed,
  });
}

function withPairedTests({settings}: Scores, {strata}: Subset, family: readonly Statistic[]): Statistic[] {
  return corrected(
    family,
    pairedTests(family, strata, {flips: settings.flips, seed: settings.resample_seed}),
    settings.correction,
  );
}

export function means(scores: Scores, subset: Subset, scopes = scopesOf(scores.grid.design.factors)): Estimate[] {
  const statistics = scopes
    .flatMap((scope) => scores.grid.combinations(scope))
    .map((by) => ({...scores.fields("mean", {...subset.by, ...by}, false), ...scores.mean(subset, by)}));
  return withIntervals(scores, subset, statistics);
}

/** One family of tests: a contrast's pairs, at each combination of the levels of the factors in `scope`. */
function familyOf(
  scores: Scores,
  subset: Subset,
  contrast: Contrast,
  scope: readonly string[],
  measure: string,
  more: Keys = {},
): Statistic[] {
  const {factor} = contrast;
  const family = pairsOf(contrast, scores.grid.levels[factor]).flatMap(([level, against]) =>
    scores.grid.combinations(scope).map((within) => ({
      ...scores.fields(measure, {...subset.by, contrast: factor, [factor]: level, against, ...within, ...more}, true),
      ...scores.difference(subset, {...within, [factor]: level}, factor, against),
    })),
  );
  return withPairedTests(scores, subset, family);
}

/** A factor's paired differences. On all the items, each comes with the smallest difference that it could detect. */
export function differences(scores: Scores, subset: Subset, contrast: Contrast): Estimate[] {
  const others = scores.grid.design.factors.filter((name) => name !== contrast.factor);
  const statistics = scopesOf(others).flatMap((scope) => familyOf(scores, subset, contrast, scope, "difference"));
  const power = subset === scores.grid.whole ? statistics.flatMap((one) => powerOf(scores, one)) : [];
  return [...withIntervals(scores, subset, statistics), ...power];
}

function powerOf({grid, settings}: Scores, statistic: Statistic): Estimate[] {
  const {by, n, format, detail: {test, ...detail} = {}} = statistic;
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
  const {whole} = filled.grid;
  return withIntervals(
    filled,
    whole,
    familyOf(filled, whole, contrast, [], "bounded_difference", {missing: filled.settings.missing}),
  );
}

/** Differences between the levels of a breakdown. They hold different items, so nothing is paired. */
export function breakdownDifferences(scores: Scores, contrast: Contrast): Estimate[] {
  const {grid, settings} = scores;
  const {factor} = contrast;
  const statistics = scopesOf(grid.design.factors).flatMap((scope) => {
    const family = pairsOf(contrast, grid.levels[factor]).flatMap(([level, against]) =>
      grid.combinations(scope).map((within) => {
        const [own, other] = [level, against].map((one) => scores.mean(grid.whole, {...within, [factor]: one}));
        const answers = own.answers && other.answers && Math.min(own.answers, other.answers);
        const width = own.range && own.range[1] - own.range[0];
        return {
          ...scores.fields("difference", {contrast: factor, [factor]: level, against, ...within}, true),
          ...subtracted(own, other),
          separateSides: [own, other],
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
  const families = contrasts.flatMap((first, at) =>
    contrasts.slice(at + 1).map((second) => {
      const [own, others] = [first, second].map((contrast) => pairsOf(contrast, grid.levels[contrast.factor]));
      if (own.length * others.length > MOST_INTERACTIONS) return [];
      return own.flatMap(([level, against]) =>
        others.map(([across, across_against]) => {
          const levels = {[first.factor]: level, [second.factor]: across};
          const by = {
            contrast: first.factor,
            [first.factor]: level,
            against,
            across: second.factor,
            [second.factor]: across,
            across_against,
          };
          return {
            ...scores.fields("interaction", by, true),
            ...scores.interaction(grid.whole, levels, {[first.factor]: against}, {[second.factor]: across_against}),
          };
        }),
      );
    }),
  );
  scores.forgetDifferences();
  return withIntervals(
    scores,
    grid.whole,
    families.flatMap((family) => withPairedTests(scores, grid.whole, family)),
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
