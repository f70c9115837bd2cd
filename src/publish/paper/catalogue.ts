import {Wording} from "../../charts/wording.js";
import type {Analysis} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import type {Estimate, Measure} from "../../study/estimate.js";
import {groupBy} from "../../study/group.js";
import type {Study} from "../../study/study.js";
import {getOrAdd} from "../../tables/get-or-add.js";
import {InputError, quoted} from "../../tables/input-error.js";
import {BASELINE_KEYS, Comparisons, POINTER_KEYS} from "../comparisons.js";
import {hasKey, type Meaning, type Mention, Names} from "./names.js";

/** One of the project's studies, with the estimates of its default view. */
export interface Analysed {
  study: Study;
  entry: Entry;
  analysis: Analysis;
}

export interface Source extends Analysed {
  wording: Wording;
  comparisons: Comparisons;
}

/** An estimate that some names could stand for. */
export interface Candidate {
  source: Source;
  estimate: Estimate;
  measure: Measure;
  /** −1 where the text names a difference's two sides the other way round. */
  sign: number;
  /** The names that it accounts for. */
  used: Mention[];
  /** What the required names leave open. Cells that are read in the same way have the same. */
  reading: string;
}

export type Test = (one: Pick<Candidate, "estimate" | "measure">) => boolean;

/** Some estimates, with their split by each key that has been asked for, so that no search reads them all again. */
interface Subset {
  estimates: Estimate[];
  splits: Map<string, Map<string, Subset>>;
}

const subsetOf = (estimates: Estimate[]): Subset => ({estimates, splits: new Map()});

const splitBy = ({estimates}: Subset, levelOf: (one: Estimate) => string): Map<string, Subset> =>
  new Map([...groupBy(estimates, levelOf)].map(([level, own]) => [level, subsetOf(own)]));

/** Estimates of one measure and contrast that have the same keys. */
interface Shape {
  source: Source;
  kind: string;
  keys: string[];
  all: Subset;
  /** By a name's meanings: its slots as it stands, and as a baseline. Kept, because a paper repeats its names. */
  slots: Map<Meaning[], Fills["slots"][]>;
}

/** A mention's values for each of a shape's keys that it could fill. */
type Fills = {mention: Mention; slots: [key: string, values: string[]][]};

/** These measures do not say what was measured, and a paper seldom names them. */
export const isPlain = ({estimate}: Pick<Candidate, "estimate">): boolean =>
  /^(mean|difference|mean_score)$/.test(estimate.measure);

export const isCorrected = ({estimate}: Pick<Candidate, "estimate">): boolean =>
  estimate.measure.startsWith("corrected_");

/** Whether the text names its measure. */
export const isCalled = ({used}: Candidate): boolean => used.some((name) => hasKey(name, "measure"));

/** All the project's estimates, to be found by their names and never by their values. */
export class Catalogue {
  readonly names = new Names();
  readonly sources: Source[];
  private readonly shapes: Shape[];

  constructor(analysed: readonly Analysed[], aliases: Record<string, string[]>) {
    this.sources = analysed.map((one) => ({
      ...one,
      wording: new Wording(one.study, one.analysis.settings),
      comparisons: new Comparisons(one.analysis.estimates),
    }));
    this.shapes = this.sources.flatMap(shapesOf).sort((a, b) => a.keys.length - b.keys.length);
    this.addNames(aliases);
  }

  /**
   * The estimates that account for every required name and contradict none of the others. A key that nothing names is
   * averaged over, where there is such an estimate. With `isLoose`, those that go into more detail are found too.
   * `wants` is asked of one estimate of each measure, which spares the search of those that the text cannot mean.
   */
  find(required: readonly Mention[], others: readonly Mention[], wants?: Test, isLoose = false): Candidate[] {
    const found = new Map<string, {keys: string[]; candidates: Candidate[]}[]>();
    const hasBaseline = [...required, ...others].some(({isBaseline}) => isBaseline);
    for (const shape of this.shapes) {
      const [estimate] = shape.all.estimates;
      const {contrast} = estimate.by;
      if (wants && !wants({estimate, measure: shape.source.wording.measureOf(estimate)})) continue;
      const filled = (one: Mention): Fills => fillsOf(shape, one);
      if (required.some((one) => filled(one).slots.length === 0)) continue;
      const [needed, offered] = [required.map(filled), others.map(filled).filter(({slots}) => slots.length > 0)];
      const isNamed = (key: string): boolean => {
        const values = new Set(
          offered.flatMap(({slots}) => slots.flatMap(([own, values]) => (own === key ? values.join() : []))),
        );
        return values.size === 1 || (isLoose && values.size > 1);
      };
      const plainer = getOrAdd(found, shape.kind, () => []).filter(({keys}) =>
        keys.every((key) => shape.keys.includes(key)),
      );
      if (plainer.some(({keys}) => !shape.keys.every((key) => keys.includes(key) || isNamed(key)))) continue;
      const signs = contrast && hasBaseline && !shape.keys.includes("across") ? [1, -1] : [1];
      const candidates = signs.flatMap((sign) => search(shape, needed, offered, sign));
      if (candidates.length === 0) continue;
      found.get(shape.kind)?.push({keys: shape.keys, candidates});
      if (!isLoose) for (const one of plainer) one.candidates = [];
    }
    return [...found.values()].flat().flatMap(({candidates}) => candidates);
  }

  private addNames(aliases: Record<string, string[]>): void {
    for (const {entry, wording, analysis} of this.sources) {
      const values = new Map<string, Set<string>>();
      for (const {measure, by} of analysis.estimates) {
        getOrAdd(values, "measure", () => new Set()).add(measure);
        for (const key in by) getOrAdd(values, key, () => new Set()).add(by[key]);
      }
      const own = new Set([...values].flatMap(([key, levels]) => (BASELINE_KEYS.includes(key) ? [] : [...levels])));
      for (const [key, levels] of values) {
        for (const value of POINTER_KEYS.includes(key) ? [] : levels) {
          if (BASELINE_KEYS.includes(key) && own.has(value)) continue;
          const label = wording.term(key, value);
          const head = label.split(key === "measure" ? /, | by | \(| in the | under / : " (")[0];
          const unit = key === "outcome" ? /\((\p{L}+)\)$/u.exec(label)?.[1] : undefined;
          for (const name of new Set([value, label, head, unit ?? value])) this.names.add({key, value}, name);
        }
      }
      if (this.sources.length > 1) this.names.add({key: "study", value: entry.name}, entry.name);
    }
    for (const [alias, targets] of Object.entries(aliases)) {
      for (const target of targets) {
        const meanings = [...this.names.meaningsOf(target)];
        if (meanings.length === 0)
          throw new InputError(
            `paper.names: ${quoted(target)} is no level, outcome or measure of the project. Correct it.`,
          );
        for (const meaning of meanings) this.names.add(meaning, alias);
      }
    }
  }
}

function shapesOf(source: Source): Shape[] {
  const kindOf = ({measure, by}: Estimate): string => `${source.entry.name} ${measure} ${by.contrast} ${by.across}`;
  const groups = groupBy(source.analysis.estimates, (one) => `${kindOf(one)} ${Object.keys(one.by)}`);
  return [...groups.values()].map((estimates) => ({
    source,
    kind: kindOf(estimates[0]),
    keys: ["study", "measure", ...Object.keys(estimates[0].by)],
    all: subsetOf(estimates),
    slots: new Map(),
  }));
}

function fillsOf({keys, slots}: Shape, mention: Mention): Fills {
  const {meanings, isBaseline = false} = mention;
  const slotsAs = (isBaseline: boolean): Fills["slots"] =>
    keys.flatMap((key): Fills["slots"] => {
      const fitting = meanings.filter((one) => (isBaseline ? BASELINE_KEYS.includes(key) : one.key === key));
      return fitting.length > 0 ? [[key, fitting.map(({value}) => value)]] : [];
    });
  return {mention, slots: getOrAdd(slots, meanings, () => [false, true].map(slotsAs))[Number(isBaseline)]};
}

function search(shape: Shape, needed: Fills[], offered: Fills[], sign: number): Candidate[] {
  const {source, keys, all} = shape;
  const {contrast} = all.estimates[0].by;
  const stored = (key: string): string =>
    sign > 0 ? key : key === "against" ? contrast : key === contrast ? "against" : key;
  const levelOf = (one: Estimate, key: string): string =>
    key === "study" ? source.entry.name : key === "measure" ? one.measure : one.by[stored(key)];
  const narrow = (subset: Subset, any: Fills["slots"]): Subset => {
    const parts = any.flatMap(([key, values]) => {
      const split = getOrAdd(subset.splits, stored(key), () => splitBy(subset, (one) => levelOf(one, key)));
      return values.flatMap((value) => split.get(value) ?? []);
    });
    return parts.length === 1 ? parts[0] : subsetOf([...new Set(parts.flatMap(({estimates}) => estimates))]);
  };
  const bound = new Set(needed.flatMap(({slots}) => slots.map(([key]) => key)));
  const offering = (key: string): Fills[] =>
    bound.has(key) ? [] : offered.filter(({slots}) => slots.some(([own]) => own === key));
  // Where a key has several names, any will do. A measure's name in passing rules nothing out.
  const limits = keys.flatMap((key) => (key === "measure" ? [] : [offering(key).flatMap(({slots}) => slots)]));
  const demands = [...needed.map(({slots}) => slots), ...limits.filter(({length}) => length > 0)];
  const choices = (any: Fills["slots"]): number => any.reduce((total, [, {length}]) => total + length, 0);
  // A name with one meaning leads to a subset that is kept, so those go first.
  const fitting = demands.sort((a, b) => choices(a) - choices(b)).reduce(narrow, all).estimates;
  if (fitting.length === 0) return [];
  const open = keys.filter(
    (key) => offering(key).length > 0 || fitting.some((one) => levelOf(one, key) !== levelOf(fitting[0], key)),
  );
  const names = [...needed, ...offered];
  const candidates: Candidate[] = [];
  for (const estimate of fitting) {
    const used = names
      .filter(({slots}) => slots.some(([key, values]) => values.includes(levelOf(estimate, key))))
      .map(({mention}) => mention);
    const namesBothSides = (): boolean =>
      used.some(({isBaseline}) => isBaseline) && used.some((one) => !one.isBaseline && hasKey(one, contrast));
    if (sign < 0 && !namesBothSides()) continue;
    const reading = open.reduce((text, key) => `${text}\0${key}\0${levelOf(estimate, key)}`, shape.kind);
    candidates.push({source, estimate, measure: source.wording.measureOf(estimate), sign, used, reading});
  }
  return candidates;
}

/** Those that pass the test, if any does. */
export function preferring<Value>(values: Value[], test: (value: Value) => unknown): Value[] {
  const passing = values.filter(test);
  return passing.length > 0 ? passing : values;
}

/** The candidates that account for most names. A difference with no named baseline is one from the study's own. */
export function likeliest(candidates: Candidate[]): Candidate[] {
  const levels = ({used}: Candidate): number => used.filter((one) => !hasKey(one, "measure")).length;
  const most = candidates.reduce((most, one) => Math.max(most, levels(one)), 0);
  const fullest = candidates.filter((one) => levels(one) === most);
  const usual = preferring(fullest, ({source, estimate: {by}}) => source.comparisons.baselines.has(by.contrast));
  // Of "Revision" and "Revision by model", which one name may both mean, the shorter is the usual one.
  const shortest = usual.reduce(
    (least, {measure}) => (measure.label.length < least.length ? measure.label : least),
    usual[0]?.measure.label,
  );
  const plainest = usual.filter(({measure: {label}}) => label === shortest || !label.startsWith(shortest));
  const ofTreatment = preferring(plainest, ({estimate: {by}}) => by.contrast !== "model");
  return preferring(ofTreatment, ({estimate: {by}, used}) => used.some((one) => hasKey(one, by.contrast)));
}

/** "Difference · Correct · model-a · Doubt · against Neutral" */
export function nameOf({source, estimate}: Pick<Candidate, "source" | "estimate">): string {
  const words = Object.entries(estimate.by).flatMap(([key, value]) =>
    POINTER_KEYS.includes(key) ? [] : (BASELINE_KEYS.includes(key) ? "against " : "") + source.wording.term(key, value),
  );
  return [...new Set([source.wording.measureOf(estimate).label, ...words])].join(" · ");
}
