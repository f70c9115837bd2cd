import * as Plot from "@observablehq/plot";
import type {SeriesStyle} from "./palette.js";
import {FONT_SIZE, LINE_HEIGHT, shorten, textWidth} from "./text.js";
import type {Wording} from "./wording.js";

export interface ChartContext {
  width: number;
  wording: Wording;
  /** Where there is no page, a document to draw in. */
  document?: Document;
}

const SVG = "http://www.w3.org/2000/svg";
const LEGEND_ROW = 20;

/** One SVG that holds a chart's legend, labels and panels, so that it can be saved as it is. It grows downwards. */
export class Canvas {
  /** Where the next part goes. A chart moves it on. */
  top = 0;
  readonly width: number;
  private readonly document: Document;
  private readonly svg: SVGSVGElement;

  constructor({width, document = globalThis.document}: ChartContext) {
    this.width = width;
    this.document = document;
    this.svg = document.createElementNS(SVG, "svg");
  }

  /** Adds a plain SVG element. */
  add(tag: string, attributes: Record<string, string | number>, parent: Element = this.svg): SVGElement {
    return parent.appendChild(withAttributes(this.document.createElementNS(SVG, tag), attributes));
  }

  /** Adds a Plot with its top left corner at x, y. */
  plot(x: number, y: number, options: Plot.PlotOptions): void {
    const plot = Plot.plot({...options, document: this.document});
    const group = this.add("g", {transform: `translate(${x},${y})`, "text-anchor": "middle"});
    group.append(...[...plot.children].filter(({tagName}) => tagName.toLowerCase() !== "style"));
    // Plot names its layers for its own use; a screen reader would take each for content.
    for (const layer of group.querySelectorAll("g[aria-label]")) layer.removeAttribute("aria-label");
  }

  /** Lines of text, centred vertically on y. */
  text(lines: readonly string[], x: number, y: number, attributes: Record<string, string | number> = {}): void {
    lines.forEach((line, index) => {
      const baseline = y + (index - (lines.length - 1) / 2) * LINE_HEIGHT + 0.34 * FONT_SIZE;
      this.add("text", {x, y: baseline, ...attributes}).textContent = line;
    });
  }

  /** Draws the entries from `left` on, in as many rows as they need, and moves `top` past them. */
  legend(entries: readonly (SeriesStyle & {label: string})[], left = 0): void {
    const room = (label: string): number => textWidth(label) + 30;
    const start = entries.reduce((total, {label}) => total + room(label), left) > this.width ? 0 : left;
    let x = start;
    for (const {label, colour, symbol} of entries) {
      if (x > start && x + room(label) > this.width) [x, this.top] = [start, this.top + LEGEND_ROW];
      const key = Plot.dot([0], {frameAnchor: "middle", fill: colour, symbol, r: 4});
      this.plot(x, this.top, {width: 14, height: LEGEND_ROW, margin: 0, marks: [key]});
      this.text([shorten(label, this.width - 18)], x + 18, this.top + LEGEND_ROW / 2);
      x += room(label);
    }
    this.top += LEGEND_ROW + 6;
  }

  finish(): SVGSVGElement {
    const [width, height] = [this.width, Math.ceil(this.top)];
    const font = {"font-family": "system-ui, Helvetica, Arial, sans-serif", "font-size": FONT_SIZE};
    return withAttributes(this.svg, {width, height, viewBox: `0 0 ${width} ${height}`, fill: "currentColor", ...font});
  }
}

function withAttributes<Target extends Element>(element: Target, attributes: Record<string, string | number>): Target {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
