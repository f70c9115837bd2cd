import {existsSync} from "node:fs";
import {mkdir, readFile, writeFile} from "node:fs/promises";
import {dirname, join} from "node:path";
import {create} from "tar";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {InputError, listed} from "../src/tables/input-error.js";

export const TEMPLATES = join(PACKAGE_ROOT, "cli/templates");

export type ProjectFiles = Record<string, string | Uint8Array>;

const IGNORED = "node_modules/\ndist/\n.env\n";
const LOCK = "package-lock.json";

/** Writes a new project's files, by relative path, with the workflow that publishes it. Nothing is overwritten. */
export async function writeProject(folder: string, own: ProjectFiles): Promise<void> {
  const files: ProjectFiles = {
    ...own,
    ".github/workflows/pages.yml": await readFile(join(TEMPLATES, "pages.yml")),
    // The workflow installs this, because Recount is on no registry and a paper should keep the version that it used.
    ".github/recount-workbench.tgz": await packedCopy(),
    // For editors. A project need have no node_modules to find it in.
    ".github/recount.schema.json": await readFile(join(PACKAGE_ROOT, "recount.schema.json")),
    // Not among the templates, because npm leaves a .gitignore out of a package.
    ...(!existsSync(join(folder, ".gitignore")) && {".gitignore": IGNORED}),
  };
  const taken = Object.keys(files).filter((file) => existsSync(join(folder, file)));
  if (taken.length > 0) throw new InputError(`${folder} already has ${listed(taken.sort())}. Name a new folder.`);
  for (const [name, content] of Object.entries(files)) {
    await mkdir(dirname(join(folder, name)), {recursive: true});
    await writeFile(join(folder, name), content, {flag: "wx"});
  }
}

/** npm packs no lock file at a package's root, so Recount's travels in lib/. A checkout's own is the newer one. */
async function packedCopy(): Promise<Uint8Array> {
  const {files: shipped} = JSON.parse(await readFile(join(PACKAGE_ROOT, "package.json"), "utf8"));
  const parts = ["package.json", ...shipped, LOCK].filter((part) => existsSync(join(PACKAGE_ROOT, part)));
  const archive = create(
    {
      cwd: PACKAGE_ROOT,
      prefix: "package",
      gzip: true,
      portable: true,
      filter: (path) => path !== `lib/${LOCK}` || !parts.includes(LOCK),
      onWriteEntry: (entry) => {
        if (entry.path === LOCK) entry.path = `lib/${LOCK}`;
      },
    },
    parts,
  );
  return archive.concat();
}
