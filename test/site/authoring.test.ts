import {expect, test} from "vitest";
import {sha256} from "../../loaders/hash.js";
import {readProject} from "../../loaders/project.js";
import {provenanceOf} from "../../loaders/provenance.js";
import {recount} from "../support/cli.js";
import {workspace} from "../support/in-process.js";
import {templateProject} from "../support/template.js";

test("an unknown figure is refused, with the choices", async () => {
  const {path, edit} = templateProject();
  edit("recount.yaml", (text) => text.replace("models, gain]", "gains]"));
  const {folder, studies} = await readProject(path);
  await expect(workspace.build(folder, studies[0])).rejects.toThrow(
    /line \d+: .*no figure "gains".*calibration, readers/,
  );
});

test("the same inputs in another folder give the same provenance, and so the same tables and estimates", async () => {
  const projects = [templateProject(), templateProject()];
  const records = [];
  for (const {path} of projects) {
    const project = await readProject(path);
    records.push(provenanceOf(project, [await workspace.build(path, project.studies[0])]));
  }
  expect(JSON.stringify(records[1])).toBe(JSON.stringify(records[0]));
  const text = projects[0].read("data/human_ratings.csv");
  const input = {name: "human_ratings", bytes: text.length, sha256: [sha256(text)], rows: 734};
  expect(records[0].entries[0].inputs).toContainEqual(input);
  expect(records[0].entries[0].settings).toMatchObject({seed: 1, resample_seed: 1, resamples: 5000});
});

test("no name of a file or a folder is published", async () => {
  const {path, write, read, edit} = templateProject();
  const [header, ...rows] = read("data/human_ratings.csv").trim().split("\n");
  write("people/p-3141_survey.csv", [header, ...rows.slice(0, 300)].join("\n"));
  write("people/p-2718_survey.csv", [header, ...rows.slice(300)].join("\n"));
  write("more/p-1618_notes.csv", "a,b\n1,2\n");
  edit("recount.yaml", (text) => text.replace("data/human_ratings.csv", "people/*.csv\n      files: more"));
  const project = await readProject(path);
  const built = await workspace.build(path, project.studies[0]);
  const {entries} = provenanceOf(project, [built]);
  expect(entries[0].inputs).toContainEqual(expect.objectContaining({name: "human_ratings", rows: 734}));
  expect(built.analysis.excluded).toContainEqual({table: "files", reason: "in a file that fits no table", count: 1});
  expect(JSON.stringify([entries, built.entry, built.analysis])).not.toMatch(/p-\d{4}|people\/|more\//);
});

test("init overwrites nothing", async () => {
  const {path, write, read} = templateProject();
  write("recount.yaml", "mine");
  expect(await recount(["init", path])).toMatchObject({status: 1, stderr: expect.stringContaining("already has")});
  expect(read("recount.yaml")).toBe("mine");
});
