import type {Page} from "playwright-core";
import {fileOf} from "../site/code.js";
import type {Estimate} from "../src/study/estimate.js";
import type {View} from "../src/study/view.js";

export interface PageAnalysis {
  estimates: Estimate[];
  /** From tables loaded to all estimates. */
  seconds: number;
  /** From the request until the chosen stages, by default the headline figure's, are done. */
  headlineSeconds: number;
}

/** An expression that imports a module in a built page. One of the site's pages must import it too, bar the session. */
export function importInPage(module: string): string {
  return `import(new URL("${fileOf(module)}", document.querySelector("link[href*='_file/code/']").href).href)`;
}

// Text, because a TypeScript loader would add helpers that the page does not have.
const ANALYSE = `async (name, view, chosen) => {
  const {Session} = await ${importInPage("workbench/session")};
  const session = await Session.open(name);
  const stages = chosen ?? session.study.figures[session.study.headline].stages;
  const start = performance.now();
  const shown = session.show(view);
  let headlineSeconds;
  session.watch(() => {
    if (!session.isPending(stages)) headlineSeconds ??= (performance.now() - start) / 1000;
  });
  await shown;
  if (session.status.phase !== "done") throw new Error(session.status.message);
  return JSON.stringify({estimates: session.analysis.estimates, seconds: session.status.seconds, headlineSeconds});
}`;

/** Has a built site's own modules and workers analyse an entry. `page` is open on the site's home page. */
export async function analyseInPage(
  page: Page,
  name: string,
  view: View = {},
  stages?: string[],
): Promise<PageAnalysis> {
  return JSON.parse(await page.evaluate(`(${ANALYSE})(...${JSON.stringify([name, view, stages])})`));
}
