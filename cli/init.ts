import {existsSync} from "node:fs";
import {cp, readFile, writeFile} from "node:fs/promises";
import {join, resolve} from "node:path";
import {create} from "tar";
import {glob} from "tinyglobby";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {InputError, listed} from "../src/tables/input-error.js";

const TEMPLATE = join(PACKAGE_ROOT, "cli/template");
/** The workflow installs this, because Recount is on no registry and a paper should keep the version that it used. */
const PINNED_COPY = ".github/recount-workbench.tgz";
/** For editors. A project need have no node_modules to find it in. */
const SCHEMA = ".github/recount.schema.json";
const IGNORED = "node_modules/\ndist/\n.env\n";

export async function run(given = "."): Promise<void> {
  const folder = resolve(given);
  const files = [...(await glob("**", {cwd: TEMPLATE, dot: true})), PINNED_COPY, SCHEMA];
  const taken = files.filter((file) => existsSync(join(folder, file))).sort();
  if (taken.length > 0) throw new InputError(`${folder} already has ${listed(taken)}. Name a new folder.`);
  await cp(TEMPLATE, folder, {recursive: true});
  await cp(join(PACKAGE_ROOT, "recount.schema.json"), join(folder, SCHEMA));
  // Written here, because npm leaves a .gitignore out of a package.
  if (!existsSync(join(folder, ".gitignore"))) await writeFile(join(folder, ".gitignore"), IGNORED);
  const {files: shipped} = JSON.parse(await readFile(join(PACKAGE_ROOT, "package.json"), "utf8"));
  const parts = ["package.json", ...shipped].filter((part) => existsSync(join(PACKAGE_ROOT, part)));
  await create(
    {file: join(folder, PINNED_COPY), cwd: PACKAGE_ROOT, prefix: "package", gzip: true, portable: true},
    parts,
  );
  console.log(`Wrote a project with simulated data in ${folder}. There, run \`recount dev\` and edit recount.yaml.`);
}
