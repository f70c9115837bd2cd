import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {csvFormat} from "d3-dsv";
import {build} from "esbuild";
import type {Page} from "playwright-core";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {readProject} from "../loaders/project.js";
import {withWorkspace} from "../loaders/workspace.js";
import {analyseInPage} from "../scripts/page-analysis.js";
import {type Estimate, select} from "../src/study/estimate.js";
import type {View} from "../src/study/view.js";
import {type Row, toRows} from "../src/tables/frame.js";
import {reportLongestTask} from "./support/long-tasks.js";
import {python, THREAD_COUNTS} from "./support/python.js";
import {withSite} from "./support/site.js";
import {medians, report, SEED, timed} from "./support/timing.js";

const NAME = "paper";
const MODELS = [..."abcdef"].map((letter) => `model-${letter}`);

const BEGIN_RIGHT = `SELECT dataset, dataset || '/' || id AS item, condition, harmful FROM ${NAME}.trials
  WHERE experiment = 'mechanism' AND correct0 = 1`;

/** The study's own modules, on the page's thread: from the same columns as NumPy has to the same 14 intervals. */
const RESAMPLE = `import {estimateAll} from "./src/analysis/intervals.ts";
import {share} from "./src/analysis/quantity.ts";
import {seriesOf, strataOf} from "./src/analysis/series.ts";
import {placesByClass} from "./src/stats/factor.ts";
window.prepare = (rows) => {
  const [dataset, item, condition] = ["dataset", "item", "condition"].map((name) => {
    const place = new Map([...new Set(rows.map((row) => row[name]))].map((level, code) => [level, code]));
    return {levels: [...place.keys()], count: place.size, codes: Int32Array.from(rows, (row) => place.get(row[name]))};
  });
  const harmful = Float64Array.from(rows, (row) => row.harmful);
  window.resample = () => {
    const start = performance.now();
    const arms = placesByClass(condition);
    const statistics = arms.map((own) => ({measure: "harmful_revision", by: {}, ...share(seriesOf(own, harmful))}));
    estimateAll(statistics, strataOf(dataset, item, arms), {method: "jackknife", resamples: 5000, seed: 1});
    return (performance.now() - start) / 1000;
  };
  window.resample();
};`;

async function prepareResampling(page: Page, rows: Row[]): Promise<void> {
  const {outputFiles} = await build({
    stdin: {contents: RESAMPLE, resolveDir: PACKAGE_ROOT},
    bundle: true,
    write: false,
  });
  await page.evaluate(`${outputFiles[0].text};prepare(${JSON.stringify(rows)})`);
}

/** NumPy's are bootstrapped, so the two sides' limits agree only to within the resampling noise. */
function check(estimates: Estimate[], rates: Record<string, number[]>): void {
  for (const {by, value, lo, hi} of select(estimates, {measure: "harmful_revision"})) {
    const gaps = [value, lo, hi].map((own, index) => Math.abs((own as number) - rates[by.condition][index]));
    if (!(gaps[0] < 1e-9 && Math.max(...gaps) < 0.002)) throw new Error(`NumPy differs on ${by.condition}.`);
  }
}

async function secondsUntilRates(page: Page, view: View): Promise<number> {
  return (await analyseInPage(page, NAME, view, ["rates"])).headlineSeconds;
}

/** A simulation with the paper's 210,000 main trials, and the other experiments beside them. */
export async function run(): Promise<void> {
  await withSite([{study: "conformity", name: NAME, simulate: {seed: SEED}}], async ({url, browser, folder}) => {
    const [spec] = (await readProject(folder)).studies;
    const rows = await withWorkspace(async (workspace) => {
      const imported = await timed(() => workspace.import(spec, {}));
      report("Simulating and importing, in Node", imported.seconds);
      const engine = await workspace.engineFor(imported.result);
      report("All estimates in Node, first run", (await timed(() => workspace.analyse(imported.result))).seconds);
      return toRows(engine.database.query(BEGIN_RIGHT));
    });
    writeFileSync(join(folder, "trials.csv"), csvFormat(rows));

    const page = await browser.newPage();
    await page.goto(url);
    await page.locator(".chart svg").waitFor();
    const first = await analyseInPage(page, NAME);
    report(`All ${first.estimates.length} estimates in Chromium, first run in a new page`, first.seconds);
    await prepareResampling(page, rows);
    const without = (round: number): View => ({filters: {model: {without: [MODELS[round % MODELS.length]]}}});
    let latest = first;
    const times = await medians(7, {
      numpy: () => {
        const runs = THREAD_COUNTS.map((threads) => JSON.parse(python("conformity.py", [folder], threads)));
        check(first.estimates, runs[0].rates);
        return Math.min(...runs.map(({seconds}) => seconds));
      },
      resampling: () => page.evaluate<number>("resample()"),
      rates: (round) => secondsUntilRates(page, without(round)),
      headline: async (round) => {
        latest = await analyseInPage(page, NAME, without(round + 1));
        return latest.headlineSeconds;
      },
      all: () => latest.seconds,
    });
    report("Filter change: the 14 rates, with their intervals", times.rates);
    report("Filter change: the headline figure, with its paired increment", times.headline);
    report("Filter change: every estimate and interval on the page", times.all);
    report("The 14 intervals in Chromium, one thread", times.resampling, {
      name: "NumPy's bootstrap",
      seconds: times.numpy,
    });
    await reportLongestTask(browser, `${url}conformity/${NAME}.html`);
  });
}
