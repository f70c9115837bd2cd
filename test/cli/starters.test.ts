import {readdirSync} from "node:fs";
import {describe, expect, onTestFinished, test} from "vitest";
import {starter} from "../../cli/init.js";
import {TEMPLATES} from "../../cli/new-project.js";
import {resolveModels} from "../../loaders/models/project-jobs.js";
import {readProject} from "../../loaders/project.js";
import {loadStudy, STUDY_IDS} from "../../src/studies/registry.js";
import {findingOf} from "../../src/study/figure.js";
import {folderWith} from "../support/cli.js";
import {importEntry, workspace} from "../support/in-process.js";

const STARTERS = [...STUDY_IDS, "custom"];

test("every study has a starter", async () => {
  expect(readdirSync(TEMPLATES)).toEqual(expect.arrayContaining(STARTERS));
  await expect(starter("nothing")).rejects.toThrow(/no starter "nothing".*custom/);
});

describe.each(STARTERS)("the %s starter", (name) => {
  test("has a finding, and can collect once its comments are taken off", async () => {
    const files = await starter(name);
    const yaml = String(files["recount.yaml"]).replace(/(?<=^## To ask models[\s\S]*)^# (?= |models:)/gm, "");
    const {path, remove} = folderWith({...files, "recount.yaml": yaml});
    onTestFinished(remove);
    const {entry, analysis} = await workspace.analyse(await importEntry(path), {settings: {resamples: 1000}});
    const {figures, headline} = await loadStudy(entry);
    expect(entry.origin.kind).toBe("simulated");
    expect(findingOf(figures[headline], analysis.estimates, analysis.settings)).toBeDefined();
    const {studies, models} = await readProject(path);
    expect(studies).toHaveLength(["compare", "custom"].includes(name) ? 1 : 2);
    if (studies[1]) await expect(workspace.job(path, studies[1], resolveModels(models))).resolves.toBeDefined();
  });
});
