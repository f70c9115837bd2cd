/** The package's main entry, for Node. */

import type {Analysis} from "../src/engine/engine.js";
import type {View} from "../src/study/view.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {withOwnStudy} from "./own-study.js";
import {readSources} from "./sources.js";
import {withWorkspace} from "./workspace.js";

export * from "../src/studies/index.js";
export type {Analysis};

/** Files, folders and globs, or the rows of the study's tables by name. */
export type Data = string | string[] | Record<string, readonly object[]>;

/** What `recount analyze` does: the same importers, checks and estimates. Bad input rejects with an `InputError`. */
export async function analyze(study: string, data: Data, view: View = {}): Promise<Analysis> {
  const {preset = "recommended", settings = {}, filters} = view;
  const sources = await sourcesOf(data);
  const spec = await withOwnStudy(process.cwd(), {study, sources: {}, tables: {}, preset, settings});
  return withWorkspace(async (workspace) => {
    const imported = await workspace.import({...spec, name: spec.study}, sources);
    return (await workspace.analyse(imported, {filters})).analysis;
  });
}

async function sourcesOf(data: Data): Promise<Record<string, SourceFile[]>> {
  if (typeof data === "string" || Array.isArray(data)) return readSources(process.cwd(), {files: data});
  const files = Object.entries(data).map(([table, rows]) => [
    table,
    [{name: `${table}.json`, bytes: Buffer.from(JSON.stringify(rows))}],
  ]);
  return Object.fromEntries(files);
}
