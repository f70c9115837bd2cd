import {relative, resolve, sep} from "node:path";
import {readSources} from "../loaders/sources.js";
import {loadStudy} from "../src/studies/registry.js";
import {InputError, listed} from "../src/tables/input-error.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {FileSet} from "../src/workbench/drop/file-set.js";
import {type Recipe, recipeOf} from "../src/workbench/drop/recipe.js";

export interface Proposal {
  /** Absent where the study takes the files as they are. */
  design?: {recipe: Recipe; summary: string};
  /** Parsed already. */
  sources: Record<string, SourceFile[]>;
}

/** What the page's dialog would propose for these files, for a project in `folder`. */
export async function propose(id: string, folder: string, given: readonly string[]): Promise<Proposal> {
  const paths = given.map((path) => relative(folder, resolve(path)).replaceAll(sep, "/") || ".");
  const study = await loadStudy(id);
  const set = new FileSet(study);
  const {files} = await readSources(folder, {files: paths});
  const chosen = (await set.survey(files)).map((layout) => ({layout, choice: layout.proposed}));
  const layouts = chosen.flatMap(({layout, choice}) => (choice.use === "design" ? layout.id : []));
  const problem = chosen.find(({layout}) => layout.problem)?.layout.problem;
  if (problem) throw new InputError(problem);
  if (layouts.length === 0) return {sources: {files: set.parsed()}};
  const draft = set.draft(layouts);
  if ("problem" in draft) {
    throw new InputError(
      `No design could be read from ${paths.join(", ")}. ${draft.problem} Write it under \`design:\` in a recount.yaml.`,
    );
  }
  const recipe = recipeOf(study, chosen, {}, draft.designed, {namesFolders: false});
  const skipped = chosen.flatMap(({layout, choice}) => (choice.use === "skip" ? layout.names : []));
  const isWhole = chosen.length === layouts.length;
  const named = isWhole ? {...recipe, sources: {[draft.designed.table]: paths}} : recipe;
  const summary = `The files hold ${draft.shape}.${skipped.length > 0 ? ` Left out: ${listed(skipped, 4)}.` : ""}`;
  return {design: {recipe: named, summary}, sources: set.sourcesOf(recipe)};
}
