import type * as Plot from "@observablehq/plot";
import type {Estimate, Measure} from "../../studies/estimate.js";
import {displayed, unitSuffix} from "../../studies/format.js";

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
  const tickFormat = (value: number): string =>
    String(Number(displayed(value, measure).toPrecision(12))).replace("-", "−") + unitSuffix(measure);
  return {
    type: "linear",
    domain: least === most ? [least, least + 1] : [least, most],
    ticks: Math.max(3, Math.floor(length / 75)),
    tickFormat,
    tickSize: 0,
    tickPadding: 6,
    grid: true,
    inset: 10,
    label: null,
  };
}
