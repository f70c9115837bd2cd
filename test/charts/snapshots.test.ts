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
