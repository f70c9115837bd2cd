import {resolve} from "node:path";
import {withOwnStudy} from "../loaders/own-study.js";
import {isProject, projectFolder, readProject} from "../loaders/project.js";
import type {EntrySpec} from "../loaders/project-schema.js";
import {readSources} from "../loaders/sources.js";
import {withWorkspace} from "../loaders/workspace.js";
import {checkNamed} from "../src/engine/fragility.js";
import {loadStudy} from "../src/studies/registry.js";
import {type Preset, parseSetting} from "../src/study/settings.js";
import type {Filter} from "../src/study/view.js";
import {InputError, quoted} from "../src/tables/input-error.js";
import type {SourceFile} from "../src/tables/raw-table.js";
import {readsDesigns} from "../src/workbench/drop/recipe.js";
import {report} from "./report.js";

type Pairs = [string, string][];

interface Options {
  json?: boolean;
  all?: boolean;
  preset?: Preset;
  fragility?: string;
  set?: Pairs;
  only?: Pairs;
  without?: Pairs;
}

interface Found {
  folder: string;
  spec: EntrySpec;
  /** Where the files have been read already. */
  sources?: Record<string, SourceFile[]>;
}

export async function run(name: string, paths: string[], options: Options): Promise<void> {
  const {folder, spec, sources} = await findEntry(name, paths);
  const study = await loadStudy(spec);
  const changes = (options.set ?? []).map(([key, text]) => [key, parseSetting(study, key, text)]);
  const chosen = {
    ...spec,
    preset: options.preset ?? spec.preset,
    settings: {...spec.settings, ...Object.fromEntries(changes)},
  };
  const check = options.fragility === undefined ? undefined : checkNamed(study, options.fragility);
  const results = await withWorkspace(async (workspace) => {
    const imported = await workspace.import(chosen, sources ?? (await readSources(folder, spec.sources)), {
      estimatesOnly: true,
    });
    const view = {filters: filtersOf(options)};
    const whole = await workspace.analyse(imported, view);
    if (!check) return whole;
    const part = check.part(whole.analysis);
    if (!part) throw new InputError(check.figure.whenAbsent);
    return {
      ...whole,
      analysis: await (await workspace.engineFor(imported, {needsText: false})).analyse(spec.name, view, {part}),
    };
  });
  const {entry, analysis} = results;
  const tables = entry.tables.map(({name, read}) => ({name, read}));
  const json = {...analysis, study: study.id, preset: entry.preset, data: entry.origin, tables};
  console.log(
    options.json
      ? JSON.stringify(json, null, 1)
      : report(await loadStudy(entry), results, {check: check?.figure, isWhole: options.all}),
  );
}

async function findEntry(name: string, paths: string[]): Promise<Found> {
  const folder = projectFolder(paths[0]);
  if (paths.length > 1 || (paths.length === 1 && !isProject(folder))) {
    const spec = await withOwnStudy(process.cwd(), {study: name, sources: {files: paths}, tables: {}, settings: {}});
    return withProposal({folder: process.cwd(), spec: {...spec, name: spec.study, preset: "recommended"}}, paths);
  }
  const {studies} = await readProject(folder);
  const ofStudy = studies.filter(({study, own}) => study === name || own?.file === resolve(name));
  const spec = studies.find((entry) => entry.name === name) ?? ofStudy[0];
  const names = (entries: EntrySpec[]): string => entries.map((entry) => entry.name).join(", ");
  if (!spec) throw new InputError(`This project has no study ${quoted(name)}. It has: ${names(studies)}.`);
  if (ofStudy.length > 1 && spec.name !== name) {
    console.error(`Analysing ${spec.name}. For another, name it: ${names(ofStudy.slice(1))}.`);
  }
  return {folder, spec};
}

/** Files that come with no design get the one that their values suggest. */
async function withProposal({folder, spec}: Found, paths: string[]): Promise<Found> {
  if (!readsDesigns(await loadStudy(spec))) return {folder, spec};
  const {design, sources} = await (await import("./proposal.js")).propose(spec.study, folder, paths);
  if (!design) return {folder, spec, sources};
  const {recipe, summary} = design;
  const read = JSON.stringify(recipe.design ?? Object.values(recipe.tables)[0] ?? {});
  console.error(
    `${summary} They were read as ${read}\nTo change that, run \`recount init --from\` on them and edit its recount.yaml.\n`,
  );
  return {folder, spec: {...spec, ...recipe} as EntrySpec, sources};
}

function filtersOf({only = [], without = []}: Options): Record<string, Filter> {
  const valuesOf = (pairs: Pairs, column: string): string[] =>
    pairs.flatMap(([key, value]) => (key === column ? value : []));
  return Object.fromEntries(
    [...only, ...without].map(([column]) => {
      const [kept, dropped] = [valuesOf(only, column), valuesOf(without, column)];
      if (kept.length > 0 && dropped.length > 0)
        throw new InputError(`Give --only or --without for ${column}, not both.`);
      return [column, kept.length > 0 ? {only: kept} : {without: dropped}];
    }),
  );
}
