import {drawChart} from "../../charts/chart.js";
import {LINE_HEIGHT, wrap} from "../../charts/text.js";
import {type Estimate, shortfallSentence} from "../../study/estimate.js";
import {describeView} from "../describe-view.js";
import {KIND_NAMES} from "../manifest.js";
import type {Exhibit} from "./exhibit.js";

/** At a text width of 6.5 inches, this sets a figure's labels in 9 points. */
const PAPER_WIDTH = 624;

/** Eight inches, which leaves a page room for a caption. */
const TALLEST = 768;
/** A figure that is too tall is drawn this much wider and scaled down, so that its labels have at least 7 points. */
const WIDENINGS = [1, 1.14, 1.28];

/** A figure as a file of its own, with its size in pixels. */
export interface Picture {
  name: string;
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

/** A figure in pictures that each fit a page: nearly always one, and otherwise its panels or rows in parts. */
export function picturesOf(exhibit: Exhibit, width = PAPER_WIDTH): Picture[] {
  const {chart} = exhibit.figure;
  const fitted = (estimates: Estimate[]): Omit<Picture, "name">[] => {
    let picture = pictureOf({...exhibit, estimates}, width, 1);
    for (const widening of WIDENINGS.slice(1))
      if (picture.height > TALLEST) picture = pictureOf({...exhibit, estimates}, width, widening);
    if (picture.height <= TALLEST) return [picture];
    const channels = ["panels" in chart && chart.panels, "rows" in chart && chart.rows];
    // Rows are parted first, because the panels of one row are there to be compared.
    const groups = channels
      .toReversed()
      .map((channel) => exhibit.wording.groups(estimates, channel || []))
      .find(({length}) => length > 1);
    if (!groups) return [picture];
    const size = Math.ceil(groups.length / Math.ceil(picture.height / TALLEST));
    const parts = Array.from({length: Math.ceil(groups.length / size)}, (_, part) =>
      groups.slice(part * size, (part + 1) * size),
    );
    return parts.flatMap((part) => fitted(part.flatMap((group) => group.estimates)));
  };
  return fitted(exhibit.estimates).map((picture, part) => ({
    ...picture,
    name: exhibit.name + (part > 0 ? `-${part + 1}` : ""),
  }));
}

/** Black on white whatever the reader's theme. What must not be parted from the numbers is written underneath. */
function pictureOf(exhibit: Exhibit, printedWidth: number, widening: number): Omit<Picture, "name"> {
  const {figure, entry, estimates, wording, caption, source, view} = exhibit;
  const width = Math.round(printedWidth * widening);
  const inner = width - 2 * MARGIN;
  const svg = drawChart(figure.chart, estimates, {width: inner, wording});
  const marks = [entry.origin.kind === "simulated" && KIND_NAMES.simulated, describeView(view)]
    .filter(Boolean)
    .join("; ");
  const warning = `${marks && `${marks}.`} ${shortfallSentence(estimates)}`.trim();
  const make = (tag: string, attributes: Record<string, string | number>, text = ""): Element => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = text;
    return element;
  };
  const chartHeight = Number(svg.getAttribute("height"));
  const notes = (warning ? wrap(warning, inner, 8) : []).map((line, index) =>
    make("text", {y: chartHeight + (index + 1) * LINE_HEIGHT, "font-size": 10, "fill-opacity": 0.7}, line),
  );
  svg.append(...notes);
  const text = svg.textContent ?? "";
  const height = chartHeight + notes.length * LINE_HEIGHT + 2 * MARGIN;
  const content = make("g", {transform: `translate(${MARGIN},${MARGIN})`});
  content.append(...svg.childNodes);
  const background = make("rect", {width, height, fill: "#fff"});
  svg.append(make("title", {}, figure.title), make("desc", {}, `${caption} ${source}`), background, content);
  for (const element of [svg, ...svg.querySelectorAll("*")]) {
    for (const name of INTERACTIVE) element.removeAttribute(name);
    for (const paint of ["fill", "stroke"]) {
      if (element.getAttribute(paint) === "currentColor") element.setAttribute(paint, INK);
    }
  }
  const font = "Arimo, Helvetica, Arial, sans-serif";
  const size = {width: printedWidth, height: Math.ceil((height * printedWidth) / width)};
  const frame = {...size, viewBox: `0 0 ${width} ${height}`, "font-family": font};
  for (const [name, value] of Object.entries(frame)) svg.setAttribute(name, String(value));
  // XML has no way to write most control characters.
  const markup = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  return {svg: `<?xml version="1.0" encoding="UTF-8"?>\n${markup}\n`, ...size, text};
}
