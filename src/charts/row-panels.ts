import type * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {RowPanels} from "../study/figure.js";
import {lowest} from "../study/sentence.js";
import {Canvas, type ChartContext} from "./canvas.js";
import type {SeriesStyle} from "./palette.js";
import {BOLD, inEvenLots, LINE_HEIGHT, widest, wrap} from "./text.js";
import type {Group} from "./wording.js";

const LEAST_PANEL_WIDTH = 140;
const PANEL_GAP = 24;
const AXIS_HEIGHT = 22;

/** One row's estimates in one panel. `y` is the row's middle, from the top of the panel. */
export type PlacedGroup = Group & {y: number};

/** What a kind of chart puts into the rows. */
interface RowContent {
  /** The height that this many marks take in one row. */
  heightOf(marks: number): number;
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
  const order = ({estimates}: Group): number => (chart.sorted ? (lowest(estimates).value ?? Number.MAX_VALUE) : 0);
  const rowsOf = (some: Estimate[]): string[] =>
    wording
      .groups(some, chart.rows)
      .sort((a, b) => order(a) - order(b))
      .map(({label}) => label);
  const panels = wording.groups(estimates, chart.panels);
  const allRows = rowsOf(estimates);
  const named = (row: string): string => row || (chart.unkeyed ?? "");
  const labelWidth = Math.min(widest(allRows.map(named)) + 16, 0.38 * width);
  const sharesRows = panels.every((panel) => 2 * rowsOf(panel.estimates).length >= allRows.length);
  const bands = inEvenLots(panels, sharesRows ? (width - labelWidth) / LEAST_PANEL_WIDTH : 1);
  const columns = bands[0].length;
  const panelWidth = (width - labelWidth - margin - (columns - 1) * PANEL_GAP) / columns;
  const rowLines = new Map(allRows.map((row) => [row, wrap(named(row), labelWidth - 14)]));
  const heights = new Map([...rowLines].map(([row, {length}]) => [row, 10 + length * LINE_HEIGHT]));
  for (const {label, estimates} of panels.flatMap((panel) => wording.groups(panel.estimates, chart.rows)))
    heights.set(label, Math.max(heights.get(label) as number, 10 + content.heightOf(estimates.length)));

  if (legend.length > 0) canvas.legend(legend, labelWidth);
  for (const band of bands) {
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
    const middles = new Map<string, number>();
    let height = 0;
    rows.forEach((row, index) => {
      const [y, rowHeight] = [canvas.top + height, heights.get(row) as number];
      middles.set(row, height + rowHeight / 2);
      height += rowHeight;
      // Broken between panels, so that two axes are not read as one.
      const stripes = columns === 1 ? [[0, width]] : band.map((_, at) => [at && leftOf(at), leftOf(at) + panelWidth]);
      for (const [x, end] of index % 2 === 0 ? stripes : []) {
        canvas.add("rect", {x, y, width: end - x, height: rowHeight, "fill-opacity": 0.045});
      }
      canvas.text(rowLines.get(row) as string[], 6, y + rowHeight / 2);
    });
    band.forEach((panel, column) => {
      const cells = wording
        .groups(panel.estimates, chart.rows)
        .map((row) => ({...row, y: middles.get(row.label) as number}));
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
