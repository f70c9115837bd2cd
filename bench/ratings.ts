import {readFileSync} from "node:fs";
import {join} from "node:path";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {analyseInPage} from "../scripts/page-analysis.js";
import type {Estimate} from "../src/study/estimate.js";
import {compareWithReference} from "./ratings-reference.js";
import {measured, rendererMegabytes} from "./support/memory.js";
import {python, pythonCommand, THREAD_COUNTS} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED} from "./support/timing.js";

/** Multiples of the paper's size. */
const SIZES = (process.env.BENCH_SIZES ?? "1,10,100").split(",").map(Number);

/** The full audit in Chromium and through the command line, beside the NumPy reference on the same tables. */
export async function run(): Promise<void> {
  const data = scratchFolder();
  const entries = SIZES.map((size) => {
    const files = join(data, String(size));
    python("ratings.py", ["generate", "--seed", SEED, "--scale", size, "--signal", 0.8, "--out", files]);
    return {study: "ratings", name: `x${size}`, sources: {files}, settings: {scale: [1, 7]}};
  });
  await withSite(entries, async ({url, browser}) => {
    for (const [index, {name, sources}] of entries.entries()) {
      const size = SIZES[index];
      const answers = join(data, "reference.json");
      const check = (estimates: Estimate[]): void => {
        const {faults} = compareWithReference(JSON.parse(readFileSync(answers, "utf8")), estimates);
        if (faults.length > 0) throw new Error(`The answers differ:\n${faults.slice(0, 5).join("\n")}`);
      };
      const megabytes = {NumPy: 0, Chromium: 0, "the command": 0};
      const last = {python: 0, again: 0};
      const times = await medians(size > 10 ? 1 : size > 1 ? 3 : 5, {
        // The script's own total, which leaves out starting Python and importing NumPy.
        numpy: async () => {
          const runs = [];
          for (const threads of THREAD_COUNTS) {
            const {command, env} = pythonCommand("ratings.py", ["analyse", sources.files, "--out", answers], threads);
            runs.push(await measured(command, env));
          }
          last.python = Math.min(...runs.map(({seconds}) => seconds));
          megabytes.NumPy = Math.min(...runs.map((run) => run.megabytes));
          return Math.min(...runs.map(({output}) => Number(/^total +([\d.]+)/m.exec(output)?.[1])));
        },
        python: () => last.python,
        first: async () => {
          const page = await browser.newPage();
          await page.goto(url);
          await page.locator(".chart svg").waitFor();
          const {estimates, seconds} = await analyseInPage(page, name);
          check(estimates);
          megabytes.Chromium = await rendererMegabytes(browser);
          last.again = (await analyseInPage(page, name, {settings: {seed: 2}})).seconds;
          await page.close();
          return seconds;
        },
        again: () => last.again,
        command: async () => {
          const args = ["analyze", "ratings", sources.files, "--set", "scale=1,7", "--json"];
          const run = await measured([process.execPath, join(PACKAGE_ROOT, "cli/recount.js"), ...args]);
          check(JSON.parse(run.output).estimates);
          megabytes["the command"] = run.megabytes;
          return run.seconds;
        },
      });
      const baseline = {name: "NumPy", seconds: times.numpy};
      report(`Full audit at ${size}x in Chromium, first run in a new page`, times.first, baseline);
      report(`Full audit at ${size}x in Chromium, after a change of seed`, times.again, baseline);
      report(`Full audit at ${size}x in Node, as a whole command`, times.command, {
        name: "Python",
        seconds: times.python,
      });
      const peaks = Object.entries(megabytes).map(([name, peak]) => `${name} ${peak.toFixed(0)} MB`);
      console.log(`  Peak memory at ${size}x: ${peaks.join(", ")}`);
    }
  });
}
