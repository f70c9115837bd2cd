import {analyseInPage} from "../scripts/page-analysis.js";
import {addressOf, type Estimate} from "../src/study/estimate.js";
import {asCommand, asLibrary, inChromium} from "./support/interfaces.js";
import {measured} from "./support/memory.js";
import {python, pythonCommand} from "./support/python.js";
import {scratchFolder} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

/** Each has 3 conditions and 3 repeats. The two largest are timed as commands alone. */
const SIZES = {
  "54,000": {models: 6, items: 1000},
  "1 million": {models: 8, items: 14_000},
  "5.3 million": {models: 6, items: 100_000},
  "4.9 million (40 models)": {models: 40, items: 14_000},
};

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

async function timeInChromium(folder: string): Promise<void> {
  await inChromium(folder, async (fresh) => {
    let [own, numpy] = [await fresh(), await reference(folder)];
    requireAgreement(numpy.estimates, own.estimates);
    const without = (round: number): object => ({filters: {model: {without: [`model-0${round % 6}`]}}});
    const times = await medians(9, {
      first: async () => {
        own = await fresh();
        return own.seconds;
      },
      withLoading: () => own.withLoading,
      table: async (round) =>
        (await analyseInPage(own.page, "experiment", without(round), ["table correct"])).headlineSeconds,
      again: async () => (await analyseInPage(own.page, "experiment", {settings: {resample_seed: 2}})).seconds,
      numpy: async () => {
        numpy = await reference(folder);
        return numpy.analysis;
      },
    });
    const baseline = {name: `NumPy's ${numpy.estimates.length} estimates`, seconds: times.numpy};
    report(`  In Chromium, from loaded rows to ${own.estimates.length} estimates`, times.first, baseline);
    report("    With the database's start and the loading of the rows", times.withLoading);
    report("    After a change of seed", times.again, baseline);
    report("    From a change of filter to the main table", times.table);
  });
}

/** The experiment study through each interface, beside a NumPy reference and the package evalstats. */
export async function run(): Promise<void> {
  for (const [rows, size] of Object.entries(SIZES)) {
    const folder = generated(size);
    const megabytes = {numpy: 0, own: 0};
    let expected: Estimate[] = [];
    const times = await medians(3, {
      numpy: async () => {
        const run = await reference(folder);
        [expected, megabytes.numpy] = [run.estimates, run.megabytes];
        return run.seconds;
      },
      own: async () => {
        const run = await asCommand(folder);
        requireAgreement(expected, JSON.parse(run.output).estimates);
        megabytes.own = run.megabytes;
        return run.seconds;
      },
    });
    report(`${rows} rows from CSV, as a whole command`, times.own, {name: "Python", seconds: times.numpy});
    console.log(`    Peak memory: Python ${megabytes.numpy.toFixed(0)} MB, the command ${megabytes.own.toFixed(0)} MB`);
    if (size === SIZES["54,000"]) {
      const {command, env} = pythonCommand("experiment_peer.py", [folder], 1);
      report("  The same command", times.own, {name: "evalstats", seconds: (await measured(command, env)).seconds});
    }
    if (size.models * size.items > 200_000) continue;
    report("  As a program that calls the library", (await asLibrary(folder)).seconds);
    await timeInChromium(folder);
  }
}
