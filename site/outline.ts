import {readFile} from "node:fs/promises";
import {join} from "node:path";
import {glob} from "tinyglobby";
import type {Project} from "../loaders/project.js";
import {CLAIMS_FILE, MANIFEST_FILE, pagePath, resultsFile, tableFile, textlessFile} from "../src/publish/manifest.js";
import {MANUSCRIPT_FILE} from "../src/publish/paper/manuscript.js";
import {PROVENANCE_FILE} from "../src/publish/provenance.js";
import {loadStudy} from "../src/studies/registry.js";
import {exchangeFiles} from "../src/study/exchange.js";
import {groupBy} from "../src/study/group.js";

interface Link {
  name: string;
  path: string;
}

/** What Framework and the loader are told of a project, as site.json. */
export interface SiteOutline {
  folder: string;
  title: string;
  pages: {name: string; pages: Link[]}[];
  /** The names in results.zip. */
  files: string[];
  isAnonymous?: boolean;
}

export const OUTLINE_FILE = "site.json";

export async function outlineOf(project: Project): Promise<SiteOutline> {
  const studies = await Promise.all(project.studies.map(async (spec) => ({spec, study: await loadStudy(spec)})));
  const sections = [
    ...[...groupBy(studies, ({spec}) => spec.study).values()].map((own) => ({
      name: own[0].study.title,
      pages: own.map(({spec, study}) => ({
        name: spec.title ?? (own.length > 1 ? spec.name : study.title),
        path: pagePath(spec),
      })),
    })),
    {
      name: "Workbench",
      pages: [
        {name: "Notebook", path: "notebook"},
        {name: "Compare", path: "compare"},
      ],
    },
    {
      name: "Checks",
      pages: [
        ...(project.paper.file ? [{name: "Paper", path: "paper"}] : []),
        ...(project.claims.length > 0 ? [{name: "Claims", path: "claims"}] : []),
        {name: "Provenance", path: "provenance"},
      ],
    },
    {name: "Pages", pages: await ownPages(project.folder)},
  ];
  const files = studies.flatMap(({spec, study}) => [
    resultsFile(spec.name),
    ...Object.keys(study.tables).map((table) => tableFile(spec.name, table)),
    ...(study.fitTo ? Object.keys(study.tables).map((table) => textlessFile(spec.name, table)) : []),
    ...(spec.collect ? exchangeFiles(spec.name) : []),
  ]);
  return {
    folder: project.folder,
    title: project.title,
    pages: sections.filter(({pages}) => pages.length > 0),
    files: [MANIFEST_FILE, CLAIMS_FILE, PROVENANCE_FILE, ...(project.paper.file ? [MANUSCRIPT_FILE] : []), ...files],
    isAnonymous: project.isAnonymous,
  };
}

/** Named by their first heading. */
async function ownPages(folder: string): Promise<Link[]> {
  const files = (await glob("pages/**/*.md", {cwd: folder})).sort();
  return Promise.all(
    files.map(async (file) => {
      const path = file.slice(0, -".md".length);
      return {name: /^# +(.+?)\s*$/m.exec(await readFile(join(folder, file), "utf8"))?.[1] ?? path, path};
    }),
  );
}
