import {readFile} from "node:fs/promises";
import {join} from "node:path";
import {zipSync} from "fflate";
import {type Content, hashOf, isKept} from "../loaders/content.js";
import {sha256} from "../loaders/hash.js";
import {publishedManuscript} from "../loaders/paper/published.js";
import {type Project, paperOf, readProject} from "../loaders/project.js";
import {provenanceOf, resultsBytes} from "../loaders/provenance.js";
import {type BuiltEntry, withWorkspace} from "../loaders/workspace.js";
import type {Claim} from "../src/publish/claims/claim.js";
import {authorsHeadline} from "../src/publish/headline.js";
import {
  CLAIMS_FILE,
  type Headline,
  MANIFEST_FILE,
  type Manifest,
  type Results,
  resultsFile,
  tableFile,
  textlessFile,
} from "../src/publish/manifest.js";
import {MANUSCRIPT_FILE, type Manuscript} from "../src/publish/paper/manuscript.js";
import {PROVENANCE_FILE, type Provenance} from "../src/publish/provenance.js";
import {firstDrawn, summaryFigures} from "../src/publish/summary.js";
import {loadStudy} from "../src/studies/registry.js";
import {select} from "../src/study/estimate.js";
import {findingOf} from "../src/study/figure.js";
import {OUTLINE_FILE, type SiteOutline} from "./outline.js";

export type Files = Record<string, Content>;

const json = (value: Manifest | Claim[] | Manuscript | Provenance): Uint8Array => Buffer.from(JSON.stringify(value));

/** Every entry's tables and default estimates. Unchanged entries come from the cache. */
export function buildEntries(project: Project): Promise<BuiltEntry[]> {
  return withWorkspace(async (workspace) => {
    const entries: BuiltEntry[] = [];
    for (const spec of project.studies) entries.push(await workspace.build(project.folder, spec));
    return entries;
  });
}

/** The project that a stage names. */
export async function stagedProject(stage: string): Promise<Project> {
  const {folder, isAnonymous}: SiteOutline = JSON.parse(await readFile(join(stage, OUTLINE_FILE), "utf8"));
  return {...(await readProject(folder)), isAnonymous};
}

/** The site's data, as Framework's data loader gives it. The build copies the tables of long texts itself, which spares five copies. */
export async function archiveForStage(): Promise<Uint8Array> {
  const project = await stagedProject(".");
  const files = Object.entries(withVersion(await resultFiles(project, await buildEntries(project))));
  return zipSync(Object.fromEntries(files.flatMap(([name, file]) => (isKept(file) ? [] : [[name, file]]))), {level: 0});
}

/** Adds, last, a file that changes whenever another does. */
export function withVersion(files: Files): Files {
  const version = JSON.stringify(Object.entries(files).map(([name, file]) => [name, hashOf(file)]));
  return {...files, "version.txt": Buffer.from(sha256(version))};
}

export async function resultFiles(project: Project, entries: readonly BuiltEntry[]): Promise<Files> {
  return Object.assign({}, ...entries.map(entryFiles), {
    ...(project.paper.file && {[MANUSCRIPT_FILE]: json(await publishedManuscript(project))}),
    [CLAIMS_FILE]: json(project.claims),
    [PROVENANCE_FILE]: json(provenanceOf(project, entries)),
    [MANIFEST_FILE]: json(await manifestOf(project, entries)),
  });
}

/** The results come last, because a page that has them asks for the rest. */
export function entryFiles({entry, analysis, levels, parquet, textless, exchanges}: BuiltEntry): Files {
  const tables = Object.entries(parquet).flatMap(([table, bytes]) => [
    [tableFile(entry.name, table), bytes],
    ...(entry.design ? [[textlessFile(entry.name, table), textless?.[table] ?? new Uint8Array()]] : []),
  ]);
  return {
    ...exchanges,
    ...Object.fromEntries(tables),
    [resultsFile(entry.name)]: resultsBytes({entry, analysis, levels}),
  };
}

export async function manifestOf(project: Project, entries: readonly Results[]): Promise<Manifest> {
  return {...paperOf(project), entries: await Promise.all(entries.map(headlineOf))};
}

/** The study's own headline or, where the data cannot give it, the first figure that they can. The authors' words come first. */
async function headlineOf({entry, analysis}: Results): Promise<Headline> {
  const study = await loadStudy(entry);
  const {estimates, settings} = analysis;
  const figure = firstDrawn(study, entry, analysis, [study.headline, ...summaryFigures(study, entry, analysis)]);
  const finding = authorsHeadline(study, entry, estimates) ?? findingOf(study.figures[figure], estimates, settings);
  return {entry, figure, finding, analysis: {...analysis, estimates: select(estimates, study.figures[figure].shows)}};
}
