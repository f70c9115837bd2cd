import type {Estimate} from "../../studies/estimate.js";
import type {Chart} from "../../studies/figure.js";
import type {ChartContext} from "./canvas.js";
import {drawIntervals} from "./intervals.js";
import {drawMatrix} from "./matrix.js";

/** A chart draws the estimates that it is given, at least one, and computes nothing. */
export function drawChart(chart: Chart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  switch (chart.kind) {
    case "intervals":
      return drawIntervals(chart, estimates, context);
    case "matrix":
      return drawMatrix(chart, estimates, context);
  }
}
