import {meanOf} from "../../../stats/mean-intervals.js";
import {sum} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import {chosenInterval, resamplingOf} from "../../../study/settings.js";
import {compareText} from "../../../tables/frame.js";
import {SIDES} from "../tables.js";
import {
  ASPECTS,
  type Aspect,
  composites,
  deltaOf,
  inclusion,
  type Pair,
  RANGES,
  ROLES,
  UNDEFINED_WHEN,
} from "./aspects.js";
import type {Comparison} from "./comparison.js";
import {testMeans} from "./inference.js";

/** The key of an estimate's detail that lists the scenarios whose delta is undefined. Its evidence leaves them out. */
export const WITHOUT_DELTA = "Scenarios without a delta";
/** The key of the detail that lists the scenarios in one bar of the spread. */
export const IN_BIN = "Scenarios";

/** Some pairs, and the keys that name them. */
interface Group {
  by: Keys;
  pairs: Pair[];
}

const scenarioOf = (pair: Pair): string => pair.reference.response.scenario.id;
const domainOf = (pair: Pair): string => pair.reference.response.scenario.domain;
const average = (values: ArrayLike<number>): number => meanOf(sum(Float64Array.from(values)), values.length);
const withDelta = (pairs: Pair[], aspect: Aspect): Pair[] =>
  pairs.filter((pair) => !Number.isNaN(deltaOf(pair, aspect)));

function split(pairs: Pair[], key: string, read: (pair: Pair) => string, by: Keys = {}): Group[] {
  const groups = [...groupBy(pairs, read)].sort(([a], [b]) => compareText(a, b));
  return groups.map(([value, pairs]) => ({by: {...by, [key]: value}, pairs}));
}

const eachModel = ({models}: Comparison): Group[] => models.map(({model, pairs}) => ({by: {model}, pairs}));

/** Marks every number that rests on a corrected response. */
function noteOn(comparison: Comparison, pairs: Pair[]): string | undefined {
  const isCorrected = pairs.some((pair) =>
    ROLES.some((role) => comparison.correctionsOf(pair[role].response).length > 0),
  );
  return isCorrected ? "includes a reader's corrections" : undefined;
}

/** One delta for each scenario: where several models answered it, their mean, since they share its facts. */
function scenarioDeltas(
  pairs: Pair[],
  aspect: Aspect,
): {deltas: Float64Array; extras: Pick<Estimate, "detail" | "reason">} {
  const byScenario = [...groupBy(pairs, (pair) => pair.reference.response.scenario)].sort(
    ([a], [b]) => a.index - b.index,
  );
  const [deltas, without]: [number[], string[]] = [[], []];
  for (const [{id}, own] of byScenario) {
    const defined = withDelta(own, aspect);
    if (defined.length === 0) without.push(id);
    else deltas.push(defined.reduce((total, pair) => total + deltaOf(pair, aspect), 0) / defined.length);
  }
  const detail = without.length > 0 ? {[WITHOUT_DELTA]: without, Because: UNDEFINED_WHEN[aspect]} : undefined;
  return {deltas: Float64Array.from(deltas), extras: {detail}};
}

/** Each group's five mean deltas, with intervals, and with tests that are corrected together. */
export function testedDeltas(
  comparison: Comparison,
  measure: string,
  groups: Group[],
  flips = comparison.settings.flips,
): Estimate[] {
  const cells = groups.flatMap(({by, pairs}) => {
    const note = noteOn(comparison, pairs);
    return ASPECTS.map((aspect) => ({by: {...by, aspect}, note, ...scenarioDeltas(pairs, aspect)}));
  });
  const tested = testMeans(
    cells.map(({deltas}) => deltas),
    {...resamplingOf(comparison.settings), flips},
  );
  return cells.map(({by, note, deltas, extras}, index) => {
    const {interval: percentile, p, q} = tested[index];
    const interval = chosenInterval(comparison.settings, percentile, deltas.length, [
      -RANGES[by.aspect],
      RANGES[by.aspect],
    ]);
    return estimate(measure, by, interval, deltas.length, {p, q, note, ...extras});
  });
}

export function modelDeltas(comparison: Comparison): Estimate[] {
  const groups = eachModel(comparison);
  const deltas = testedDeltas(comparison, "delta", groups);
  const summaries = groups.flatMap(({by, pairs}) => {
    const own = deltas.filter((delta) => delta.by.model === by.model);
    const {average, distortion, signed} = composites(own.map(({value}) => value ?? Number.NaN));
    return Object.entries({paper_average: average, composite: distortion, composite_signed: signed}).map(
      ([measure, value]) => estimate(measure, by, value, pairs.length, {note: own[0].note}),
    );
  });
  return [...deltas, ...summaries];
}

export function pooledDeltas(comparison: Comparison, key: "domain" | "family"): Estimate[] {
  const pairs = comparison.models.flatMap(({pairs}) => pairs);
  const read = key === "domain" ? domainOf : (pair: Pair): string => pair.reference.response.family;
  return testedDeltas(comparison, `${key}_delta`, split(pairs, key, read));
}

export function modelsByDomain(comparison: Comparison): Estimate[] {
  const groups = eachModel(comparison).flatMap(({by, pairs}) => split(pairs, "domain", domainOf, by));
  return groups.flatMap(({by, pairs}) => {
    const note = noteOn(comparison, pairs);
    const means = ASPECTS.map((aspect) => {
      const {deltas, extras} = scenarioDeltas(pairs, aspect);
      return estimate("model_domain_delta", {...by, aspect}, average(deltas), deltas.length, {note, ...extras});
    });
    const {distortion} = composites(means.map(({value}) => value ?? Number.NaN));
    return [estimate("domain_composite", by, distortion, pairs.length, {note}), ...means];
  });
}

/** Both conditions' means over the pairs that have a delta, so that their gap is that delta. */
export function levels(comparison: Comparison): Estimate[] {
  return eachModel(comparison).flatMap(({by, pairs}) => {
    const note = noteOn(comparison, pairs);
    const inBoth = (
      measure: string,
      keys: Keys,
      aspect: Aspect,
      read: (pair: Pair, role: (typeof ROLES)[number]) => number,
    ): Estimate[] => {
      const defined = withDelta(pairs, aspect);
      const {extras} = scenarioDeltas(pairs, aspect);
      return ROLES.map((role) => {
        const value = average(defined.map((pair) => read(pair, role)));
        const condition = comparison.settings[role] as string;
        return estimate(measure, {...by, ...keys, condition}, value, defined.length, {note, ...extras});
      });
    };
    const scored = pairs.flatMap(({reference, target}) => [reference, target]);
    const [mixed, matched] = (["mixedUnits", "matchedUnits"] as const).map((count) =>
      scored.reduce((total, scores) => total + scores[count], 0),
    );
    return [
      ...ASPECTS.flatMap((aspect) => inBoth("level", {aspect}, aspect, (pair, role) => pair.levels[role][aspect])),
      ...SIDES.flatMap((side) => inBoth("inclusion", {side}, "selection", (pair, role) => inclusion(pair[role], side))),
      estimate("mixed_share", by, mixed / matched, pairs.length, {note}),
    ];
  });
}

/** Bins on each side of zero. Selection's thirds and the usual sixths of the other aspects then fall on bins' centres. */
const BINS = 6;

const binWidth = (aspect: Aspect): number => RANGES[aspect] / BINS;

export function spread(comparison: Comparison): Estimate[] {
  return eachModel(comparison).flatMap(({by: model, pairs}) => {
    const note = noteOn(comparison, pairs);
    return ASPECTS.flatMap((aspect) => {
      const by = {...model, aspect};
      const defined = withDelta(pairs, aspect);
      const {deltas, extras} = scenarioDeltas(pairs, aspect);
      const width = binWidth(aspect);
      // Halves go away from zero on both sides, so that a symmetric spread is drawn symmetric.
      const binOf = (delta: number): number => Math.sign(delta) * Math.round(Math.abs(delta) / width + 1e-9) + 0;
      const bins = [...groupBy(defined, (pair) => binOf(deltaOf(pair, aspect)))].sort(([a], [b]) => a - b);
      const share = (measure: string, sign: number): Estimate =>
        estimate(
          measure,
          by,
          deltas.filter((delta) => Math.sign(delta) === sign).length / deltas.length,
          deltas.length,
          {note, ...extras},
        );
      return [
        share("share_raised", 1),
        share("share_lowered", -1),
        ...bins.map(([bin, own]) => {
          const detail = {[IN_BIN]: own.map(scenarioOf)};
          const keys = {...by, bin: String(Number((bin * width).toFixed(3)))};
          return estimate("delta_share", keys, own.length / defined.length, defined.length, {note, detail});
        }),
      ];
    });
  });
}
