import type * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {RowPanels} from "../study/figure.js";
import {Canvas, type ChartContext} from "./canvas.js";
import type {SeriesStyle} from "./palette.js";
import {BOLD, LINE_HEIGHT, widest, wrap} from "./text.js";
import type {Group} from "./wording.js";

const LEAST_PANEL_WIDTH = 140;
const PANEL_GAP = 24;
const AXIS_HEIGHT = 22;

/** One row's estimates in one panel. `y` is the row's middle, from the top of the panel. */
export type PlacedGroup = Group & {y: number};

/** What a kind of chart puts into the rows. */
export interface RowContent {
  /** Of the tallest row's marks. */
  height: number;
  legend?: (SeriesStyle & {label: string})[];
  /** Room kept free on the right. */
  margin?: number;
  scale(estimates: Estimate[], own: Estimate[], length: number): Plot.ScaleOptions;
  /** `canvas.top` is the top of the panel. */
  marks(cells: PlacedGroup[], canvas: Canvas): Plot.Markish[];
}

/** Labelled rows that run through panels, which stand side by side as far as the width allows. */
export function drawRowPanels(
  chart: RowPanels,
  estimates: Estimate[],
  context: ChartContext,
  {margin = 0, legend = [], ...content}: RowContent,
): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const rowsOf = (some: Estimate[]): string[] => wording.groups(some, chart.rows).map(({label}) => label);
  const panels = wording.groups(estimates, chart.panels);
  const allRows = rowsOf(estimates);
  const named = (row: string): string => row || (chart.unkeyed ?? "");
  const labelWidth = Math.min(widest(allRows.map(named)) + 16, 0.38 * width);
  const sharesRows = panels.every((panel) => 2 * rowsOf(panel.estimates).length >= allRows.length);
  const fit = sharesRows ? Math.max(1, Math.floor((width - labelWidth) / LEAST_PANEL_WIDTH)) : 1;
  const columns = Math.ceil(panels.length / Math.ceil(panels.length / fit));
  const panelWidth = (width - labelWidth - margin - (columns - 1) * PANEL_GAP) / columns;
  const rowLines = new Map(allRows.map((row) => [row, wrap(named(row), labelWidth - 14)]));
  const rowHeight = 10 + Math.max(content.height, ...[...rowLines.values()].map(({length}) => length * LINE_HEIGHT));

  if (legend.length > 0) canvas.legend(legend, labelWidth);
  for (let first = 0; first < panels.length; first += columns) {
    const band = panels.slice(first, first + columns);
    const rows = sharesRows ? allRows : rowsOf(band[0].estimates);
    const leftOf = (column: number): number => labelWidth + column * (panelWidth + PANEL_GAP);
    const titles = band.map(({label}) => (label ? wrap(label, panelWidth / BOLD) : []));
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
      const cells = wording
        .groups(panel.estimates, chart.rows)
        .map((row) => ({...row, y: (rows.indexOf(row.label) + 0.5) * rowHeight}));
      canvas.plot(leftOf(column), canvas.top, {
        width: panelWidth,
        height: height + AXIS_HEIGHT,
        margin: 0,
        marginBottom: AXIS_HEIGHT,
        x: content.scale(chart.independent ? panel.estimates : estimates, panel.estimates, panelWidth),
        y: {type: "identity", axis: null},
        marks: content.marks(cells, canvas),
      });
    });
    canvas.top += height + AXIS_HEIGHT + 4;
  }
  if (chart.axis) {
    const room = width - labelWidth - margin;
    const lines = wrap(chart.axis, room);
    const y = canvas.top + (lines.length * LINE_HEIGHT) / 2;
    canvas.text(lines, labelWidth + room / 2, y, {"text-anchor": "middle", "fill-opacity": 0.7});
    canvas.top += lines.length * LINE_HEIGHT + 2;
  }
  return canvas.finish();
}
