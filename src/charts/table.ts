import type {Estimate} from "../study/estimate.js";
import type {TableChart} from "../study/figure.js";
import {formatInterval} from "../study/format.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {link} from "./marks.js";
import {POSITIVE} from "./palette.js";
import {BOLD, inEvenLots, LINE_HEIGHT, widest, wrap} from "./text.js";

const WIDEST_COLUMN = 190;
const DEEPEST_TINT = 0.22;
/** A table of more rows has each interval beside its value, where there is room. */
const MOST_TALL_ROWS = 12;

/** A paper's main table. Columns that do not fit the width go on in a further block below. */
export function drawTable(chart: TableChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const [rows, columns] = [wording.groups(estimates, chart.rows), wording.labels(estimates, chart.columns)];
  const textOf = (one: Estimate): string =>
    one.value === null ? "–" : `${wording.value(one)} ${one.detail?.mark ?? ""}`.trim();
  const intervalOf = (one: Estimate): string => formatInterval(one, wording.measureOf(one));
  const labelWidth = Math.min(widest(rows.map(({label}) => label)) + 20, 0.38 * width);
  const [valueWidth, intervalWidth] = [BOLD * widest(estimates.map(textOf)), 0.9 * widest(estimates.map(intervalOf))];
  const blocks = inEvenLots(columns, (width - labelWidth) / (Math.max(valueWidth, intervalWidth) + 10));
  const columnWidth = Math.min(WIDEST_COLUMN, (width - labelWidth) / blocks[0].length);
  const isOneLine = rows.length > MOST_TALL_ROWS && valueWidth + intervalWidth + 10 < columnWidth;
  const values = estimates.flatMap(({value}) => value ?? []);
  const [least, most] = [Math.min(...values), Math.max(...values)];

  const drawCell = (one: Estimate, x: number, height: number): void => {
    const tint = one.value === null ? 0 : (DEEPEST_TINT * (one.value - least)) / (most - least || 1);
    const box = {x: x + 1, y: canvas.top + 1, width: columnWidth - 2, height: height - 2, rx: 3};
    const paint = {fill: POSITIVE, "fill-opacity": tint, role: "button", "aria-label": wording.describe(one)};
    link(canvas.add("rect", {...box, ...paint}), one);
    const [middle, y] = [x + columnWidth / 2, canvas.top + height / 2];
    const figures = {"text-anchor": "middle", "font-variant": "tabular-nums", "pointer-events": "none"};
    const [left, start] = [middle - (valueWidth + intervalWidth) / 2, {"text-anchor": "start"}];
    const [value, interval] = [
      {...figures, "font-weight": 600},
      {...figures, "font-size": 10.5, "fill-opacity": 0.75},
    ];
    if (isOneLine) {
      canvas.text([textOf(one)], left - 2, y, {...value, ...start});
      canvas.text([intervalOf(one)], left + valueWidth + 4, y, {...interval, ...start});
    } else {
      canvas.text([textOf(one)], middle, y - (one.lo === null ? 0 : 7), value);
      if (one.lo !== null) canvas.text([intervalOf(one)], middle, y + 8, interval);
    }
  };

  for (const block of blocks) {
    const rule = (thickness: number): void => {
      canvas.add("rect", {x: 0, y: canvas.top, width: labelWidth + block.length * columnWidth, height: thickness});
      canvas.top += thickness + 3;
    };
    const heads = block.map((label) => (label ? wrap(label, (columnWidth - 6) / BOLD) : []));
    const headHeight = Math.max(...heads.map(({length}) => length && length * LINE_HEIGHT + 8));
    rule(1);
    heads.forEach((lines, at) => {
      canvas.text(lines, labelWidth + (at + 0.5) * columnWidth, canvas.top + headHeight / 2 - 1, {
        "text-anchor": "middle",
        "font-weight": 600,
      });
    });
    canvas.top += headHeight;
    if (headHeight > 0) rule(0.5);
    for (const row of rows) {
      const lines = wrap(row.label, labelWidth - 14);
      const height = Math.max(isOneLine ? 22 : 38, lines.length * LINE_HEIGHT + 6);
      canvas.text(lines, 6, canvas.top + height / 2);
      for (const one of row.estimates) {
        const at = block.indexOf(wording.label(one, chart.columns));
        if (at >= 0) drawCell(one, labelWidth + at * columnWidth, height);
      }
      canvas.top += height;
    }
    canvas.top += 3;
    rule(1);
    canvas.top += 8;
  }
  return canvas.finish();
}
