import {readFileSync} from "node:fs";
import {join} from "node:path";
import {expect, test} from "vitest";
import {installDocument} from "../../site/export/dom.js";
import {drawChart} from "../../src/charts/chart.js";
import {Wording} from "../../src/charts/wording.js";
import {ROOT} from "../support/cli.js";
import {EXAMPLES, STUDY} from "./examples.js";

installDocument();
const WIDTHS = [720, 340];

/** An element a line, with rounded coordinates, so that a diff shows what moved. */
function textOf(element) {
  const text = new XMLSerializer()
    .serializeToString(element)
    .replace(/-?\d+\.\d{3,}(e-\d+)?/g, (number) => +(+number).toFixed(2));
  return `${text.replaceAll("><", ">\n<")}\n`;
}

test("every kind of chart has an example", () => {
  const kinds = readFileSync(join(ROOT, "src/study/figure.ts"), "utf8").match(/(?<=^ {2}kind: ")\w+/gm);
  expect(new Set(Object.values(EXAMPLES).map(([{kind}]) => kind))).toEqual(new Set(kinds));
});

test.each(Object.keys(EXAMPLES).flatMap((name) => WIDTHS.map((width) => [name, width])))(
  "%s is drawn as before at %i pixels",
  async (name, width) => {
    const [chart, estimates] = EXAMPLES[name];
    const text = textOf(drawChart(chart, estimates, {width, wording: new Wording(STUDY, {})}));
    expect(text).not.toMatch(/="[^"]*(NaN|Infinity)|\[object /);
    await expect(text).toMatchFileSnapshot(`./output/${name}-${width}.svg`);
  },
);

const draw = (chart, estimates) => drawChart(chart, estimates, {width: 340, wording: new Wording(STUDY, {})});
const textsIn = (svg) => [...svg.querySelectorAll("text")].map(({textContent}) => textContent);
const point = (measure, by, value, q = 1) => ({measure, by, value, lo: null, hi: null, n: 9, q});

test("a matrix too dense for its numbers keeps every cell, every star and room for each label", () => {
  const cells = Array.from({length: 40}, (_, at) => point("change", {model: "a", against: `m${at}`}, 0.1, at % 4));
  const svg = draw({kind: "matrix", rows: "model", columns: "against", starBelow: 0.05}, cells);
  const widths = [...svg.querySelectorAll("[data-estimate]")].map((cell) => Number(cell.getAttribute("width")));
  expect(widths).toHaveLength(40);
  expect(Math.min(...widths)).toBeGreaterThanOrEqual(11);
  expect(textsIn(svg).filter((text) => text === "*")).toHaveLength(10);
});

test("ranks are drawn in their order, on whole numbers", () => {
  const ranks = [point("count", {model: "a"}, 2), point("count", {model: "b"}, 1)];
  expect(textsIn(draw({kind: "intervals", rows: "model", sorted: true}, ranks))).toEqual(["b", "a", "1", "2"]);
});

test("a narrow axis around zero still has a scale", () => {
  const ends = [point("change", {model: "a"}, -0.49), point("change", {model: "b"}, 0.49)];
  const ticks = textsIn(draw({kind: "intervals", rows: "model"}, ends)).filter((text) => text.endsWith("pp"));
  expect(ticks.length).toBeGreaterThan(1);
});
