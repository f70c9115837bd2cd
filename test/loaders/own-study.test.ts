import {join} from "node:path";
import {csvParse} from "d3-dsv";
import {expect, test} from "vitest";
import {withOwnLine} from "../../loaders/own-study.js";
import {readProject} from "../../loaders/project.js";
import {provenanceOf} from "../../loaders/provenance.js";
import {workspace} from "../support/in-process.js";
import {templateProject} from "../support/template.js";

const STUDY = "calibration/study.ts";

async function build(path) {
  const project = await readProject(path);
  const built = await workspace.build(path, project.studies[0]).catch((error) => Promise.reject(withOwnLine(error)));
  return {project, built};
}

test("a project's own study runs in the workers, under settings and filters, and publishes no path", async () => {
  const {path, write, read} = templateProject("custom");
  expect(read(STUDY).split("\n").length).toBeLessThan(80);
  // By hand: one bin is off by 1 − 0.3, and another by 1 − (0.9 + 1.0); the third answer's bin is off by 1 − 0.5.
  write("data/answers.csv", "model,item,confidence,correct\na,1,0.3,1\na,2,0.9,0\na,3,0.5,1\na,4,1,1\nb,1,0.5,0\n");
  const {project, built} = await build(path);
  expect(built.analysis.estimates).toMatchObject([
    {measure: "ece", by: {model: "a"}, value: expect.closeTo((0.7 + 0.9 + 0.5) / 4, 12), n: 4},
    {by: {model: "b"}, value: 0.5, lo: null},
  ]);
  const {analysis} = await workspace.analyse(built, {settings: {bins: 1}, filters: {model: {only: ["a"]}}});
  expect(analysis.estimates.map(({value}) => value)).toEqual([expect.closeTo((3 - 2.7) / 4, 12)]);
  expect(JSON.stringify([built.entry, provenanceOf(project, [built])])).not.toMatch(/recount test|study\.ts/);
});

test("a change in a file that the study imports is never served from the cache", async () => {
  const {path, write, edit, read} = templateProject("custom");
  edit(STUDY, (text) => `import {BINS} from "../shared.js";\n${text.replace("default(5)", "default(BINS)")}`);
  write("shared.ts", "export const BINS: number = 5;");
  await build(path);
  write("shared.ts", "export const BINS: number = 1;");
  const rows = csvParse(read("data/answers.csv")).filter(({model}) => model === "model-c");
  const gap = rows.reduce((total, {correct, confidence}) => total + (correct - confidence), 0) / rows.length;
  expect((await build(path)).built.analysis.estimates[2].value).toBeCloseTo(Math.abs(gap), 12);
});

test.each([
  ["its syntax", 'title: "Calibration",', 'title "Calibration",', /Expected "}"/],
  ["an import", "{compact,", "{compacted as compact,", /No matching export in Recount for import "compacted"/],
  ["a module of Node's", 'import * as z from "zod";', 'import "node:fs"; import * as z from "zod";', /browser/],
  ["a job, in a worker", "item.codes", "item.cods.length", /reading 'length'/],
  ["a finding", "worst.by.model", "worst.keys.model", /reading 'model'/],
])("a mistake in %s gives the file and the line", async (_, right, wrong, problem) => {
  const {path, edit, read} = templateProject("custom");
  const line =
    read(STUDY)
      .split("\n")
      .findIndex((text) => text.includes(right)) + 1;
  edit(STUDY, (text) => text.replace(right, wrong));
  const error = await build(path).catch((caught) => caught);
  expect(error).toMatchObject({name: "InputError", message: expect.stringMatching(problem)});
  expect(error.message).toContain(`${join("calibration", "study.ts")}, line ${line}: `);
});

test.each([
  ['key: ["model", "item"]', 'key: ["model", "id"]', /study\.ts, line \d+: tables\.answers\.key: "id" is none of/],
  ['unit: "fraction"', 'unit: "share"', /study\.ts, line \d+: measures\.ece\.unit: /],
  ['id: "calibration"', 'id: "belief"', /study\.ts: Recount has a study with the id "belief"/],
  ["export const study", "export const mine", /study\.ts: it must `export const study/],
  ['estimate("ece"', 'estimate("eec"', /study\.ts, line 44: an estimate has the measure "eec"/],
  ["FROM answers WHERE", "FROM answer WHERE", /study\.ts, line 70: the SQL of `evidence` failed/],
  [
    "  settings,\n",
    '  settings,\n  inputs: () => ({answers: "SELECT modl FROM answers"}),\n',
    /study\.ts, line 34: The SQL.*modl/s,
  ],
])("a study with another %s is refused", async (right, wrong, message) => {
  const {path, edit} = templateProject("custom");
  edit(STUDY, (text) => text.replace(right, wrong));
  await expect(build(path)).rejects.toThrow(message);
});

test("a project's own study can build on the analysis core, and on any shared module", async () => {
  const {path, write, edit} = templateProject("experiment");
  write(
    "mine.ts",
    `import {parseDesign, studyOfDesign} from "recount-workbench/analysis";
    import {plural} from "recount-workbench/src/study/format.js";
    export const studyFor = (design) =>
      studyOfDesign({id: "mine", title: plural(2, "model"), question: "Which is better?"}, parseDesign(design));`,
  );
  const builtIn = (await build(path)).built;
  edit("recount.yaml", (text) => text.replace("study: experiment", "study: ./mine.ts").replace(/ +title: Do.*\n/, ""));
  const {built} = await build(path);
  expect([built.entry.title, built.analysis.estimates]).toEqual(["2 models", builtIn.analysis.estimates]);
});
