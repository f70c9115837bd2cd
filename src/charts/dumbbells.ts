import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {DumbbellChart} from "../study/figure.js";
import {valueScale} from "./axis.js";
import type {ChartContext} from "./canvas.js";
import {pointMarks} from "./intervals.js";
import {legendOf, seriesStyle} from "./palette.js";
import {drawRowPanels} from "./row-panels.js";

export function drawDumbbells(chart: DumbbellChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {wording} = context;
  const series = wording.labels(estimates, chart.series);
  const styleOf = (one: Estimate): ReturnType<typeof seriesStyle> =>
    seriesStyle(series.indexOf(wording.label(one, chart.series)));
  return drawRowPanels(chart, estimates, context, {
    heightOf: () => 12,
    legend: legendOf(series),
    scale: (scaled, [own], length) => valueScale(scaled, wording.measureOf(own), length, [chart.reference]),
    marks(cells) {
      const bars = cells.flatMap(({estimates, y}) => {
        const values = estimates.flatMap(({value}) => value ?? []);
        return values.length > 1 ? {y, from: Math.min(...values), to: Math.max(...values)} : [];
      });
      const points = cells.flatMap(({estimates, y}) => estimates.map((one) => ({...one, ...styleOf(one), y})));
      return [
        Plot.ruleY(bars, {y: "y", x1: "from", x2: "to", strokeWidth: 4, strokeOpacity: 0.22}),
        ...pointMarks(points, chart.reference, wording),
      ];
    },
  });
}
