import {cpSync, readFileSync} from "node:fs";
import {join} from "node:path";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test} from "vitest";
import {buildAndCheck} from "../../loaders/check.js";
import {readProject} from "../../loaders/project.js";
import {tally} from "../../src/publish/claims/claim.js";
import {folderWith, ROOT} from "../support/cli.js";
import {requirePublic, seedDownload} from "../support/public-data.js";

test.for([
  ["gsm8k", "experiments/gsm8k"],
  ["hanna", "ratings/hanna"],
  ["hanna-judge", "ratings/hanna"],
  ["llm-rubric", "ratings/llm-rubric"],
  ["who-do-llms-trust", "conformity-public"],
])("the claims of examples/%s match", async ([name, data], context) => {
  for (const file of globSync("**/*.{csv,tsv,jsonl}", {cwd: requirePublic(context, data), absolute: true}))
    seedDownload(file);
  const {judgements} = await buildAndCheck(await readProject(join(ROOT, "examples", name)));
  expect(judgements.filter(({verdict}) => verdict !== "match")).toEqual([]);
  expect(judgements.length).toBeGreaterThan(2);
});

test("on four of its 160 scenarios, the JANUS table is not recomputable", async (context) => {
  const excerpt = requirePublic(context, "distortion");
  const {path, remove} = folderWith({"recount.yaml": readFileSync(join(ROOT, "examples/janus/recount.yaml"))});
  onTestFinished(remove);
  cpSync(join(excerpt, "results"), join(path, "Janus/results"), {recursive: true});
  const {judgements} = await buildAndCheck(await readProject(path));
  expect(tally(judgements)).toBe("96 not recomputable");
  const present = judgements.filter(({claim}) => claim.by.model === "deepseek_chat");
  expect(present).toHaveLength(8);
  for (const {reason} of present)
    expect(reason).toMatch(/^The claim rests on [\d-]+ scenarios, and these data give [2-4]\.$/);
});
