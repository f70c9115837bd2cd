import type {Estimate} from "../study/estimate.js";
import type {StackChart} from "../study/figure.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {link} from "./marks.js";
import {seriesStyle} from "./palette.js";
import {BOLD, inEvenLots, LINE_HEIGHT, shorten, textWidth, widest, wrap} from "./text.js";

const LEAST_PANEL_WIDTH = 220;
const PANEL_GAP = 20;
const BAR_HEIGHT = 18;

export function drawStacks(chart: StackChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const panels = wording.groups(estimates, chart.panels);
  const [rows, parts] = [chart.rows, chart.parts].map((channel) => wording.labels(estimates, channel));
  const labelWidth = Math.min(widest(rows) + 16, 0.4 * width);
  const rowLines = rows.map((row) => wrap(row, labelWidth - 14));
  const rowHeight = 6 + Math.max(BAR_HEIGHT, ...rowLines.map(({length}) => length * LINE_HEIGHT));
  const bands = inEvenLots(panels, (width - labelWidth) / LEAST_PANEL_WIDTH);
  const columns = bands[0].length;
  const panelWidth = (width - labelWidth - (columns - 1) * PANEL_GAP) / columns;

  const drawBar = (bar: Estimate[], left: number, middle: number): void => {
    let x = left;
    for (const part of wording.groups(bar, chart.parts)) {
      const [one] = part.estimates;
      if (!one.value) continue;
      const length = one.value * panelWidth;
      const box = {x, y: middle - BAR_HEIGHT / 2, width: Math.max(0.5, length - 1), height: BAR_HEIGHT};
      const paint = {fill: seriesStyle(parts.indexOf(part.label)).colour, "fill-opacity": 0.6, rx: 1};
      link(canvas.add("rect", {...box, ...paint, role: "button", "aria-label": wording.describe(one)}), one);
      const text = wording.value(one);
      const style = {"text-anchor": "middle", "font-size": 11, "pointer-events": "none"};
      if (textWidth(text) < length) canvas.text([text], x + length / 2, middle, style);
      x += length;
    }
    if (bar.every(({value}) => value === null)) canvas.text(["undefined"], left, middle, {"fill-opacity": 0.7});
  };

  canvas.legend(
    parts.map((label, index) => ({label, colour: seriesStyle(index).colour, symbol: "square"})),
    labelWidth,
  );
  for (const band of bands) {
    const top = canvas.top + (band[0].label ? LINE_HEIGHT + 8 : 0);
    const middleOf = (row: number): number => top + (row + 0.5) * rowHeight;
    for (const [row, lines] of rowLines.entries()) canvas.text(lines, 6, middleOf(row));
    band.forEach((panel, column) => {
      const left = labelWidth + column * (panelWidth + PANEL_GAP);
      canvas.text([shorten(panel.label, panelWidth / BOLD)], left, canvas.top + LINE_HEIGHT / 2, {"font-weight": 600});
      for (const bar of wording.groups(panel.estimates, chart.rows)) {
        drawBar(bar.estimates, left, middleOf(rows.indexOf(bar.label)));
      }
    });
    canvas.top = top + rows.length * rowHeight + 10;
  }
  return canvas.finish();
}
