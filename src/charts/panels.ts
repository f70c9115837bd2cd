import type * as Plot from "@observablehq/plot";
import type {Canvas} from "./canvas.js";
import {BOLD, inEvenLots, LINE_HEIGHT, wrap} from "./text.js";
import type {Group} from "./wording.js";

/** Small multiples for charts that have two axes. */

/** Two fit side by side on a phone. */
const LEAST_PANEL_WIDTH = 168;
export const PANEL_MARGINS = {marginLeft: 44, marginRight: 12, marginTop: 6, marginBottom: 24};

interface PanelLayout {
  /** The rows of panels. */
  bands: Group[][];
  panelWidth: number;
}

/** As many columns as fit, in rows of about equal length. */
export function panelLayout(width: number, panels: readonly Group[], widest: number, least = 0): PanelLayout {
  const bands = inEvenLots(panels, width / Math.max(least, LEAST_PANEL_WIDTH));
  return {bands, panelWidth: Math.min(width / bands[0].length, widest)};
}

/** Draws the y-axis's name, each panel under its title, and the x-axis's name. */
export function drawPanels(
  canvas: Canvas,
  {axis, xAxis}: {axis?: string; xAxis?: string},
  {bands, panelWidth, height}: PanelLayout & {height: number},
  plotOf: (panel: Group) => Plot.PlotOptions,
): void {
  const {marginLeft} = PANEL_MARGINS;
  const note = (text: string | undefined, left: number, attributes = {}): void => {
    const lines = text ? wrap(text, canvas.width) : [];
    canvas.text(lines, left, canvas.top + (lines.length * LINE_HEIGHT) / 2, {"fill-opacity": 0.7, ...attributes});
    canvas.top += lines.length * LINE_HEIGHT + 4;
  };
  note(axis && `↑ ${axis}`, 0);
  for (const band of bands) {
    const titles = band.map(({label}) => (label ? wrap(label, (panelWidth - marginLeft) / BOLD) : []));
    const titleHeight = Math.max(...titles.map(({length}) => length && length * LINE_HEIGHT + 8));
    band.forEach((panel, column) => {
      const left = column * panelWidth;
      canvas.text(titles[column], left + marginLeft, canvas.top + titleHeight / 2, {"font-weight": 600});
      canvas.plot(left, canvas.top + titleHeight, {width: panelWidth, height, ...PANEL_MARGINS, ...plotOf(panel)});
    });
    canvas.top += titleHeight + height + 4;
  }
  note(xAxis, (bands[0].length * panelWidth) / 2, {"text-anchor": "middle"});
}
