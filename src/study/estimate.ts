import type {Interval} from "../stats/interval.js";

export type Keys = Record<string, string>;

/** One number with an address: its measure and its keys. */
export interface Estimate {
  measure: string;
  by: Keys;
  /** Null where undefined, and then `reason` says why. */
  value: number | null;
  lo: number | null;
  hi: number | null;
  n: number;
  /** A test's p-value, and the same corrected for multiple comparisons. */
  p?: number;
  q?: number;
  reason?: string;
  /** A qualification that must be shown wherever the number is. */
  note?: string;
  /** The model replies that it lacks. The engine sets this, and it too is shown wherever the number is. */
  shortfall?: {text: string; share: number};
  /** Where a measure's unit or digits depend on what is measured. */
  format?: Partial<Pick<Measure, "unit" | "digits">>;
  /** How the number came about, such as the predictor chosen in each fold. */
  detail?: Record<string, string | number | string[]>;
  /** The values that it is the mean of, by name, where its evidence cannot work them out in SQL. */
  units?: Record<string, number>;
}

/** A measure's one definition, which captions, docs and exports share. */
export interface Measure {
  label: string;
  /** A `fraction` is shown as a percentage; a `percent` is one already. `points` is a difference of two fractions. */
  unit: "number" | "fraction" | "percent" | "points";
  /** Decimals shown. */
  digits: number;
  /** Shows a plus sign, as a difference should. */
  signed?: boolean;
  formula: string;
  /** What n counts, in the plural. */
  counts: string;
  /** What its interval resamples, in the plural. */
  resamples?: string;
  /** What `lo` and `hi` span, where they are no 95% interval. */
  interval?: string;
}

/** An estimate's measure, in the estimate's own unit and digits. */
export function measureOf(
  measures: Readonly<Record<string, Measure>>,
  {measure, format}: Pick<Estimate, "measure" | "format">,
): Measure {
  return format ? {...measures[measure], ...format} : measures[measure];
}

export interface Exclusion {
  table: string;
  reason: string;
  count: number;
}

type Extras = Pick<Estimate, "p" | "q" | "reason" | "note" | "detail" | "format">;

/** Adding zero turns −0 into 0, which is what JSON would do. */
const finiteOrNull = (value: number): number | null => (Number.isFinite(value) ? value + 0 : null);

/** NaN becomes null. `extras.reason` is kept only then. */
export function estimate(
  measure: string,
  by: Keys,
  result: Interval | number,
  n: number,
  extras: Extras = {},
): Estimate {
  const {value, lo, hi} = typeof result === "number" ? {value: result, lo: Number.NaN, hi: Number.NaN} : result;
  const {reason = "its denominator is zero", ...rest} = extras;
  const given = Object.fromEntries(Object.entries(rest).filter(([, extra]) => extra !== undefined));
  if (!Number.isFinite(value)) {
    return {measure, by, value: null, lo: null, hi: null, n, ...given, reason: n === 0 ? "it has no rows" : reason};
  }
  return {measure, by, value: finiteOrNull(value), lo: finiteOrNull(lo), hi: finiteOrNull(hi), n, ...given};
}

/** One `note` from those that apply, if any does. */
export function joinNotes(notes: readonly (string | false | undefined)[]): string | undefined {
  return notes.filter(Boolean).join("; ") || undefined;
}

export function remarksOn({note, shortfall}: Estimate): string | undefined {
  return joinNotes([note, shortfall?.text]);
}

const INCOMPLETE = "The data are incomplete: ";

/** Whether this part of a finding is its `shortfallSentence`. */
export const isShortfall = (part: string | Estimate): boolean =>
  typeof part === "string" && part.startsWith(INCOMPLETE);

/** One sentence on the worst lack of model replies among these estimates, or nothing. */
export function shortfallSentence(estimates: readonly Estimate[]): string {
  const all = estimates.flatMap(({shortfall}) => shortfall ?? []).sort((a, b) => b.share - a.share);
  if (all.length === 0) return "";
  return `${INCOMPLETE}${all.some(({text}) => text !== all[0].text) ? "at worst, " : ""}${all[0].text}.`;
}

/** Matches estimates by `measure` and by their keys. A list allows any of its values, `true` any value, and `false` none. */
export type Selection = Readonly<Record<string, string | readonly string[] | boolean>>;

export function keyOf(estimate: Estimate, key: string): string | undefined {
  return key === "measure" ? estimate.measure : estimate.by[key];
}

export function select(estimates: readonly Estimate[], selection: Selection): Estimate[] {
  const tests = Object.entries(selection).map(([key, wanted]) => {
    if (typeof wanted === "boolean") return (one: Estimate) => (keyOf(one, key) !== undefined) === wanted;
    const values: (string | undefined)[] = [wanted].flat();
    return (one: Estimate) => values.includes(keyOf(one, key));
  });
  return estimates.filter((one) => tests.every((test) => test(one)));
}

/** Equal for two estimates of the same thing. */
export function addressOf({measure, by}: Pick<Estimate, "measure" | "by">): string {
  return JSON.stringify([measure, Object.entries(by).sort(([a], [b]) => (a < b ? -1 : 1))]);
}
