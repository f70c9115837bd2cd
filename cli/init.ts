import {readdir, readFile} from "node:fs/promises";
import {join, resolve} from "node:path";
import {csvFormatRows} from "d3-dsv";
import {glob} from "tinyglobby";
import {loadStudy} from "../src/studies/registry.js";
import {InputError, quoted} from "../src/tables/input-error.js";
import {stack} from "../src/tables/raw-table.js";
import {type ProjectFiles, TEMPLATES, writeProject} from "./new-project.js";

/** As a share of the paper's data: enough for every figure, and small enough to open in a spreadsheet. */
const SIMULATED_SIZE = 0.04;

export async function run(given = ".", {study, from}: {study?: string; from?: string[]} = {}): Promise<void> {
  const folder = resolve(given);
  if (from) return (await import("./init-from.js")).initFrom(folder, from);
  await writeProject(folder, await starter(study ?? "ratings"));
  console.log(`Wrote a project with simulated data in ${folder}. There, run \`recount dev\` and edit recount.yaml.`);
}

/** A study's template, and its simulated rows where the template has none. */
export async function starter(name: string): Promise<ProjectFiles> {
  const names = (await readdir(TEMPLATES, {withFileTypes: true})).flatMap((one) => (one.isDirectory() ? one.name : []));
  if (!names.includes(name)) throw new InputError(`There is no starter ${quoted(name)}. Use ${names.join(", ")}.`);
  const paths = await glob("**", {cwd: join(TEMPLATES, name)});
  const files: ProjectFiles = paths.some((path) => path.startsWith("data/")) ? {} : await simulatedFiles(name);
  for (const path of paths) files[path] = await readFile(join(TEMPLATES, name, path));
  return files;
}

async function simulatedFiles(id: string): Promise<ProjectFiles> {
  const simulated = await (await loadStudy(id)).simulate?.({seed: 1, size: SIMULATED_SIZE});
  const files = Object.entries(simulated?.tables ?? {}).map(([table, parts]) => {
    const {columns, rowCount} = stack(table, parts);
    const cells = [...columns.values()];
    const rows = Array.from({length: rowCount}, (_, row) => cells.map((column) => String(column.at(row) ?? "")));
    return [`data/${table}.csv`, `${csvFormatRows([[...columns.keys()], ...rows])}\n`];
  });
  return Object.fromEntries(files);
}
