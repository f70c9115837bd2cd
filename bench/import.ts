import {statSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import type {Browser, Locator, Page} from "playwright-core";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {drop} from "../scripts/drop.js";
import {Random} from "../src/stats/random.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED, timed, untilShown} from "./support/timing.js";

const ROUNDS = 3;
const TARGET = {name: "the target", seconds: 5};

/** Two models' answers to the same items: ids as text, a score, a time and a short reply. */
function scoresFile(rows: number): string {
  const random = new Random(SEED, rows);
  const lines = Array.from({length: rows}, (_, row) => {
    const item = row >> 1;
    const cells = [`model-${row % 2}`, `q${item}`, `g${item >> 3}`, Number(random.chance(0.7))];
    return [...cells, Math.exp(random.normal()).toFixed(3), random.pick(["A", "B", "C", '"None, really"'])].join();
  });
  const path = join(scratchFolder(), "scores.csv");
  writeFileSync(path, `model,item,group,score,seconds,reply\n${lines.join("\n")}\n`);
  return path;
}

/** Seconds from the drop until `done` shows, in a new profile, so the readers' code is fetched within that time. */
async function timeDrop(
  browser: Browser,
  url: string,
  file: string,
  ready: string,
  done: (page: Page) => Locator,
): Promise<number> {
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator(ready).waitFor();
  const {seconds} = await timed(async () => {
    await drop(page, file);
    await untilShown(done(page));
  });
  await page.close();
  return seconds;
}

export async function run(): Promise<void> {
  const sources = {files: join(PACKAGE_ROOT, "data/ratings-simulated")};
  await withSite([{study: "ratings", sources, settings: {scale: [1, 7]}}], async ({url, browser}) => {
    for (const rows of [10_000, 1_000_000]) {
      const file = scoresFile(rows);
      const {notebook, compare} = await medians(ROUNDS, {
        notebook: () =>
          timeDrop(browser, `${url}notebook.html`, file, ".notebook[aria-busy=false]", (page) =>
            page.locator(".cells > *", {hasText: "FROM scores"}).locator("td:visible").first(),
          ),
        compare: () =>
          timeDrop(browser, `${url}compare.html`, file, ".drop-zone", (page) => page.locator("#figure-difference")),
      });
      const size = `${rows.toLocaleString("en-US")} rows, ${(statSync(file).size / 1e6).toFixed(1)} MB`;
      report(`CSV drop to a query's first rows (${size})`, notebook, rows === 1_000_000 ? TARGET : undefined);
      report(`CSV drop to a finished comparison (${size})`, compare);
    }
  });
}
