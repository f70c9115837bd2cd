import {readFileSync} from "node:fs";
import {join} from "node:path";
import {expect, onTestFinished, test} from "vitest";
import {serve} from "../../scripts/static-server.js";
import {open} from "../support/browser.js";
import {folderWith, ROOT, recount} from "../support/cli.js";
import {downloaded, idle, marksOf} from "../support/notebook.js";

const files = join(ROOT, "data/ratings-simulated");
const PROJECT = {
  version: 1,
  title: "Exported",
  studies: [
    {
      study: "ratings",
      data: {kind: "simulated"},
      sources: {model_scores: join(files, "model_scores.csv"), human_ratings: join(files, "human_ratings.csv")},
      settings: {scale: [1, 7], base_label: "credibility", focal_label: "sharing"},
    },
  ],
};

const shown = async (page) => ({
  heading: await page.locator("h1").innerText(),
  tables: await page.locator("main table").allInnerTexts(),
  marks: await marksOf(page),
  dots: await page.locator("[aria-label=dot] circle").count(),
});

test("exported notebooks build in a project's pages, and show what the notebooks did", async () => {
  const project = folderWith({"recount.yaml": JSON.stringify(PROJECT)});
  onTestFinished(project.remove);
  const page = await open("notebook.html?example");
  const expected = new Map();
  const exportIt = async () => {
    await idle(page);
    const file = await downloaded(page, "Export as a page");
    project.write(`pages/${file.suggestedFilename()}`, readFileSync(await file.path()));
    expected.set(file.suggestedFilename().replace(/md$/, "html"), await shown(page));
  };
  await exportIt();
  await page.goto(new URL("?study=ratings&figure=gain&only.model=model-h&set.resamples=200", page.url()).href);
  await exportIt();
  expect([...expected.values()].map(({tables, marks, dots}) => [tables.length, marks.length, dots])).toEqual([
    [3, 0, 8],
    [2, 2, 0],
  ]);

  const out = join(project.path, "site");
  expect(await recount(["build", project.path, "--out", out])).toMatchObject({status: 0});
  const server = await serve(out);
  onTestFinished(server.close);
  for (const [name, wanted] of expected) {
    const built = await open(`${server.url}pages/${name}`);
    await expect.poll(() => shown(built)).toEqual(wanted);
    expect(await built.locator(".observablehq--error").count()).toBe(0);
  }
}, 600_000);
