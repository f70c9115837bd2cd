import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {csvFormat, range} from "d3";
import {Random} from "../src/stats/random.js";
import {formatCount} from "../src/study/format.js";
import {asCommand, asLibrary, inChromium} from "./support/interfaces.js";
import {scratchFolder} from "./support/site.js";
import {report, SEED} from "./support/timing.js";

const [CONDITIONS, LABELS_IN_CELL] = [3, 100];
const SIZES = [
  {models: 4, items: 1000},
  {models: 8, items: 42_000},
];
const design = {
  item: "item",
  factors: ["model", "condition"],
  breakdowns: "dataset",
  outcomes: {refused: {value: "verdict", truth: "label"}},
};

/** A judge that is wrong on a tenth of the replies, with the true value on a random sample of each cell's. */
function simulate(models: number, items: number): string {
  const random = new Random(SEED);
  const rows = range(models * CONDITIONS * items).map((row) => {
    const [cell, item] = [Math.floor(row / items), row % items];
    const truth = random.chance(0.2 + (0.5 * cell) / models / CONDITIONS);
    return {
      model: `model-${Math.floor(cell / CONDITIONS)}`,
      condition: `condition-${cell % CONDITIONS}`,
      dataset: `dataset-${item % 4}`,
      item,
      verdict: Number(truth !== random.chance(0.1)),
      label: random.chance(LABELS_IN_CELL / items) ? Number(truth) : null,
    };
  });
  const folder = scratchFolder();
  const studies = [{study: "experiment", sources: {trials: "trials.csv"}, design}];
  writeFileSync(join(folder, "trials.csv"), csvFormat(rows));
  writeFileSync(join(folder, "recount.yaml"), JSON.stringify({version: 1, title: "Benchmark", studies}));
  return folder;
}

/** An experiment whose judge is corrected by labels, through each interface. */
export async function run(): Promise<void> {
  for (const {models, items} of SIZES) {
    const folder = simulate(models, items);
    report(`${formatCount(models * CONDITIONS * items)} rows, as a whole command`, (await asCommand(folder)).seconds);
    report("  As a program that calls the library", (await asLibrary(folder)).seconds);
    await inChromium(folder, async (fresh) => report("  In Chromium, from loaded rows", (await fresh()).seconds));
  }
}
