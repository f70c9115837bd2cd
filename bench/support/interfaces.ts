import {execSync} from "node:child_process";
import {readFileSync} from "node:fs";
import {join} from "node:path";
import type {Page} from "playwright-core";
import {parse} from "yaml";
import {PACKAGE_ROOT} from "../../loaders/paths.js";
import {analyseInPage, type PageAnalysis} from "../../scripts/page-analysis.js";
import {once} from "../../src/study/once.js";
import {measured} from "./memory.js";
import {withSite} from "./site.js";
import {timed} from "./timing.js";

/** The three ways to analyse a folder that has an experiment's recount.yaml and its trials.csv. */

const CLI = join(PACKAGE_ROOT, "cli/recount.js");

const entryOf = (folder: string): {design: object} =>
  parse(readFileSync(join(folder, "recount.yaml"), "utf8")).studies[0];

/** The first command after a change of source bundles Recount's code, and the library is compiled on install. */
const compile = once(() => {
  execSync(`npm run prepare && node ${JSON.stringify(CLI)} analyze experiment cli/templates/experiment`, {
    cwd: PACKAGE_ROOT,
    stdio: "ignore",
  });
  return true;
});

export function asCommand(folder: string): ReturnType<typeof measured> {
  compile();
  return measured([process.execPath, CLI, "analyze", "experiment", folder, "--json"]);
}

/** A whole program that imports the library and calls it. */
export function asLibrary(folder: string): ReturnType<typeof measured> {
  compile();
  const library = new URL("../../lib/loaders/library.js", import.meta.url);
  const given = JSON.stringify(["experiment", join(folder, "trials.csv"), {design: entryOf(folder).design}]);
  const program = `console.log(JSON.stringify(await (await import("${library}")).analyze(...${given})))`;
  return measured([process.execPath, "--input-type=module", "--eval", program]);
}

/** `fresh` analyses in a new page. Its `withLoading` adds starting the database, and fetching and decoding the table. */
export function inChromium(
  folder: string,
  use: (fresh: () => Promise<PageAnalysis & {withLoading: number; page: Page}>) => Promise<void>,
): Promise<void> {
  return withSite([{...entryOf(folder), sources: {trials: join(folder, "trials.csv")}}], ({url, browser}) =>
    use(async () => {
      for (const context of browser.contexts()) await context.close();
      const page = await browser.newPage();
      await page.goto(url);
      await page.locator(".chart svg").first().waitFor();
      const {result, seconds} = await timed(() => analyseInPage(page, "experiment"));
      return {...result, withLoading: seconds, page};
    }),
  );
}
