import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {IntervalChart} from "../study/figure.js";
import {formatInterval} from "../study/format.js";
import {valueScale} from "./axis.js";
import type {ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {legendOf, MOST_SERIES, NO_SERIES, type SeriesStyle, seriesStyle} from "./palette.js";
import {drawRowPanels, type PlacedGroup} from "./row-panels.js";
import {LINE_HEIGHT, widest} from "./text.js";
import type {Wording} from "./wording.js";

/** From this width on, a lone panel has its numbers printed beside it. */
const NUMBERS_FROM = 600;

export interface Point extends Estimate, SeriesStyle {
  /** From the top of the panel. */
  y: number;
}

export function drawIntervals(chart: IntervalChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const panels = wording.groups(estimates, chart.panels);
  const series = wording.labels(estimates, chart.series).filter(Boolean);
  if (series.length > MOST_SERIES) {
    const titles = [chart.panels ?? [], chart.rows].flat();
    return drawIntervals({...chart, rows: chart.series ?? [], panels: titles, series: undefined}, estimates, context);
  }
  // Estimates of no series must not take a series' colour.
  const styleOf = (index: number): SeriesStyle =>
    index < 0 && series.length > 0 ? NO_SERIES : seriesStyle(Math.max(index, 0));
  const printsNumbers = panels.length === 1 && width >= NUMBERS_FROM;
  const intervalOf = (one: Estimate): string => formatInterval(one, wording.measureOf(one));
  const intervalWidth = printsNumbers ? widest(estimates.map(intervalOf)) + 10 : 0;
  const step = printsNumbers ? LINE_HEIGHT : 10;

  const pointsOf = (cell: PlacedGroup): Point[] =>
    cell.estimates
      .map((one) => ({one, index: series.indexOf(wording.label(one, chart.series))}))
      .sort((a, b) => a.index - b.index)
      .map(({one, index}, place, {length}) => ({
        ...one,
        ...styleOf(index),
        y: cell.y + (place - (length - 1) / 2) * step,
      }));

  return drawRowPanels(chart, estimates, context, {
    heightOf: (marks) => marks * step,
    legend: legendOf(series),
    margin: printsNumbers ? widest(estimates.map((one) => wording.value(one))) + intervalWidth + 16 : 0,
    scale: (scaled, [own], length) => valueScale(scaled, wording.measureOf(own), length, [chart.reference]),
    marks(cells, canvas) {
      const points = cells.flatMap(pointsOf);
      for (const point of printsNumbers ? points : []) {
        const figures = {"text-anchor": "end", "font-variant": "tabular-nums"};
        canvas.text([wording.value(point)], width - intervalWidth - 6, canvas.top + point.y, figures);
        canvas.text([intervalOf(point)], width - 6, canvas.top + point.y, {...figures, "fill-opacity": 0.7});
      }
      return pointMarks(points, chart.reference, wording);
    },
  });
}

export function pointMarks(points: Point[], reference: number | undefined, wording: Wording): Plot.Markish[] {
  const bare = ({colour, symbol, y, ...estimate}: Point): Estimate => estimate;
  const defined = points.filter(({value}) => value !== null);
  const blank = [...new Map(points.filter(({value}) => value === null).map((point) => [point.y, point])).values()];
  return [
    reference === undefined ? null : Plot.ruleX([reference], {strokeOpacity: 0.55}),
    Plot.ruleY(
      defined.filter(({lo, hi}) => lo !== null && hi !== null),
      {y: "y", x1: "lo", x2: "hi", stroke: "colour", strokeWidth: 2, strokeLinecap: "round"},
    ),
    Plot.dot(defined, {
      x: "value",
      y: "y",
      r: 4,
      fill: "colour",
      symbol: "symbol",
      ...linkedTo(defined.map(bare), wording),
    }),
    Plot.text(blank, {
      y: "y",
      frameAnchor: "left",
      dx: 14,
      text: () => "undefined",
      fontSize: 10,
      fill: "colour",
      ...linkedTo(blank.map(bare), wording),
    }),
  ];
}
