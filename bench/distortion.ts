import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {build} from "esbuild";
import type {Page} from "playwright-core";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {readProject} from "../loaders/project.js";
import {withWorkspace} from "../loaders/workspace.js";
import {analyseInPage, type PageAnalysis} from "../scripts/page-analysis.js";
import {ASPECTS, deltaOf} from "../src/studies/distortion/analysis/aspects.js";
import {Comparison} from "../src/studies/distortion/analysis/comparison.js";
import {Corpus, INPUTS} from "../src/studies/distortion/analysis/corpus.js";
import type {DistortionSettings} from "../src/studies/distortion/settings.js";
import {study} from "../src/studies/distortion/study.js";
import type {Estimate} from "../src/study/estimate.js";
import {type View, withFilters} from "../src/study/view.js";
import {reportLongestTask} from "./support/long-tasks.js";
import {python, THREAD_COUNTS} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

const ENTRY = {study: "distortion", name: "paper", simulate: {seed: SEED, size: 1}};
const RESAMPLING = {resamples: 20_000, flips: 200_000, seed: 1};
const ROUNDS = 5;

const CORRECTION = {model: "model-a", scenario: "BUS_01", condition: "neutral", unit: 1, fact: "F1", matched: 1};
const CHANGES: Record<string, View> = {
  "after a correction": {settings: {corrections: [CORRECTION]}},
  "after a change of preset": {preset: "as-published"},
  "after a change of filter": {filters: {domain: {without: ["Law"]}}},
};

/** The 60 samples of paired deltas, one for each model and aspect. */
function pairedDeltas(folder: string): Promise<number[][]> {
  return withWorkspace(async (workspace) => {
    const built = await workspace.build(folder, (await readProject(folder)).studies[0]);
    const {database} = await workspace.engineFor(built);
    const inputs = Object.entries(INPUTS).map(([name, sql]) => [
      name,
      database.query(withFilters(study, ENTRY.name, {}, sql)),
    ]);
    const {models} = new Comparison(
      new Corpus(Object.fromEntries(inputs)),
      built.analysis.settings as DistortionSettings,
    );
    return models.flatMap(({pairs}) =>
      ASPECTS.map((aspect) => pairs.map((pair) => deltaOf(pair, aspect)).filter(Number.isFinite)),
    );
  });
}

/** NumPy's intervals are bootstrapped, so the two agree to within Monte Carlo error and a step of the discrete scores. */
function requireAgreement(ours: Estimate[], theirs: {bounds: number[][]; p: number[]}): void {
  ours.forEach(({lo, hi, p = Number.NaN}, cell) => {
    const gaps = [p - theirs.p[cell], (lo as number) - theirs.bounds[cell][0], (hi as number) - theirs.bounds[cell][1]];
    if (!gaps.every((gap) => Math.abs(gap) < 0.01)) throw new Error(`Cell ${cell} differs from NumPy's by ${gaps}.`);
  });
}

// Text, because a TypeScript loader would add helpers that the page does not have.
const RESAMPLE = `(deltas, resampling) => {
  const {estimateMeans, testMeans} = inference;
  const samples = deltas.map((sample) => ({measure: "delta", by: {}, values: Float64Array.from(sample)}));
  const run = () => estimateMeans(testMeans(samples, resampling, "benjamini-hochberg"), {method: "jackknife"});
  run();
  const start = performance.now();
  const result = run();
  return {result, seconds: (performance.now() - start) / 1000};
}`;

/** The whole page's analysis at the paper's size, and its intervals and tests alone beside NumPy. */
export async function run(): Promise<void> {
  await withSite([ENTRY], async ({url, browser, folder}) => {
    const inNewPage = async <Result>(use: (page: Page) => Promise<Result>): Promise<Result> => {
      const page = await browser.newPage();
      await page.goto(url);
      await page.locator(".chart svg").waitFor();
      return use(page).finally(() => page.close());
    };
    const later: Record<string, PageAnalysis> = {};
    const whole = await medians(ROUNDS, {
      "Every figure in Chromium, first run in a new page": () =>
        inNewPage(async (page) => {
          const {seconds} = await analyseInPage(page, ENTRY.name);
          for (const [name, view] of Object.entries(CHANGES)) later[name] = await analyseInPage(page, ENTRY.name, view);
          return seconds;
        }),
      ...Object.fromEntries(
        Object.keys(CHANGES).flatMap((name) => [
          [`The headline in Chromium, ${name}`, () => later[name].headlineSeconds],
          [`Every figure in Chromium, ${name}`, () => later[name].seconds],
        ]),
      ),
    });
    for (const [name, seconds] of Object.entries(whole)) report(name, seconds);

    const deltas = await pairedDeltas(folder);
    const file = join(scratchFolder(), "deltas.json");
    writeFileSync(file, JSON.stringify(deltas));
    let answers = {bounds: [], p: []};
    const checked = ({result, seconds}: {result: Estimate[]; seconds: number}): number => {
      requireAgreement(result, answers);
      return seconds;
    };
    // The site's bundles do not expose this step, so the page is given it alone.
    const entryPoints = [join(PACKAGE_ROOT, "src/analysis/samples.ts")];
    const [code] = (await build({entryPoints, bundle: true, write: false, globalName: "inference"})).outputFiles;
    const given = JSON.stringify([deltas, RESAMPLING]);
    const times = await medians(ROUNDS, {
      numpy: () => {
        const runs = THREAD_COUNTS.map((threads) =>
          JSON.parse(python("distortion.py", [file, RESAMPLING.resamples, RESAMPLING.flips], threads)),
        );
        [answers] = runs;
        return Math.min(...runs.map(({seconds}) => seconds));
      },
      chromium: () =>
        inNewPage(async (page) => checked(await page.evaluate(`${code.text};(${RESAMPLE})(...${given})`))),
    });
    const baseline = {name: "NumPy", seconds: times.numpy};
    report("Intervals and tests of 60 cells in Chromium, one thread", times.chromium, baseline);
    await reportLongestTask(browser, `${url}distortion/${ENTRY.name}.html`);
  });
}
