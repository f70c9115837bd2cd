import {readFile} from "node:fs/promises";
import {zipSync} from "fflate";
import {sha256} from "../loaders/hash.js";
import {type Project, paperOf, readProject} from "../loaders/project.js";
import {provenanceOf, resultsBytes} from "../loaders/provenance.js";
import {type BuiltEntry, withWorkspace} from "../loaders/workspace.js";
import type {Claim} from "../src/publish/claims/claim.js";
import {
  CLAIMS_FILE,
  type Failure,
  type Headline,
  MANIFEST_FILE,
  type Manifest,
  type Results,
  resultsFile,
  tableFile,
} from "../src/publish/manifest.js";
import {PROVENANCE_FILE, type Provenance} from "../src/publish/provenance.js";
import {loadStudy} from "../src/studies/registry.js";
import {select} from "../src/study/estimate.js";
import {findingOf} from "../src/study/figure.js";
import {messageOf} from "../src/tables/input-error.js";
import {OUTLINE_FILE, type SiteOutline} from "./outline.js";

type Files = Record<string, Uint8Array>;

const json = (value: Manifest | Claim[] | Provenance | Failure): Uint8Array => Buffer.from(JSON.stringify(value));

/** Every entry's tables and default estimates. Unchanged entries come from the cache. */
export function buildEntries(project: Project): Promise<BuiltEntry[]> {
  return withWorkspace(async (workspace) => {
    const entries: BuiltEntry[] = [];
    for (const spec of project.studies) entries.push(await workspace.build(project.folder, spec));
    return entries;
  });
}

/** The site's data, for the project that the stage in the working folder names. */
export async function archiveForStage(): Promise<Uint8Array> {
  const outline: SiteOutline = JSON.parse(await readFile(OUTLINE_FILE, "utf8"));
  const files = await readProject(outline.folder)
    .then((project) => siteFiles({...project, isAnonymous: outline.isAnonymous}))
    .catch((error): Files => {
      if (!outline.isPreview) throw error;
      console.error(`error: ${messageOf(error)}`);
      return Object.fromEntries(outline.files.map((name) => [name, json({error: messageOf(error)})]));
    });
  const version = JSON.stringify(Object.entries(files).map(([name, bytes]) => [name, sha256(bytes)]));
  return zipSync({...files, "version.txt": Buffer.from(sha256(version))}, {level: 0});
}

async function siteFiles(project: Project): Promise<Files> {
  const entries = await buildEntries(project);
  const files: Files = {
    [MANIFEST_FILE]: json({...paperOf(project), entries: await Promise.all(entries.map(headlineOf))}),
    [CLAIMS_FILE]: json(project.claims),
    [PROVENANCE_FILE]: json(provenanceOf(project, entries)),
  };
  for (const {entry, analysis, levels, parquet, exchanges} of entries) {
    Object.assign(files, exchanges);
    files[resultsFile(entry.name)] = resultsBytes({entry, analysis, levels});
    for (const [table, bytes] of Object.entries(parquet)) files[tableFile(entry.name, table)] = bytes;
  }
  return files;
}

/** The study's own headline or, where the data cannot give it, the first figure that they can. */
async function headlineOf({entry, analysis}: Results): Promise<Headline> {
  const {figures, headline} = await loadStudy(entry);
  const {estimates, settings} = analysis;
  const candidates = [headline, ...Object.keys(figures)].filter((id) => entry.figures?.includes(id) ?? true);
  const figure = candidates.find((id) => findingOf(figures[id], estimates, settings)) ?? candidates[0];
  const finding = findingOf(figures[figure], estimates, settings);
  return {entry, figure, finding, analysis: {...analysis, estimates: select(estimates, figures[figure].shows)}};
}
