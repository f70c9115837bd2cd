import {writeFileSync} from "node:fs";
import {join} from "node:path";
import type {Page} from "playwright-core";
import {analyseInPage, type PageAnalysis} from "../scripts/page-analysis.js";
import type {View} from "../src/study/view.js";
import {PERCENT, pools, RESAMPLES, type Resampled, requireAgreement, resampleInPage} from "./belief-resampling.js";
import {reportLongestTask} from "./support/long-tasks.js";
import {rendererMegabytes} from "./support/memory.js";
import {python, THREAD_COUNTS} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

/** Size 1 is 4 models, 2,000 facts and about 3 million samples. */
const ENTRY = {study: "belief", name: "paper", simulate: {seed: SEED, size: 1}};
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

const CHANGES: Record<string, (round: number) => View> = {
  "a change of bucket": (round) => ({settings: {bucket_percent: 20 + round}}),
  "a filter on domain": () => ({filters: {domain: {without: ["Sport"]}}}),
  "a filter on model": () => ({filters: {model: {without: ["sim-7b"]}}}),
};

/** The whole page's analysis at the paper's size, with its memory, and the resampling step beside NumPy. */
export async function run(): Promise<void> {
  await withSite([ENTRY], async ({url, browser}) => {
    const page: Page = await browser.newPage();
    await page.goto(url);
    await page.locator(".chart svg").waitFor({timeout: 0});
    const secondsFor = async (view?: View): Promise<number> => (await analyseInPage(page, ENTRY.name, view)).seconds;
    report("Every figure in Chromium, first run in a new page", await secondsFor());
    let latest: PageAnalysis;
    const changes = Object.entries(CHANGES).flatMap(([name, view]) => {
      const headline = async (round: number): Promise<number> => {
        latest = await analyseInPage(page, ENTRY.name, view(round));
        return latest.headlineSeconds;
      };
      return [
        [`The headline in Chromium, after ${name}`, headline],
        [`Every figure in Chromium, after ${name}`, () => latest.seconds],
      ];
    });
    for (const [name, seconds] of Object.entries(await medians(ROUNDS, Object.fromEntries(changes))))
      report(name, seconds);
    report("Every figure in Chromium, after a change of preset", await secondsFor({preset: "as-published"}));
    if (process.platform === "linux") {
      console.log(
        `  ${"Peak memory of the page and its workers".padEnd(64)}${(((await rendererMegabytes(browser)) * 2 ** 20) / 1e9).toFixed(2).padStart(9)} GB`,
      );
    }

    const data = pools();
    const file = join(scratchFolder(), "pools.json");
    writeFileSync(file, JSON.stringify(data));
    let answers: Resampled;
    const times = await medians(ROUNDS, {
      numpy: () => {
        const runs: Resampled[] = THREAD_COUNTS.map((threads) =>
          JSON.parse(python("belief.py", [file, PERCENT, RESAMPLES], threads)),
        );
        [answers] = runs;
        return Math.min(...runs.map(({seconds}) => seconds));
      },
      chromium: async () => {
        const ours = await resampleInPage(page, data);
        requireAgreement(ours, answers);
        return ours.seconds;
      },
    });
    report("Resampling of 4 pools in Chromium, one thread", times.chromium, {name: "NumPy", seconds: times.numpy});
    await reportLongestTask(browser, `${url}belief/${ENTRY.name}.html`);
  });
}
