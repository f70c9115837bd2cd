import * as Plot from "@observablehq/plot";
import {pairs} from "d3";
import {type Estimate, keyOf} from "../study/estimate.js";
import type {LineChart} from "../study/figure.js";
import {spacedTicks, valueScale} from "./axis.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {legendOf, seriesStyle} from "./palette.js";
import {drawPanels, PANEL_MARGINS, panelLayout} from "./panels.js";
import {shorten, widest} from "./text.js";

/** Series are set this far apart, so that their intervals do not hide each other. */
const DODGE = 5;
const MOST_TICKS = 10;
const INSET = 18;

export function drawLines(chart: LineChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const panels = wording.groups(estimates, chart.panels);
  const series = wording.labels(estimates, chart.series);

  const numberOf = (one: Estimate): number => Number(keyOf(one, chart.x) ?? one.detail?.[chart.x]);
  const isNumeric = estimates.every((one) => Number.isFinite(numberOf(one)));
  const steps = wording.labels(estimates, chart.x);
  const namedWidth = isNumeric ? 0 : PANEL_MARGINS.marginLeft + steps.length * widest(steps);
  const {bands, panelWidth} = panelLayout(width, panels, chart.diagonal ? 380 : 640, namedWidth);
  const height = chart.diagonal ? panelWidth - 26 : Math.min(280, 0.8 * panelWidth);
  const xOf = isNumeric ? numberOf : (one: Estimate): number => steps.indexOf(wording.label(one, chart.x));
  const places = [...new Set(estimates.map(xOf))].sort((a, b) => a - b);
  const measure = wording.measureOf(estimates[0]);
  const held = chart.diagonal ? [0, 1] : [chart.reference];
  const plotWidth = panelWidth - PANEL_MARGINS.marginLeft - PANEL_MARGINS.marginRight;
  const stepWidth = (panelWidth - PANEL_MARGINS.marginLeft) / places.length;
  const span = plotWidth - 2 * INSET;
  const room = ((widest(places.map(String)) + 4) / span) * (places[places.length - 1] - places[0]);
  const isCrowded = isNumeric && (places.length > MOST_TICKS || pairs(places).some(([a, b]) => b - a < room));
  const x: Plot.ScaleOptions = chart.diagonal
    ? valueScale([], measure, plotWidth, held)
    : {
        type: "linear",
        domain: [places[0], places[places.length - 1]],
        label: null,
        inset: INSET,
        tickSize: 0,
        ticks: isCrowded ? spacedTicks([places[0], places[places.length - 1]], span, MOST_TICKS, String) : places,
        tickFormat: (place: number) => (isNumeric ? String(place) : shorten(steps[place], stepWidth)),
      };

  const marksOf = (own: Estimate[], index: number): Plot.Markish[] => {
    const {colour, symbol} = seriesStyle(index);
    const points = own.filter(({value}) => value !== null).sort((a, b) => xOf(a) - xOf(b));
    const at = {x: xOf, dx: chart.diagonal ? 0 : DODGE * (index - (series.length - 1) / 2)};
    const withInterval = points.filter(({lo, hi}) => lo !== null && hi !== null);
    return [
      Plot.ruleX(withInterval, {...at, y1: "lo", y2: "hi", stroke: colour, strokeWidth: 1.5, strokeOpacity: 0.6}),
      Plot.line(points, {...at, y: "value", stroke: colour, strokeWidth: 2}),
      Plot.dot(points, {...at, y: "value", r: 4, fill: colour, symbol, ...linkedTo(points, wording)}),
    ];
  };

  if (series.some(Boolean)) canvas.legend(legendOf(series));
  drawPanels(canvas, chart, {bands, panelWidth, height}, (panel) => ({
    x,
    y: valueScale(estimates, measure, 1.6 * height, held),
    marks: [
      chart.diagonal ? Plot.line(held, {x: Plot.identity, y: Plot.identity, strokeOpacity: 0.45}) : null,
      chart.reference === undefined ? null : Plot.ruleY([chart.reference], {strokeOpacity: 0.55}),
      ...wording
        .groups(panel.estimates, chart.series)
        .flatMap(({label, estimates}) => marksOf(estimates, series.indexOf(label))),
    ],
  }));
  return canvas.finish();
}
