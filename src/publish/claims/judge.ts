import type {Analysis} from "../../engine/engine.js";
import {addressOf, type Estimate, joinNotes, type Keys, type Measure, measureOf, select} from "../../study/estimate.js";
import {formatCount, formatInterval, formatP, formatValue} from "../../study/format.js";
import type {Defined} from "../../study/sentence.js";
import type {Study} from "../../study/study.js";
import {InputError, isInputError, listed, quoted} from "../../tables/input-error.js";
import type {Claim, Judgement} from "./claim.js";
import {
  asPrinted,
  type Printed,
  readCount,
  readPhrase,
  readPrinted,
  readStatement,
  roundsTo,
  type Statement,
  satisfies,
} from "./printed.js";

/** The outcome of one part of a claim. */
interface PartVerdict {
  holds: boolean;
  reason?: string;
}

/** The standard error of a normal sample's 2.5% quantile is this many σ / √size: √(0.025 × 0.975) / φ(1.96). */
const QUANTILE_ERROR = 2.6713;
const STANDARD_ERRORS = 3;
/** Fewer resamples than this earn no wider allowance, or a handful would match any interval. */
const LEAST_RESAMPLES = 1000;

export const PROBABILITY: Measure = {label: "", unit: "number", digits: 3, formula: "", counts: ""};

/** Judges a claim against the analysis of its own view. */
export function judge(claim: Claim, study: Study, {estimates, settings}: Analysis): Judgement {
  let estimate: Estimate | undefined;
  try {
    estimate = findEstimate(study, estimates, claim.measure, claim.by);
    const own = defined(estimate);
    const measure = measureOf(study.measures, own);
    requireCount(claim, own, measure);
    const others = (["above", "below"] as const).flatMap((side) => {
      const keys = claim[side];
      return keys ? {side, other: defined(findEstimate(study, estimates, claim.measure, {...claim.by, ...keys}))} : [];
    });
    const checks = [
      checkValue(claim, own, measure),
      ...checkInterval(claim, own, measure, settings.resamples),
      ...checkTests(claim, own),
      ...others.map(({side, other}) => ({
        holds: side === "above" ? own.value > other.value : own.value < other.value,
        reason: `the other is ${formatValue(other.value, measureOfClaim(claim, measure))}`,
      })),
    ];
    const faults = checks.filter(({holds}) => !holds);
    const reason = joinNotes([...(faults.length > 0 ? faults : checks).map(({reason}) => reason), own.shortfall?.text]);
    const verdict = faults.length > 0 ? "mismatch" : "match";
    return {claim, verdict, estimate, found: foundText(claim, own, measure), reason};
  } catch (error) {
    if (!isInputError(error)) throw error;
    return {claim, verdict: "not recomputable", estimate, reason: error.message};
  }
}

/** The estimate with exactly these keys, or else the only one that has them among others. */
export function findEstimate(study: Study, estimates: readonly Estimate[], measure: string, by: Keys): Estimate {
  if (!Object.hasOwn(study.measures, measure)) {
    throw new InputError(`There is no measure ${quoted(measure)}. Use ${Object.keys(study.measures).join(", ")}.`);
  }
  const fitting = select(estimates, {...by, measure});
  const exact = fitting.find((one) => addressOf(one) === addressOf({measure, by}));
  if (exact || fitting.length === 1) return exact ?? fitting[0];
  // A key that a setting chooses, such as a baseline, need not be given.
  const chosen = fitting.filter((one) => Object.keys(one.by).every((key) => key in by || key in study.settings.shape));
  if (chosen.length === 1) return chosen[0];
  const valuesOf = (some: Estimate[], key: string): string[] => [...new Set(some.flatMap(({by}) => by[key] ?? []))];
  if (fitting.length > 1) {
    const open = [...new Set(fitting.flatMap(({by}) => Object.keys(by)))].filter((key) => !Object.hasOwn(by, key));
    const choices = open.map((key) => `${key} (${listed(valuesOf(fitting, key), 4)})`);
    throw new InputError(`${fitting.length} estimates have these keys. Add: ${choices.join(", ")}.`);
  }
  const all = select(estimates, {measure});
  const absent = Object.keys(by).find((key) => !valuesOf(all, key).includes(by[key]));
  if (all.length === 0 || !absent) throw new InputError(`These data give no such estimate of ${measure}.`);
  const known = valuesOf(all, absent);
  const instead = known.length > 0 ? `only ${listed(known, 4)}` : `which is not a key of ${measure}`;
  throw new InputError(`These data have no ${absent} ${quoted(by[absent])}, ${instead}.`);
}

/** The measure in the claim's own units and digits, where it prints a number. */
export function measureOfClaim({value, interval}: Claim, measure: Measure): Measure {
  const statement = value === undefined ? undefined : readStatement(value);
  if (statement?.relation === "=") return asPrinted(measure, statement);
  return Array.isArray(interval) ? asPrinted(measure, endsOf(interval, value)[0]) : measure;
}

export function intervalMeasureOfClaim(claim: Claim, measure: Measure): Measure {
  if (!Array.isArray(claim.interval)) return measureOfClaim(claim, measure);
  const [lo, hi] = endsOf(claim.interval, claim.value);
  return asPrinted(measure, {...hi, digits: Math.max(lo.digits, hi.digits)});
}

function defined(estimate: Estimate): Defined {
  if (estimate.value === null) throw new InputError(`The estimate is undefined, because ${estimate.reason}.`);
  return estimate as Defined;
}

/** Another n means other data, on which agreement would be luck and disagreement no fault of the paper's. */
function requireCount({n}: Claim, estimate: Estimate, {counts}: Measure): void {
  const range = n === undefined ? undefined : readCount(n);
  if (!range || (range.least <= estimate.n && estimate.n <= range.most)) return;
  throw new InputError(`The claim rests on ${n} ${counts}, and these data give ${formatCount(estimate.n)}.`);
}

function checkValue(claim: Claim, {value}: Defined, measure: Measure): PartVerdict {
  if (claim.value === undefined) return {holds: true};
  const statement = readStatement(claim.value) as Statement;
  if (satisfies(value, statement, measure)) return {holds: true};
  const lacksSign = measure.unit !== "number" && satisfies(value, {...statement, isPercent: true}, measure);
  return {holds: false, reason: lacksSign ? "a percentage needs its % sign" : "the value differs"};
}

/** Papers print the % sign once: "11.7% [4.9, 17.9]". */
function endsOf(interval: [string, string], value?: string): Printed[] {
  const ends = interval.map((end) => readPrinted(end) as Printed);
  const unit = [...ends, readStatement(value ?? "")].find((printed) => printed?.isPercent);
  return ends.map((end) => ({...end, isPercent: unit !== undefined, isPoints: unit?.isPoints}));
}

function checkInterval(claim: Claim, estimate: Defined, measure: Measure, resamples: number): PartVerdict[] {
  if (claim.interval === undefined) return [];
  const {lo, hi} = estimate;
  if (lo === null || hi === null) throw new InputError("The estimate has no interval under these settings.");
  const slack = allowanceFor(estimate, measure, resamples);
  if (Array.isArray(claim.interval)) {
    return endsOf(claim.interval, claim.value).map((printed, index) => {
      const [name, end] = index === 0 ? (["lower", lo] as const) : (["upper", hi] as const);
      if (roundsTo(end, printed, measure)) return {holds: true};
      const holds = roundsTo(end, printed, measure, slack);
      const allowed = formatValue(slack, {...asPrinted(measure, printed), signed: false});
      const margin = slack > 0 ? ` by ${holds ? "no more" : "more"} than Monte Carlo error (${allowed})` : "";
      return {holds, reason: `the ${name} end differs${margin}`};
    });
  }
  const {phrase, ...threshold} = readPhrase(claim.interval) as NonNullable<ReturnType<typeof readPhrase>>;
  const isPercent = threshold.isPercent || readStatement(claim.value ?? "")?.isPercent === true;
  const holdsFor = (lo: number, hi: number): boolean => {
    const above = satisfies(lo, {...threshold, isPercent, relation: ">"}, measure);
    const below = satisfies(hi, {...threshold, isPercent, relation: "<"}, measure);
    return {above, below, excludes: above || below, spans: !above && !below}[phrase];
  };
  // Which side of zero an interval lies on is the finding itself, so it gets a remark but no allowance.
  const isClose = holdsFor(lo - slack, hi + slack) !== holdsFor(lo + slack, hi - slack);
  const close = "an end is within Monte Carlo error of the line, which more resamples would settle";
  const holds = holdsFor(lo, hi);
  return [{holds, reason: isClose ? close : holds ? undefined : "the interval lies otherwise"}];
}

/** An interval that comes from a formula names its method, and gets no allowance. */
export function allowanceFor({lo, hi, detail}: Estimate, measure: Measure, resamples: number): number {
  const isResampled = measure.resamples !== undefined && detail?.interval === undefined;
  return isResampled && lo !== null && hi !== null ? monteCarloAllowance(lo, hi, resamples) : 0;
}

/** How far two bootstraps of the same data may put an end apart. The paper's is taken to be as large as ours. */
export function monteCarloAllowance(lo: number, hi: number, resamples: number): number {
  const sigma = (hi - lo) / (2 * 1.96);
  return STANDARD_ERRORS * QUANTILE_ERROR * sigma * Math.sqrt(2 / Math.max(resamples, LEAST_RESAMPLES));
}

function checkTests(claim: Claim, estimate: Estimate): PartVerdict[] {
  return (["p", "q"] as const).flatMap((name) => {
    const [printed, value] = [claim[name], estimate[name]];
    if (printed === undefined) return [];
    if (value === undefined) throw new InputError(`The estimate has no ${name}-value.`);
    const holds = satisfies(value, readStatement(printed) as Statement, PROBABILITY);
    return {holds, reason: holds ? undefined : `${name} differs`};
  });
}

function foundText(claim: Claim, estimate: Defined, measure: Measure): string {
  const value = formatValue(estimate.value, measureOfClaim(claim, measure));
  const interval = claim.interval === undefined ? "" : formatInterval(estimate, intervalMeasureOfClaim(claim, measure));
  const tests = formatP({p: claim.p ? estimate.p : undefined, q: claim.q ? estimate.q : undefined});
  const count = claim.n && `n = ${formatCount(estimate.n)}`;
  return [`${value} ${interval}`.trim(), tests, count].filter(Boolean).join(", ");
}
