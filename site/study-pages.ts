import {existsSync} from "node:fs";
import {readFile} from "node:fs/promises";
import {dirname, join} from "node:path";
import {glob} from "tinyglobby";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import type {Project} from "../loaders/project.js";
import {importedBy} from "./code.js";

/** By path under Framework's root. */
export type StagedFiles = [string, Buffer][];

const BUILT_IN = join(PACKAGE_ROOT, "src/studies");

/**
 * A study keeps its pages and styles in its own folder, and Framework wants a page at its address. `page.md` serves
 * each of the study's entries, and `start.md` is a page for files that the reader brings.
 */
export async function studyPages({studies}: Project): Promise<StagedFiles> {
  const paths = new Map<string, string>();
  for (const file of await glob("*/{start.md,style.css}", {cwd: BUILT_IN}))
    paths.set(file.endsWith(".md") ? `${dirname(file)}.md` : `studies/${file}`, join(BUILT_IN, file));
  for (const {study, own} of studies) {
    const folder = own ? dirname(own.file) : join(BUILT_IN, study);
    paths.set(`${study}/[name].md`, join(existsSync(join(folder, "page.md")) ? folder : BUILT_IN, "page.md"));
    // Framework publishes those that the page refers to.
    for (const file of await glob("*.{png,jpg,jpeg,svg,webp}", {cwd: folder}))
      paths.set(`${study}/${file}`, join(folder, file));
    if (existsSync(join(folder, "style.css"))) paths.set(`studies/${study}/style.css`, join(folder, "style.css"));
  }
  const sheets = [...paths.keys()].filter((path) => path.endsWith(".css")).sort();
  const files: StagedFiles = [
    ["styles/studies.css", Buffer.from(sheets.map((sheet) => `@import url("../${sheet}");\n`).join(""))],
  ];
  for (const [path, file] of paths) files.push([path, await readFile(file)]);
  return files;
}

/** The file of each of the project's own studies, and of each module that such a study's page imports from beside it. */
export async function ownModules({studies}: Project): Promise<Map<string, string>> {
  const modules = new Map<string, string>();
  for (const {study, own} of studies) {
    if (!own) continue;
    modules.set(`studies/${study}/study`, own.file);
    const page = await readFile(join(dirname(own.file), "page.md"), "utf8").catch(() => "");
    for (const module of importedBy(`${study}/page.md`, page).filter((path) => path.startsWith(`${study}/`))) {
      const stem = join(dirname(own.file), module.slice(study.length));
      const file = [`${stem}.ts`, `${stem}.js`].find(existsSync);
      if (file) modules.set(module, file);
    }
  }
  return modules;
}
