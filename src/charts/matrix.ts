import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {MatrixChart} from "../study/figure.js";
import {formatValue} from "../study/format.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {linkedTo} from "./marks.js";
import {NEGATIVE, POSITIVE} from "./palette.js";
import {inEvenLots, LINE_HEIGHT, shorten, textWidth, widest, wrap} from "./text.js";

const ROW_HEIGHT = 32;
const WIDEST_CELL = 104;
/** Room for an upright label. Columns that do not fit the width go on in a further block below. */
const NARROWEST_CELL = 13;
/** Text stays legible on this much colour, on a light page and on a dark one. */
const FULL_OPACITY = 0.75;

export function drawMatrix(chart: MatrixChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const [allRows, allColumns] = [wording.labels(estimates, chart.rows), wording.labels(estimates, chart.columns)];
  const labelWidth = Math.min(widest(allRows) + 16, 0.32 * width);
  const blocks = inEvenLots(allColumns, (width - labelWidth) / NARROWEST_CELL);
  const cell = Math.min(WIDEST_CELL, (width - labelWidth) / blocks[0].length);
  const limit = chart.limit ?? (Math.max(...estimates.map(({value}) => Math.abs(value ?? 0))) || 1);
  const colour = (value: number | null): string => ((value ?? 0) < 0 ? NEGATIVE : POSITIVE);
  const opacity = (value: number | null): number => FULL_OPACITY * Math.min(1, Math.abs(value ?? 0) / limit);

  const star = ({q = 1}: Estimate): string => (q < (chart.starBelow ?? 0) ? "*" : "");
  const text = (one: Estimate): string => (one.value === null ? "–" : wording.value(one) + star(one));
  const fontSize = Math.min(12, (12 * (cell - 4)) / widest(estimates.map(text)));
  const hasText = fontSize >= 8;
  const place = {
    x: (one: Estimate) => wording.label(one, chart.columns),
    y: (one: Estimate) => wording.label(one, chart.rows),
  };
  for (const columns of blocks) {
    const own = estimates.filter((one) => columns.includes(place.x(one)));
    const present = new Set(own.map(place.y));
    const rows = allRows.filter((row) => present.has(row));
    const rowLines = rows.map((row) => wrap(row, labelWidth - 14));
    const rowHeight = Math.max(hasText ? ROW_HEIGHT : 0, ...rowLines.map(({length}) => length * LINE_HEIGHT + 4));
    drawColumnLabels(canvas, columns, labelWidth, cell);
    for (const [index, lines] of rowLines.entries()) canvas.text(lines, 6, canvas.top + (index + 0.5) * rowHeight);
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
        Plot.cell(own, {
          ...place,
          inset: 1,
          rx: 3,
          fill: {value: ({value}) => colour(value), scale: null},
          fillOpacity: {value: ({value}) => opacity(value), scale: null},
          stroke: "currentColor",
          strokeOpacity: 0.08,
          ...linkedTo(own, wording),
        }),
        hasText
          ? Plot.text(own, {...place, text, fontSize, pointerEvents: "none"})
          : Plot.text(own.filter(star), {...place, text: star, dy: 2, pointerEvents: "none"}),
      ],
    });
    canvas.top += rowHeight * rows.length + 12;
  }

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
    const [x, y] = [left + (index + 0.5) * cell, canvas.top + height];
    if (isLevel) canvas.text(level[index], x, y - (level[index].length * LINE_HEIGHT) / 2, {"text-anchor": "middle"});
    else canvas.text([shorten(column, height)], 0, 0, {transform: `translate(${x},${y}) rotate(-90)`});
  });
  canvas.top += height + 6;
}
