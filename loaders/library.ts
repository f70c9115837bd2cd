/** The package's main entry, for Node. */

import {resolve} from "node:path";
import {parseDesign} from "../src/analysis/design.js";
import type {Analysis} from "../src/engine/engine.js";
import {describeNumber, type PaperNumber} from "../src/publish/paper/report.js";
import type {View} from "../src/study/view.js";
import {InputError} from "../src/tables/input-error.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {buildAndCheck} from "./check.js";
import {withOwnStudy} from "./own-study.js";
import {manuscriptPath} from "./paper/published.js";
import {readProject} from "./project.js";
import {readSources} from "./sources.js";
import {withWorkspace} from "./workspace.js";

export * from "../src/studies/index.js";
export type {Analysis, PaperNumber};

/** Files, folders and globs, or the rows of the study's tables by name. */
export type Data = string | string[] | Record<string, readonly object[]>;

/** What `recount analyze` does: the same importers, checks and estimates. Bad input rejects with an `InputError`. */
export async function analyze(study: string, data: Data, view: View & {design?: object} = {}): Promise<Analysis> {
  const {preset = "recommended", settings = {}, filters} = view;
  const design = view.design && parseDesign(view.design);
  const sources = await sourcesOf(data);
  const spec = await withOwnStudy(process.cwd(), {study, sources: {}, tables: {}, preset, settings, design});
  return withWorkspace(async (workspace) => {
    const imported = await workspace.import({...spec, name: spec.study}, sources, {estimatesOnly: true});
    return (await workspace.analyse(imported, {filters})).analysis;
  });
}

/** What `recount check --paper` does: the verdict on each number in a manuscript, by default the one that the project names. */
export async function checkPaper(folder: string, manuscript?: string): Promise<PaperNumber[]> {
  const project = await readProject(resolve(folder));
  const path = manuscriptPath(project, manuscript);
  if (!path) throw new InputError("Name the manuscript, here or as `paper:` in the project.");
  return (await buildAndCheck(project, path)).checked.map(describeNumber);
}

async function sourcesOf(data: Data): Promise<Record<string, SourceFile[]>> {
  if (typeof data === "string" || Array.isArray(data)) return readSources(process.cwd(), {files: data});
  const files = Object.entries(data).map(([table, rows]) => [
    table,
    [{name: `${table}.json`, bytes: Buffer.from(JSON.stringify(rows))}],
  ]);
  return Object.fromEntries(files);
}
