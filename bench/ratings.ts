import {readFileSync} from "node:fs";
import {join} from "node:path";
import {readProject} from "../loaders/project.js";
import {readSources} from "../loaders/sources.js";
import {withWorkspace} from "../loaders/workspace.js";
import {analyseInPage} from "../scripts/page-analysis.js";
import type {Estimate} from "../src/studies/estimate.js";
import {compareWithReference} from "./ratings-reference.js";
import {python, THREAD_COUNTS} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED, timed} from "./support/timing.js";

/** Multiples of the paper's size. */
const SIZES = (process.env.BENCH_SIZES ?? "1,10").split(",").map(Number);

/** The full audit in Chromium and in Node, beside the NumPy reference on the same tables. */
export async function run(): Promise<void> {
  const data = scratchFolder();
  const entries = SIZES.map((size) => {
    const files = join(data, String(size));
    python("ratings.py", ["generate", "--seed", SEED, "--scale", size, "--signal", 0.8, "--out", files]);
    return {study: "ratings", name: `x${size}`, sources: {files}, settings: {scale: [1, 7]}};
  });
  await withSite(entries, async ({url, browser, folder}) => {
    for (const [index, spec] of (await readProject(folder)).studies.entries()) {
      const size = SIZES[index];
      const answers = join(data, "reference.json");
      /** The script's own total, which leaves out starting Python and importing NumPy. */
      const numpy = (threads: number): number => {
        const table = python("ratings.py", ["analyse", entries[index].sources.files, "--out", answers], threads);
        return Number(/^total +([\d.]+)/m.exec(table)?.[1]);
      };
      const check = (estimates: Estimate[]): void => {
        const {faults} = compareWithReference(JSON.parse(readFileSync(answers, "utf8")), estimates);
        if (faults.length > 0) throw new Error(`The answers differ:\n${faults.slice(0, 5).join("\n")}`);
      };
      let again = 0;
      const times = await medians(size > 10 ? 1 : size > 1 ? 3 : 5, {
        numpy: () => Math.min(...THREAD_COUNTS.map(numpy)),
        first: async () => {
          const page = await browser.newPage();
          await page.goto(url);
          await page.locator(".chart svg").waitFor();
          const {estimates, seconds} = await analyseInPage(page, spec.name);
          check(estimates);
          again = (await analyseInPage(page, spec.name, {settings: {seed: 2}})).seconds;
          await page.close();
          return seconds;
        },
        again: () => again,
        node: () =>
          withWorkspace(async (workspace) => {
            const imported = await workspace.import(spec, await readSources(folder, spec.sources));
            await workspace.engineFor(imported);
            const {result, seconds} = await timed(() => workspace.analyse(imported));
            check(result.analysis.estimates);
            return seconds;
          }),
      });
      const baseline = {name: "NumPy", seconds: times.numpy};
      report(`Full audit at ${size}x in Chromium, first run in a new page`, times.first, baseline);
      report(`Full audit at ${size}x in Chromium, after a change of seed`, times.again, baseline);
      report(`Full audit at ${size}x in Node, first run`, times.node, baseline);
    }
  });
}
