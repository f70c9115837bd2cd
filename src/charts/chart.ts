import type {Estimate} from "../study/estimate.js";
import type {Chart} from "../study/figure.js";
import {drawBars} from "./bars.js";
import type {ChartContext} from "./canvas.js";
import {drawDistribution} from "./distribution.js";
import {drawDumbbells} from "./dumbbells.js";
import {drawIntervals} from "./intervals.js";
import {drawLines} from "./lines.js";
import {drawMatrix} from "./matrix.js";
import {drawScatter} from "./scatter.js";
import {drawStacks} from "./stacks.js";
import {drawTable} from "./table.js";

/** A chart draws the estimates that it is given, at least one, and computes nothing. */
export function drawChart(chart: Chart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  switch (chart.kind) {
    case "bars":
      return drawBars(chart, estimates, context);
    case "lines":
      return drawLines(chart, estimates, context);
    case "intervals":
      return drawIntervals(chart, estimates, context);
    case "dumbbells":
      return drawDumbbells(chart, estimates, context);
    case "distribution":
      return drawDistribution(chart, estimates, context);
    case "matrix":
      return drawMatrix(chart, estimates, context);
    case "scatter":
      return drawScatter(chart, estimates, context);
    case "table":
      return drawTable(chart, estimates, context);
    case "stacks":
      return drawStacks(chart, estimates, context);
  }
}
