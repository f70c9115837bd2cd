import * as Plot from "@observablehq/plot";
import type {Estimate} from "../study/estimate.js";
import type {BarChart} from "../study/figure.js";
import {valueScale} from "./axis.js";
import {Canvas, type ChartContext} from "./canvas.js";
import {link, linkedTo} from "./marks.js";
import {seriesStyle} from "./palette.js";
import {BOLD, LINE_HEIGHT, shorten, textWidth} from "./text.js";

const LABEL_HEIGHT = 24;
const BAR_HEIGHT = 26;
const ROW_HEIGHT = LABEL_HEIGHT + BAR_HEIGHT + 6;
const BRACKET_HEIGHT = 34;
const AXIS_HEIGHT = 22;
const INSET = 18;

export function drawBars(chart: BarChart, estimates: Estimate[], context: ChartContext): SVGSVGElement {
  const {width, wording} = context;
  const canvas = new Canvas(context);
  const gap = estimates.find(({by}) => chart.against in by);
  const shares = estimates.filter((one) => one !== gap);
  const bars = wording.groups(shares, chart.key).flatMap((group) => group.estimates);
  const endOf = (name?: string): number | undefined => bars.find(({by}) => by[chart.key] === name)?.value ?? undefined;
  const [from, to] = [endOf(gap?.by[chart.against]), endOf(gap?.by[chart.key])];
  const hasBracket = gap !== undefined && from !== undefined && to !== undefined;
  const bottom = bars.length * ROW_HEIGHT;
  const height = bottom + (hasBracket ? BRACKET_HEIGHT : 0);
  const topOf = (one: Estimate): number => bars.indexOf(one) * ROW_HEIGHT + LABEL_HEIGHT;
  const middleOf = (one: Estimate): number => topOf(one) + BAR_HEIGHT / 2;
  const drawn = bars.filter(({value}) => value !== null);
  const withInterval = drawn.filter(({lo}) => lo !== null);

  canvas.plot(0, 0, {
    width,
    height: height + AXIS_HEIGHT,
    margin: 0,
    marginBottom: AXIS_HEIGHT,
    x: {...valueScale([], wording.measureOf(bars[0]), width, [0, 1]), inset: INSET},
    y: {type: "identity", axis: null},
    marks: [
      Plot.rect(drawn, {
        x1: 0,
        x2: "value",
        y1: topOf,
        y2: (one) => topOf(one) + BAR_HEIGHT,
        rx: 2,
        fill: {value: (one) => seriesStyle(bars.indexOf(one)).colour, scale: null},
        ...linkedTo(drawn, wording),
      }),
      Plot.ruleY(withInterval, {y: middleOf, x1: "lo", x2: "hi", marker: "tick", pointerEvents: "none"}),
    ],
  });
  const xOf = (share: number): number => INSET + share * (width - 2 * INSET);
  for (const one of bars) {
    const value = wording.valueAndInterval(one);
    const label = shorten(wording.label(one, chart.rows), (width - 2 * INSET - textWidth(value) - 10) / BOLD);
    const line = canvas.add("text", {x: xOf(0), y: topOf(one) - 7});
    canvas.add("tspan", {"font-weight": 600}, line).textContent = label;
    canvas.add("tspan", {dx: 8, "fill-opacity": 0.8}, line).textContent = value;
  }
  if (hasBracket) {
    const pen = {fill: "none", stroke: "currentColor", "pointer-events": "none"};
    // Broken at each label, which it would otherwise strike through.
    const crossed = bars.slice(bars.findIndex(({by}) => by[chart.key] === gap.by[chart.against]));
    const dashes = crossed.map((one) => `M${xOf(from)},${topOf(one) - 2}v${BAR_HEIGHT + 8}`).join("");
    canvas.add("path", {d: dashes, "stroke-dasharray": "3 3", ...pen});
    canvas.add("path", {d: `M${xOf(from)},${bottom - 2}v8H${xOf(to)}v-8`, "stroke-width": 1.5, ...pen});
    const text = `${wording.label(gap, "measure")} ${wording.valueAndInterval(gap)}`;
    const reach = (BOLD * textWidth(text)) / 2;
    const x = Math.max(reach, Math.min(width - reach, xOf((from + to) / 2)));
    const style = {"text-anchor": "middle", "font-weight": 600, role: "button", "aria-label": wording.describe(gap)};
    link(canvas.add("text", {x, y: bottom + 8 + LINE_HEIGHT, ...style}), gap).textContent = text;
  }
  canvas.top = height + AXIS_HEIGHT + 4;
  canvas.text([shorten(chart.axis, width)], width / 2, canvas.top + LINE_HEIGHT / 2, {
    "text-anchor": "middle",
    "fill-opacity": 0.7,
  });
  canvas.top += LINE_HEIGHT + 2;
  return canvas.finish();
}
