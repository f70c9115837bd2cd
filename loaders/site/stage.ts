import {existsSync, rmSync} from "node:fs";
import {mkdir, mkdtemp, readFile, rm, symlink, utimes, writeFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {tmpdir} from "node:os";
import {dirname, join} from "node:path";
import {glob} from "tinyglobby";
import {PACKAGE_ROOT} from "../paths.js";
import type {Project} from "../project.js";
import {chosenFigurePages, withEmbeds} from "./authors-pages.js";
import {OUTLINE_FILE, outlineOf} from "./outline.js";

const require = createRequire(import.meta.url);
const CONFIG_FILE = "observablehq.config.ts";

/**
 * A temporary folder that Framework runs in: Recount's pages with the project's own. Framework keeps its cache inside
 * its root and trusts it blindly, so every build and preview starts from a new one.
 */
export class Stage {
  /** What has been written, by path within the stage. */
  files = new Map<string, Buffer>();

  private constructor(readonly folder: string) {}

  static async create(): Promise<Stage> {
    const folder = await mkdtemp(join(tmpdir(), "recount-"));
    process.on("exit", () => rmSync(folder, {recursive: true, force: true}));
    await writeFile(join(folder, "package.json"), JSON.stringify({type: "module"}));
    await link(join(PACKAGE_ROOT, "loaders"), join(folder, "loaders"));
    // One by one, because an install may spread them over several node_modules folders.
    for (const name of Object.keys(require("../../package.json").dependencies)) {
      const places = (require.resolve.paths(name) ?? []).map((modules) => join(modules, name));
      await link(places.find(existsSync) as string, join(folder, "node_modules", name));
    }
    return new Stage(folder);
  }

  /** Writes only what has changed, so that a preview reloads no more than it must. */
  async sync(project: Project, isPreview: boolean): Promise<void> {
    const outline = await outlineOf(project, isPreview);
    const site = Buffer.from(JSON.stringify(outline));
    const wanted = new Map([
      ...(await readAll(PACKAGE_ROOT, "src/**", "")),
      ...(await chosenFigurePages(project)),
      ...(await readAll(project.folder, "pages/**", "src")).map(withEmbeds),
      [join("src", "data", "files.js"), Buffer.from(filesModule(outline.files))],
      [OUTLINE_FILE, site],
      [CONFIG_FILE, await readFile(join(PACKAGE_ROOT, CONFIG_FILE))],
    ]);
    // Framework reads its configuration again only when that file changes.
    if (!this.files.get(OUTLINE_FILE)?.equals(site)) this.files.delete(CONFIG_FILE);
    for (const path of this.files.keys()) if (!wanted.has(path)) await rm(join(this.folder, path));
    for (const [path, bytes] of wanted) {
      if (this.files.get(path)?.equals(bytes)) continue;
      await mkdir(dirname(join(this.folder, path)), {recursive: true});
      await writeFile(join(this.folder, path), bytes);
    }
    this.files = wanted;
  }

  /** A preview runs a loader again only when the loader itself is newer than its output. */
  async invalidateData(): Promise<void> {
    await rm(join(this.folder, "src/.observablehq/cache/data"), {recursive: true, force: true});
    await utimes(join(this.folder, "src/data/results.zip.ts"), new Date(), new Date());
  }
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), {recursive: true});
  await symlink(target, path, "junction");
}

async function readAll(folder: string, pattern: string, into: string): Promise<[string, Buffer][]> {
  const paths = await glob(pattern, {cwd: folder, ignore: ["**/*.d.ts", "**/*.as.ts"]});
  return Promise.all(paths.map(async (path) => [join(into, path), await readFile(join(folder, path))]));
}

function filesModule(names: string[]): string {
  const entries = names.map(
    (name) => `  ${JSON.stringify(name)}: FileAttachment(${JSON.stringify(`./results/${name}`)}).href,\n`,
  );
  const pdf = 'export const PDF_WRITER = FileAttachment("./pdf-writer.js").href;\n';
  return `import {FileAttachment} from "observablehq:stdlib";\n\nexport const FILES = {\n${entries.join("")}};\n${pdf}`;
}
