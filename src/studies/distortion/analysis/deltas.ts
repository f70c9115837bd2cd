import {estimateMeans, testMeans} from "../../../analysis/samples.js";
import {NO_CHANGE} from "../../../stats/leave-out.js";
import {sum} from "../../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../../study/estimate.js";
import {groupBy} from "../../../study/group.js";
import {compareText} from "../../../tables/frame.js";
import {intervalChoice} from "../settings.js";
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

/** Some pairs, and the keys that name them. */
interface Group {
  by: Keys;
  pairs: Pair[];
}

const scenarioOf = (pair: Pair): string => pair.reference.response.scenario.id;
const domainOf = (pair: Pair): string => pair.reference.response.scenario.domain;
const average = (values: ArrayLike<number>): number =>
  (Math.abs(sum(values)) < NO_CHANGE ? 0 : sum(values)) / values.length;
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
  const detail =
    without.length > 0 ? {"Scenarios without a delta": without, Because: UNDEFINED_WHEN[aspect]} : undefined;
  return {deltas: Float64Array.from(deltas), extras: {detail}};
}

/** Each group's five mean deltas, with intervals, and with tests that are corrected together. */
export function testedDeltas(
  comparison: Comparison,
  measure: string,
  groups: Group[],
  flips = comparison.settings.flips,
): Estimate[] {
  const samples = groups.flatMap(({by, pairs}) => {
    const note = noteOn(comparison, pairs);
    return ASPECTS.map((aspect) => {
      const {deltas, extras} = scenarioDeltas(pairs, aspect);
      const range = [-RANGES[aspect], RANGES[aspect]] as const;
      return {measure, by: {...by, aspect}, values: deltas, range, note, ...extras};
    });
  });
  const {settings} = comparison;
  const tested = flips > 0 ? testMeans(samples, {flips, seed: settings.resample_seed}, "benjamini-hochberg") : samples;
  return estimateMeans(tested, intervalChoice(settings)).map((one, place) => {
    const {by, pairs} = groups[Math.floor(place / ASPECTS.length)];
    if (by.model === undefined) return one;
    // One model's deltas carry each pair's own, from which the evidence of every other estimate is listed too.
    const aspect = one.by.aspect as Aspect;
    const units = withDelta(pairs, aspect).map((pair) => [scenarioOf(pair), Number(deltaOf(pair, aspect).toFixed(12))]);
    return {...one, units: Object.fromEntries(units)};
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

/** The centre of a delta's bin. Halves go away from zero on both sides, so that a symmetric spread is drawn symmetric. */
export function binOf(delta: number, aspect: Aspect): number {
  const width = RANGES[aspect] / BINS;
  return Number((Math.sign(delta) * Math.round(Math.abs(delta) / width + 1e-9) * width).toFixed(3)) + 0;
}

export function spread(comparison: Comparison): Estimate[] {
  return eachModel(comparison).flatMap(({by: model, pairs}) => {
    const note = noteOn(comparison, pairs);
    return ASPECTS.flatMap((aspect) => {
      const by = {...model, aspect};
      const {deltas, extras} = scenarioDeltas(pairs, aspect);
      const bins = [...groupBy([...deltas], (delta) => binOf(delta, aspect))].sort(([a], [b]) => a - b);
      const share = (measure: string, keys: Keys, {length}: ArrayLike<number>, more = {}): Estimate =>
        estimate(measure, {...by, ...keys}, length / deltas.length, deltas.length, {note, ...more});
      const [raised, lowered] = [1, -1].map((sign) => deltas.filter((delta) => Math.sign(delta) === sign));
      return [
        share("share_raised", {}, raised, extras),
        share("share_lowered", {}, lowered, extras),
        ...bins.map(([bin, own]) => share("delta_share", {bin: String(bin)}, own)),
      ];
    });
  });
}
