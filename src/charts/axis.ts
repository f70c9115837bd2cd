import type * as Plot from "@observablehq/plot";
import {ticks} from "d3";
import type {Estimate, Measure} from "../study/estimate.js";
import {displayed, unitSuffix} from "../study/format.js";
import {widest} from "./text.js";

const LEAST_INSET = 10;
const LABEL_GAP = 8;

/** Round values between the ends of the domain, as many of `most` as have room for their labels along `length`. */
export function spacedTicks(
  [from, to]: readonly number[],
  length: number,
  most: number,
  format: (value: number) => string,
): number[] {
  const values = ticks(from, to, most);
  // One tick alone gives no scale.
  if (values.length < 2) return most < 10 ? spacedTicks([from, to], length, most + 1, format) : values;
  const step = ((values[1] - values[0]) / (to - from)) * length;
  const every = Math.ceil((widest(values.map(format)) + LABEL_GAP) / Math.max(step, 1));
  // Counted from the tick nearest zero, so that those kept are round too.
  const origin = Math.round(-values[0] / (values[1] - values[0]));
  const kept = values.filter((_, place) => (place - origin) % every === 0);
  return kept.length > 1 ? kept : values.filter((_, place) => place % every === 0);
}

/** A scale that holds the estimates, their intervals and any further values, with ticks in the measure's unit. */
export function valueScale(
  estimates: readonly Estimate[],
  measure: Measure,
  length: number,
  alsoHolds: readonly (number | undefined)[] = [],
): Plot.ScaleOptions {
  const values = [...estimates.flatMap(({value, lo, hi}) => [value, lo, hi]), ...alsoHolds].filter(
    (value) => typeof value === "number",
  );
  const [least, most] = values.length > 0 ? [Math.min(...values), Math.max(...values)] : [0, 0];
  const domain = least === most ? [least, least + 1] : [least, most];
  const tickFormat = (value: number): string =>
    String(Number(displayed(value, measure).toPrecision(12))).replace("-", "−") + unitSuffix(measure);
  // Ranks and counts have no ticks between whole numbers.
  const finest = measure.digits === 0 && measure.unit === "number" ? Math.max(1, domain[1] - domain[0]) : Infinity;
  const count = Math.min(finest, Math.max(3, Math.floor(length / 75)));
  const round = ticks(domain[0], domain[1], count);
  // Half of an outer label may hang past the end of the domain.
  const overhang = (tick: number, end: number): number =>
    widest([tickFormat(tick)]) / 2 - (Math.abs(end - tick) / (domain[1] - domain[0])) * (length / 2);
  const inset = Math.max(LEAST_INSET, overhang(round[0], domain[0]), overhang(round[round.length - 1], domain[1]));
  return {
    type: "linear",
    domain,
    ticks: spacedTicks(domain, length - 2 * inset, count, tickFormat),
    tickFormat,
    tickSize: 0,
    tickPadding: 6,
    grid: true,
    inset,
    label: null,
  };
}
