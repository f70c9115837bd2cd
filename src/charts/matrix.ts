import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {MatrixChart} from "../study/figure.js";
import {formatValue} from "../study/format.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {NEGATIVE, POSITIVE} from "./palette.js";
import {LINE_HEIGHT, shorten, textWidth, widest, wrap} from "./text.js";

const ROW_HEIGHT = 32;
const WIDEST_CELL = 104;
/** Text stays legible on this much colour, on a light page and on a dark one. */
const FULL_OPACITY = 0.75;

export function drawMatrix(chart: MatrixChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const [rows, columns] = [chart.rows, chart.columns].map((channel) =>
    wording.groups(estimates, channel).map(({label}) => label),
  );
  const labelWidth = Math.min(widest(rows) + 16, 0.32 * width);
  const cell = Math.min(WIDEST_CELL, (width - labelWidth) / columns.length);
  const limit = chart.limit ?? (Math.max(...estimates.map(({value}) => Math.abs(value ?? 0))) || 1);
  const colour = (value: number | null): string => ((value ?? 0) < 0 ? NEGATIVE : POSITIVE);
  const opacity = (value: number | null): number => FULL_OPACITY * Math.min(1, Math.abs(value ?? 0) / limit);

  drawColumnLabels(canvas, columns, labelWidth, cell);
  const star = ({q = 1}: Estimate): string => (q < (chart.starBelow ?? 0) ? "*" : "");
  const text = (one: Estimate): string => (one.value === null ? "–" : wording.value(one) + star(one));
  const fontSize = Math.min(12, (12 * (cell - 4)) / widest(estimates.map(text)));
  const hasText = fontSize >= 8;
  const rowLines = rows.map((row) => wrap(row, labelWidth - 14));
  const rowHeight = Math.max(hasText ? ROW_HEIGHT : 0, ...rowLines.map(({length}) => length * LINE_HEIGHT + 4));
  rowLines.forEach((lines, index) => {
    canvas.text(lines, 6, canvas.top + (index + 0.5) * rowHeight);
  });
  const place = {
    x: (one: Estimate) => wording.label(one, chart.columns),
    y: (one: Estimate) => wording.label(one, chart.rows),
  };
  canvas.plot(labelWidth, canvas.top, {
    width: cell * columns.length,
    height: rowHeight * rows.length,
    margin: 0,
    axis: null,
    padding: 0,
    round: false,
    x: {type: "band", domain: columns},
    y: {type: "band", domain: rows},
    marks: [
      Plot.cell(estimates, {
        ...place,
        inset: 1,
        rx: 3,
        fill: {value: ({value}) => colour(value), scale: null},
        fillOpacity: {value: ({value}) => opacity(value), scale: null},
        stroke: "currentColor",
        strokeOpacity: 0.08,
        ...linkedTo(estimates, wording),
      }),
      hasText ? Plot.text(estimates, {...place, text, fontSize, pointerEvents: "none"}) : null,
    ],
  });
  canvas.top += rowHeight * rows.length + 12;

  const canBeNegative = wording.measureOf(estimates[0]).signed || estimates.some(({value}) => (value ?? 0) < 0);
  const least = canBeNegative ? -limit : 0;
  const [low, high] = [least, limit].map((value) => formatValue(value, wording.measureOf(estimates[0])));
  const left = labelWidth + textWidth(low) + 6;
  for (let step = 0; step <= 10; step++) {
    const value = least + (step / 10) * (limit - least);
    const swatch = {x: left + 10 * step, y: canvas.top, width: 10, height: 10};
    canvas.add("rect", {...swatch, fill: colour(value), "fill-opacity": opacity(value)});
  }
  canvas.text([low], left - 6, canvas.top + 5, {"text-anchor": "end", "fill-opacity": 0.7});
  canvas.text([high], left + 116, canvas.top + 5, {"fill-opacity": 0.7});
  canvas.top += 16;
  return canvas.finish();
}

/** Level where they fit, and otherwise upright. */
function drawColumnLabels(canvas: Canvas, columns: string[], left: number, cell: number): void {
  const level = columns.map((column) => wrap(column, cell - 4, 2));
  const isLevel = level.flat().every((line) => !line.includes("…"));
  const height = isLevel ? LINE_HEIGHT * Math.max(...level.map(({length}) => length)) : Math.min(widest(columns), 150);
  columns.forEach((column, index) => {
    const x = left + (index + 0.5) * cell;
    if (isLevel)
      canvas.text(level[index], x, height - (level[index].length * LINE_HEIGHT) / 2, {"text-anchor": "middle"});
    else canvas.text([shorten(column, height)], 0, 0, {transform: `translate(${x},${height}) rotate(-90)`});
  });
  canvas.top += height + 6;
}
