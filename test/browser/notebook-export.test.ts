import {cpSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {expect, onTestFinished, test} from "vitest";
import {parse} from "yaml";
import {serve} from "../../scripts/static-server.js";
import {open} from "../support/browser.js";
import {folderWith, ROOT, recount} from "../support/cli.js";
import {downloaded, idle, marksOf} from "../support/notebook.js";

const files = join(ROOT, "data/ratings-simulated");
const {models, studies} = parse(readFileSync(join(ROOT, "data/recount.yaml"), "utf8"));
const PROJECT = {
  version: 1,
  title: "Exported",
  models,
  studies: [
    {...studies[0], sources: {items: join(ROOT, "data/experiment-recorded/questions.csv")}},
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
  cpSync(join(ROOT, "data/responses/experiment-recorded"), join(project.path, "responses/experiment-recorded"), {
    recursive: true,
  });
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
    [3, 0, 3],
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
