import {join} from "node:path";
import type {Locator, Page} from "playwright-core";
import {python, THREAD_COUNTS} from "./support/python.js";
import {scratchFolder, withSite} from "./support/site.js";
import {medians, report, SEED, timed} from "./support/timing.js";

const RESAMPLES = 2000;
const RUNAWAY = "SELECT sum(a.i * b.i % 7) FROM range(1000000) a(i), range(1000000) b(i)";

interface Answer {
  seconds: number;
  value: number;
  width: number;
}

/** The runtime reacts to a change on the next frame. */
async function idle(page: Page): Promise<void> {
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))");
  await page.waitForFunction("document.querySelector('.notebook') && !document.querySelector('main [aria-busy=true]')");
  const problems = await page.locator(".problem").allInnerTexts();
  if (problems.length > 0) throw new Error(problems[0]);
}

/** Seconds from Shift+Enter until the cell and its dependants have finished. */
async function rerun(cell: Locator, source: string, finished = idle): Promise<number> {
  await cell.locator(".cm-content").fill(source);
  const press = (): Promise<void> => cell.page().keyboard.press("Shift+Enter");
  return (await timed(() => press().then(() => finished(cell.page())))).seconds;
}

/** What a reader waits for in the notebook, and its clustered interval beside NumPy's. */
export async function run(): Promise<void> {
  const files = join(scratchFolder(), "ratings");
  python("ratings.py", ["generate", "--seed", SEED, "--out", files]);
  await withSite([{study: "ratings", sources: {files}, settings: {scale: [1, 7]}}], async ({url, browser}) => {
    let page = await browser.newPage();
    const query = (): Locator => page.locator(".cell[data-kind=sql]").first();
    const scores = "SELECT model, item AS cluster, base AS focal FROM ratings.model_scores";
    const waits = await medians(3, {
      open: async () => {
        await page.close();
        page = await browser.newPage();
        return (await timed(() => page.goto(`${url}notebook.html`).then(() => idle(page)))).seconds;
      },
      edit: () => rerun(query(), scores),
      recover: async () => {
        await rerun(query(), RUNAWAY, () => query().getByRole("button", {name: "Stop"}).click());
        return rerun(query(), scores);
      },
    });
    report("Open the worked example, until every cell has run", waits.open);
    report("Edit its query, until every dependant has run", waits.edit);
    report("The same, straight after stopping a runaway query", waits.recover);

    await page.goto(`${url}notebook.html?new`);
    await query().getByLabel("Name of the result").fill("rows");
    await page.getByRole("button", {name: "+ JavaScript"}).click();
    const script = page.locator(".cell[data-kind=js]");
    for (const rows of [10_000, 1_000_000]) {
      let expected: Answer;
      const times = await medians(3, {
        numpy: () => {
          const answers = THREAD_COUNTS.map(
            (n): Answer => JSON.parse(python("notebook.py", [rows, RESAMPLES, SEED], n)),
          );
          expected = answers[0];
          return Math.min(...answers.map(({seconds}) => seconds));
        },
        query: async () => {
          await rerun(script, "0");
          const columns = `'m' || i % 8 AS model, 'i' || i // 40 AS item, sin(i // 40 + ${SEED}) + cos(i) AS score`;
          return rerun(query(), `SELECT ${columns} FROM range(${rows}) AS t(i)`);
        },
        interval: async () => {
          await rerun(
            script,
            `const start = performance.now();
            const [{value, lo, hi}] = await stats.meanInterval(rows, {value: "score", by: "model", cluster: "item", resamples: ${RESAMPLES}});
            window.answer = {seconds: (performance.now() - start) / 1000, value, width: hi - lo};`,
          );
          const {seconds, value, width} = await page.evaluate<Answer>("window.answer");
          if (Math.abs(value - expected.value) > 1e-9 || Math.abs(width / expected.width - 1) > 0.15)
            throw new Error(`The answers differ: ${JSON.stringify([{value, width}, expected])}`);
          return seconds;
        },
      });
      const size = rows.toLocaleString("en-US");
      report(`A query of ${size} rows, until its table shows`, times.query);
      report(`Clustered intervals by model on ${size} rows`, times.interval, {name: "NumPy", seconds: times.numpy});
    }
  });
}
