import {readFileSync} from "node:fs";
import {join} from "node:path";
import {parse} from "yaml";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {analyseInPage} from "../scripts/page-analysis.js";
import {addressOf, type Estimate} from "../src/study/estimate.js";
import {measured} from "./support/memory.js";
import {python, pythonCommand} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

/** Each has 3 conditions and 3 repeats. The largest is too slow to build for every run, and is timed as a command alone. */
const SIZES = {
  "54,000": {models: 6, items: 1000},
  "1 million": {models: 8, items: 14_000},
  "5 million": {models: 40, items: 14_000},
};

const command = (folder: string): string[] => [
  process.execPath,
  join(PACKAGE_ROOT, "cli/recount.js"),
  ...["analyze", "experiment", folder, "--json"],
];

function generated({models, items}: {models: number; items: number}): string {
  const folder = scratchFolder();
  python("experiment.py", ["generate", "--seed", SEED, "--models", models, "--items", items, "--out", folder]);
  return folder;
}

function requireAgreement(reference: Estimate[], estimates: Estimate[]): void {
  const found = new Map(estimates.map((one) => [addressOf(one), one]));
  for (const expected of reference) {
    const own = found.get(addressOf(expected));
    const agrees = (["value", "lo", "hi"] as const).every(
      (field) => own && Math.abs((own[field] ?? 0) - (expected[field] ?? 0)) < 1e-8,
    );
    if (!agrees) throw new Error(`NumPy differs on ${addressOf(expected)}.`);
  }
}

async function reference(
  folder: string,
): Promise<Awaited<ReturnType<typeof measured>> & {analysis: number; estimates: Estimate[]}> {
  const {command, env} = pythonCommand("experiment.py", ["analyse", folder], 1);
  const run = await measured(command, env);
  return {...run, ...JSON.parse(run.output)};
}

async function inChromium(folder: string): Promise<void> {
  const [entry] = parse(readFileSync(join(folder, "recount.yaml"), "utf8")).studies;
  await withSite([{...entry, sources: {trials: join(folder, "trials.csv")}}], async ({url, browser}) => {
    const page = await browser.newPage();
    await page.goto(url);
    await page.locator(".chart svg").first().waitFor();
    const without = (round: number): object => ({filters: {model: {without: [`model-0${round}`]}}});
    const first = await analyseInPage(page, "experiment");
    const numpy = await reference(folder);
    requireAgreement(numpy.estimates, first.estimates);
    const {table} = await medians(5, {
      table: async (round) =>
        (await analyseInPage(page, "experiment", without(round), ["table correct"])).headlineSeconds,
    });
    const baseline = {name: `NumPy's ${numpy.estimates.length} estimates`, seconds: numpy.analysis};
    report(`  In Chromium, from loaded tables to ${first.estimates.length} estimates`, first.seconds, baseline);
    report("  In Chromium, from a change of filter to the main table", table);
  });
}

/** The experiment study through the command and in Chromium, beside a NumPy reference and the package evalstats. */
export async function run(): Promise<void> {
  for (const [rows, size] of Object.entries(SIZES)) {
    const folder = generated(size);
    const [numpy, own] = [await reference(folder), await measured(command(folder))];
    requireAgreement(numpy.estimates, JSON.parse(own.output).estimates);
    report(`${rows} rows from CSV, as a whole command`, own.seconds, {name: "Python", seconds: numpy.seconds});
    console.log(`    Peak memory: Python ${numpy.megabytes.toFixed(0)} MB, the command ${own.megabytes.toFixed(0)} MB`);
    if (size === SIZES["54,000"]) {
      const {command, env} = pythonCommand("experiment_peer.py", [folder], 1);
      report("  The same command", own.seconds, {name: "evalstats", seconds: (await measured(command, env)).seconds});
    }
    if (size !== SIZES["5 million"]) await inChromium(folder);
  }
}
