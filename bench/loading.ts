import {execFileSync, execSync, spawn} from "node:child_process";
import {once} from "node:events";
import {readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {gzipSync} from "node:zlib";
import type {Browser, Page} from "playwright-core";
import {globSync} from "tinyglobby";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {launchChromium} from "../scripts/chromium.js";
import {serve} from "../scripts/static-server.js";
import {scratchFolder} from "./support/site.js";
import {throttled} from "./support/throttle.js";
import {medians, report, timed, untilShown} from "./support/timing.js";

const CLI = join(PACKAGE_ROOT, "cli/recount.js");

// Text, because a TypeScript loader would add helpers that the page does not have.
const WATCH = `window.seen = {shift: 0, longestTask: 0};
new MutationObserver(() => {
  const now = performance.now() / 1000;
  if (document.querySelector(".chart svg")) seen.figure ??= now;
  if (document.querySelector("[data-state=agrees]")) seen.verified ??= now;
  const headline = document.querySelector("#figure-gain");
  if (seen.changed && headline.matches(":not(.stale):has(.chart[aria-busy=false])")) seen.redrawn ??= now - seen.changed;
}).observe(document, {subtree: true, childList: true, attributes: true});
addEventListener("change", () => (seen.changed = performance.now() / 1000), true);
new PerformanceObserver((list) => {
  for (const {startTime, value} of list.getEntries()) if (startTime / 1000 > seen.figure + 0.05 && !seen.changed) seen.shift += value;
}).observe({type: "layout-shift"});
new PerformanceObserver((list) => {
  for (const {duration} of list.getEntries()) if (seen.changed) seen.longestTask = Math.max(seen.longestTask, duration / 1000);
}).observe({type: "longtask"});`;

type Seen = Record<"figure" | "verified" | "shift" | "redrawn" | "longestTask" | "refits", number>;

async function runRefits(page: Page): Promise<number> {
  const check = page.locator("#check-refits");
  await check.getByRole("button", {name: "Run"}).click();
  return Number(/[\d.]+/.exec(await check.getByText(/^Finished/).innerText({timeout: 300_000}))?.[0]);
}

/** A cold load of the ratings page, then a change of fold seed with the headline figure in view. */
async function visit(browser: Browser, url: string, withRefits: boolean): Promise<Seen> {
  const page = await browser.newPage({viewport: {width: 1280, height: 900}});
  await page.addInitScript(WATCH);
  await page.goto(`${url}ratings/ratings.html`);
  await page.waitForFunction("seen.verified", undefined, {polling: 200});
  await page.locator("#figure-gain").scrollIntoViewIfNeeded();
  await page.getByRole("button", {name: "Settings"}).click();
  await page.getByLabel("Fold seed", {exact: true}).fill("2");
  await page.keyboard.press("Enter");
  await page.waitForFunction("document.querySelector('[data-state=done]')", undefined, {polling: 200});
  await page.keyboard.press("Escape");
  const seen = {...(await page.evaluate<Seen>("seen")), refits: withRefits ? await runRefits(page) : 0};
  await page.close();
  return seen;
}

/** Seconds from starting the preview until the home page shows a figure. */
async function previewed(browser: Browser, cache: string): Promise<number> {
  const page = await browser.newPage();
  const start = performance.now();
  const env = {...process.env, RECOUNT_CACHE: cache};
  const preview = spawn(process.execPath, [CLI, "dev"], {env, cwd: PACKAGE_ROOT, stdio: ["ignore", "pipe", "ignore"]});
  try {
    const [line] = await once(preview.stdout, "data");
    await page.goto(/http:\S+/.exec(String(line))?.[0] as string, {waitUntil: "commit"});
    await untilShown(page.locator(".chart svg").first());
    return (performance.now() - start) / 1000;
  } finally {
    preview.kill();
    await Promise.all([once(preview, "close"), page.close()]);
  }
}

/** Previewing and building the default project, and loading its ratings page over a slow line. */
export async function run(): Promise<void> {
  // As `npm ci` does, so that an empty cache lacks the results but not the bundled code.
  execSync("npm run prepare", {cwd: PACKAGE_ROOT, stdio: "ignore"});
  const [site, env] = [scratchFolder(), {...process.env, RECOUNT_CACHE: scratchFolder()}];
  const recount = async (...args: string[]): Promise<number> =>
    (await timed(() => execFileSync(process.execPath, [CLI, ...args], {env, cwd: PACKAGE_ROOT}))).seconds;
  report("recount --help", (await medians(5, {help: () => recount("--help")})).help);
  report("recount build of the default project, with an empty cache", await recount("build", "--out", site));
  report("recount build of the default project, again", await recount("build", "--out", site));

  // As a static host does.
  for (const file of globSync("**/*.{html,js,css,json,wasm}", {cwd: site, absolute: true})) {
    writeFileSync(`${file}.gz`, gzipSync(readFileSync(file)));
  }
  const [server, browser] = await Promise.all([serve(site, {asHost: true}), launchChromium()]);
  const line = await throttled(server.url, {megabits: 20, latencyMs: 20});
  try {
    const starts = await medians(3, {
      empty: () => previewed(browser, scratchFolder()),
      again: () => previewed(browser, env.RECOUNT_CACHE),
    });
    report("recount dev to the first figure, with an empty cache", starts.empty);
    report("recount dev to the first figure, again", starts.again);
    const visits: Seen[] = [];
    for (let round = 0; round < 5; round++) visits.push(await visit(browser, line.url, round === 4));
    const median = (key: keyof Seen): number => visits.map((seen) => seen[key]).sort((a, b) => a - b)[2];
    report("First figure, cold, at 20 Mbit/s", median("figure"));
    console.log(`  Layout shift after it: ${median("shift").toFixed(4)}`);
    report("Ratings page recomputed and verified, cold, at 20 Mbit/s", median("verified"));
    report("Fold seed changed: the headline figure redrawn", median("redrawn"));
    report("Fold seed changed: the longest main-thread task, 0 if under 50 ms", median("longestTask"));
    report("1,000 refits of the headline gains of eight models", visits[4].refits);
  } finally {
    await browser.close();
    line.close();
    server.close();
  }
}
