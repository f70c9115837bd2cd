import type {Estimate, Measure} from "./estimate.js";

/** All rounding happens here. */

export const displayed = (value: number, {unit}: Measure): number =>
  unit === "fraction" || unit === "points" ? 100 * value : value;

export const unitSuffix = ({unit}: Measure): string =>
  ({number: "", fraction: "%", percent: "%", points: "\u00a0pp"})[unit];

const formats: Intl.NumberFormat[] = [];

/** A value that rounds to zero keeps its sign, because an interval's side of zero is its finding. */
function formatBare(value: number, measure: Measure): string {
  const {digits, signed} = measure;
  formats[digits] ??= new Intl.NumberFormat("en-US", {minimumFractionDigits: digits, maximumFractionDigits: digits});
  const sign = value < 0 ? "−" : signed && value > 0 ? "+" : "";
  // 100 × 0.5125 is 51.24999999999999, which would round down where 76.25 rounds up.
  return sign + formats[digits].format(Number(Math.abs(displayed(value, measure)).toPrecision(14)));
}

export function formatValue(value: number | null, measure: Measure): string {
  return value === null ? "undefined" : formatBare(value, measure) + unitSuffix(measure);
}

/** Empty where there is no interval. */
export function formatInterval({lo, hi}: Pick<Estimate, "lo" | "hi">, measure: Measure): string {
  return lo === null || hi === null ? "" : `[${formatBare(lo, measure)}, ${formatBare(hi, measure)}]`;
}

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

/** A log's `args.pressure` is "pressure", but its `args.model` keeps the prefix that tells it from `model`. */
export const columnWords = (column: string): string =>
  column
    .replace(/^(args|settings|metadata|vars|doc)\.(?!(model|task|item|run|variant|sample)$)(?=.)/, "")
    .replaceAll("_", " ");

export const columnHeading = (column: string): string =>
  columnWords(column).replace(/^./, (first) => first.toUpperCase());

export function formatProbability(value: number): string {
  return value < 0.001 ? "< 0.001" : value.toFixed(3);
}

/** "p = 0.012, q < 0.001"; empty where the estimate has no test. */
export function formatP({p, q}: Pick<Estimate, "p" | "q">): string {
  return Object.entries({p, q})
    .flatMap(([name, value]) =>
      value === undefined ? [] : `${name} ${formatProbability(value).replace(/^\d/, "= $&")}`,
    )
    .join(", ");
}
