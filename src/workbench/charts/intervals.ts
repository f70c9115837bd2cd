import * as Plot from "@observablehq/plot";
import type {Estimate} from "../../studies/estimate.js";
import type {IntervalChart} from "../../studies/figure.js";
import {formatInterval} from "../../studies/format.js";
import type {Group, Wording} from "../wording.js";
import {valueScale} from "./axis.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {type SeriesStyle, seriesStyle} from "./palette.js";
import {LINE_HEIGHT, widest, wrap} from "./text.js";

const LEAST_PANEL_WIDTH = 165;
const PANEL_GAP = 24;
const AXIS_HEIGHT = 22;
/** From this width on, a lone panel has its numbers printed beside it. */
const NUMBERS_FROM = 600;

interface Point extends Estimate, SeriesStyle {
  /** From the top of the panel. */
  y: number;
}

export function drawIntervals(chart: IntervalChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const labelsOf = (some: Estimate[], channel: IntervalChart["series"]): string[] =>
    wording.groups(some, channel).map(({label}) => label);
  const panels = wording.groups(estimates, chart.panels);
  const allRows = labelsOf(estimates, chart.rows);
  const series = labelsOf(estimates, chart.series);
  const labelWidth = Math.min(widest(allRows) + 16, 0.38 * width);
  const sharesRows = panels.every((panel) => 2 * labelsOf(panel.estimates, chart.rows).length >= allRows.length);
  const fit = sharesRows ? Math.max(1, Math.floor((width - labelWidth) / LEAST_PANEL_WIDTH)) : 1;
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / fit));
  const printsNumbers = panels.length === 1 && width >= NUMBERS_FROM;
  const intervalOf = (one: Estimate): string => formatInterval(one, wording.measureOf(one));
  const intervalWidth = printsNumbers ? widest(estimates.map(intervalOf)) + 10 : 0;
  const numbersWidth = printsNumbers ? widest(estimates.map((one) => wording.value(one))) + intervalWidth + 16 : 0;
  const panelWidth = (width - labelWidth - numbersWidth - (columns - 1) * PANEL_GAP) / columns;
  const rowLines = new Map(allRows.map((row) => [row, wrap(row, labelWidth - 14, 3)]));
  const step = printsNumbers ? LINE_HEIGHT : 10;
  const cells = panels.flatMap((panel) => wording.groups(panel.estimates, chart.rows));
  const rowHeight =
    10 +
    Math.max(
      ...cells.map((cell) => cell.estimates.length * step),
      ...[...rowLines.values()].map(({length}) => length * LINE_HEIGHT),
    );

  const pointsOf = (panel: Group, rows: string[]): Point[] =>
    wording.groups(panel.estimates, chart.rows).flatMap((row) => {
      const inOrder = row.estimates
        .map((one) => ({one, index: series.indexOf(wording.label(one, chart.series))}))
        .sort((a, b) => a.index - b.index);
      const middle = (rows.indexOf(row.label) + 0.5) * rowHeight;
      return inOrder.map(({one, index}, place) => ({
        ...one,
        ...seriesStyle(index),
        y: middle + (place - (inOrder.length - 1) / 2) * step,
      }));
    });

  const keys = series.map((label, index) => ({label, ...seriesStyle(index)})).filter(({label}) => label);
  if (keys.length > 0) canvas.legend(keys, labelWidth);
  for (let first = 0; first < panels.length; first += columns) {
    const band = panels.slice(first, first + columns);
    const rows = sharesRows ? allRows : labelsOf(band[0].estimates, chart.rows);
    const leftOf = (column: number): number => labelWidth + column * (panelWidth + PANEL_GAP);
    const titles = band.map(({label}) => (label ? wrap(label, panelWidth / 1.08, 3) : []));
    const titleHeight = Math.max(...titles.map(({length}) => length && length * LINE_HEIGHT + 10));
    titles.forEach((lines, column) => {
      canvas.text(lines, leftOf(column), canvas.top + titleHeight - 4 - (lines.length * LINE_HEIGHT) / 2, {
        "font-weight": 600,
      });
    });
    canvas.top += titleHeight;
    rows.forEach((row, index) => {
      const y = canvas.top + index * rowHeight;
      // Broken between panels, so that two axes are not read as one.
      const stripes = columns === 1 ? [[0, width]] : band.map((_, at) => [at && leftOf(at), leftOf(at) + panelWidth]);
      for (const [x, end] of index % 2 === 0 ? stripes : []) {
        canvas.add("rect", {x, y, width: end - x, height: rowHeight, "fill-opacity": 0.045});
      }
      canvas.text(rowLines.get(row) as string[], 6, y + rowHeight / 2);
    });
    const height = rows.length * rowHeight;
    band.forEach((panel, column) => {
      const points = pointsOf(panel, rows);
      const scaled = chart.independent ? panel.estimates : estimates;
      canvas.plot(leftOf(column), canvas.top, {
        width: panelWidth,
        height: height + AXIS_HEIGHT,
        margin: 0,
        marginBottom: AXIS_HEIGHT,
        x: valueScale(scaled, wording.measureOf(points[0]), panelWidth, [chart.reference]),
        y: {type: "identity", axis: null},
        marks: marksOf(points, chart.reference, wording),
      });
      for (const point of printsNumbers ? points : []) {
        const figures = {"text-anchor": "end", "font-variant": "tabular-nums"};
        canvas.text([wording.value(point)], width - intervalWidth - 6, canvas.top + point.y, figures);
        canvas.text([intervalOf(point)], width - 6, canvas.top + point.y, {...figures, "fill-opacity": 0.7});
      }
    });
    canvas.top += height + AXIS_HEIGHT + 4;
  }
  if (chart.axis) {
    const room = width - labelWidth - numbersWidth;
    const lines = wrap(chart.axis, room);
    const y = canvas.top + (lines.length * LINE_HEIGHT) / 2;
    canvas.text(lines, labelWidth + room / 2, y, {"text-anchor": "middle", "fill-opacity": 0.7});
    canvas.top += lines.length * LINE_HEIGHT + 2;
  }
  return canvas.finish();
}

function marksOf(points: Point[], reference: number | undefined, wording: Wording): Plot.Markish[] {
  const bare = ({colour, symbol, y, ...estimate}: Point): Estimate => estimate;
  const [defined, blank] = [points.filter(({value}) => value !== null), points.filter(({value}) => value === null)];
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
