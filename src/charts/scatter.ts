import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {ScatterChart} from "../study/figure.js";
import {valueScale} from "./axis.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {seriesStyle} from "./palette.js";
import {drawPanels, PANEL_MARGINS, panelLayout} from "./panels.js";

/** Dots nearer than a step of this grid are merged, which also bounds how many are drawn. */
const GRID_STEPS = 30;
const [LEAST_RADIUS, MOST_RADIUS] = [2, 11];

export function drawScatter(chart: ScatterChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {wording} = context;
  const canvas = new Canvas(context);
  const xOf = (one: Estimate): number => Number(one.detail?.[chart.x]);
  const yOf = (one: Estimate): number => one.value as number;
  const points = estimates.filter((one) => one.value !== null && Number.isFinite(xOf(one)));
  const isOnLine = ({by}: Estimate): boolean => chart.lines !== undefined && chart.lines in by;
  const lines = wording
    .groups(points.filter(isOnLine), chart.lines)
    .map(({label}, at) => ({label, ...seriesStyle(at + 1)}));
  const [xs, ys] = [xOf, yOf].map((of) => [
    points.reduce((least, one) => Math.min(least, of(one)), chart.countsItems ? Infinity : 0),
    points.reduce((most, one) => Math.max(most, of(one)), chart.countsItems ? -Infinity : 0),
  ]);
  const step = (value: number, [least, most]: number[]): number =>
    Math.round((GRID_STEPS * (value - least)) / (most - least || 1));
  const panels = points.length > 0 ? wording.groups(points, chart.panels) : [{label: "", estimates: []}];
  const spots = new Map(
    panels.map((panel) => {
      const merged = new Map<number, {first: Estimate; count: number}>();
      for (const one of panel.estimates.filter((one) => !isOnLine(one))) {
        const spot = chart.countsItems ? merged.size : step(xOf(one), xs) * (GRID_STEPS + 1) + step(yOf(one), ys);
        const {first = one, count = 0} = merged.get(spot) ?? {};
        merged.set(spot, {first, count: count + (chart.countsItems ? one.n : 1)});
      }
      return [panel, [...merged.values()].sort((a, b) => b.count - a.count)];
    }),
  );
  const most = Math.max(9, ...[...spots.values()].map(([largest]) => largest?.count ?? 0));
  const layout = panelLayout(canvas.width, panels, 420);
  const height = Math.min(320, layout.panelWidth);
  const {colour} = seriesStyle(0);
  const xLength = layout.panelWidth - PANEL_MARGINS.marginLeft;
  if (lines.length > 0) canvas.legend(lines);
  drawPanels(canvas, chart, {...layout, height}, (panel) => {
    const own = spots.get(panel) ?? [];
    const firsts = own.map(({first}) => first);
    const radius = (_: Estimate, at: number): number =>
      Math.max(LEAST_RADIUS, MOST_RADIUS * Math.sqrt(own[at].count / most));
    const dots = {x: xOf, y: yOf, r: radius, fill: colour, fillOpacity: 0.45, stroke: colour, strokeWidth: 0.5};
    return {
      x: {...valueScale([], wording.measureOf({measure: chart.xMeasure}), xLength, xs), inset: 14},
      y: {...valueScale([], wording.measureOf(estimates[0]), 1.6 * height, ys), inset: 14},
      r: {type: "identity"},
      marks: [
        ...lines.map(({label, colour}) => {
          const along = panel.estimates.filter((one) => isOnLine(one) && wording.label(one, chart.lines) === label);
          return Plot.line(along, {x: xOf, y: yOf, sort: xOf, stroke: colour, strokeWidth: 2});
        }),
        Plot.dot(firsts, {...dots, sort: null, ...linkedTo(firsts, wording)}),
      ],
    };
  });
  return canvas.finish();
}
