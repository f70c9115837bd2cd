import {drawChart} from "../../charts/chart.js";
import {LINE_HEIGHT, wrap} from "../../charts/text.js";
import {shortfallSentence} from "../../study/estimate.js";
import type {Exhibit} from "./exhibit.js";

/** At a text width of 6.5 inches, this sets a figure's labels in 9 points. */
const PAPER_WIDTH = 624;

/** A figure as a file of its own, with its size in pixels. */
export interface Picture {
  svg: string;
  width: number;
  height: number;
  /** All that is written in it. */
  text: string;
}

const MARGIN = 6;
const INK = "#1b1e23";
/** Only a page has a use for these. */
const INTERACTIVE = ["data-estimate", "role", "aria-label", "pointer-events"];

/** Black on white whatever the reader's theme, with the data's kind underneath. */
export function pictureOf(exhibit: Exhibit, width = PAPER_WIDTH): Picture {
  const {figure, estimates, wording, caption, source} = exhibit;
  const inner = width - 2 * MARGIN;
  const svg = drawChart(figure.chart, estimates, {width: inner, wording});
  const make = (tag: string, attributes: Record<string, string | number>, text = ""): Element => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  };
  const chartHeight = Number(svg.getAttribute("height"));
  const notes = wrap(`${source} ${shortfallSentence(estimates)}`.trim(), inner, 8).map((line, index) =>
    make("text", {y: chartHeight + (index + 1) * LINE_HEIGHT, "font-size": 10, "fill-opacity": 0.7}, line),
  );
  svg.append(...notes);
  const text = svg.textContent ?? "";
  const height = chartHeight + notes.length * LINE_HEIGHT + 2 * MARGIN;
  const content = make("g", {transform: `translate(${MARGIN},${MARGIN})`});
  content.append(...svg.childNodes);
  const background = make("rect", {width, height, fill: "#fff"});
  svg.append(make("title", {}, figure.title), make("desc", {}, caption), background, content);
  for (const element of [svg, ...svg.querySelectorAll("*")]) {
    for (const name of INTERACTIVE) element.removeAttribute(name);
    for (const paint of ["fill", "stroke"]) {
      if (element.getAttribute(paint) === "currentColor") element.setAttribute(paint, INK);
    }
  }
  const font = "Arimo, Helvetica, Arial, sans-serif";
  const frame = {width, height, viewBox: `0 0 ${width} ${height}`, "font-family": font};
  for (const [name, value] of Object.entries(frame)) svg.setAttribute(name, String(value));
  // XML has no way to write most control characters.
  const markup = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  return {svg: `<?xml version="1.0" encoding="UTF-8"?>\n${markup}\n`, width, height, text};
}
