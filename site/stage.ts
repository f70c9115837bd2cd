import {existsSync, rmSync} from "node:fs";
import {mkdir, mkdtemp, readFile, rm, symlink, utimes, writeFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {tmpdir} from "node:os";
import {dirname, join, posix, sep} from "node:path";
import {glob} from "tinyglobby";
import {sha256} from "../loaders/hash.js";
import {exitOnInterrupt} from "../loaders/interrupts.js";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import type {Project} from "../loaders/project.js";
import {bundleCode, type Code, filesModule, importedBy, standIn} from "./code.js";
import {withEmbeds} from "./embeds.js";
import {OUTLINE_FILE, outlineOf} from "./outline.js";

const require = createRequire(import.meta.url);
const CONFIG_FILE = "observablehq.config.ts";
/** Every site offers it, for scripts that drive an analysis. */
const SESSION = "workbench/session";

/**
 * A temporary folder that Framework runs in: Recount's pages with the project's own. Framework keeps its cache inside
 * its root and trusts it blindly, so every build and preview starts from a new one.
 */
export class Stage {
  /** What has been written, by path within the stage. */
  private files = new Map<string, Buffer>();
  private bundled?: {key: string; code: Code};

  private constructor(readonly folder: string) {}

  static async create(): Promise<Stage> {
    const folder = await mkdtemp(join(tmpdir(), "recount-"));
    process.on("exit", () => rmSync(folder, {recursive: true, force: true}));
    exitOnInterrupt();
    await writeFile(join(folder, "package.json"), JSON.stringify({type: "module"}));
    for (const name of ["loaders", "site"]) await link(join(PACKAGE_ROOT, name), join(folder, name));
    // One by one, because an install may spread them over several node_modules folders.
    for (const name of Object.keys(require("../package.json").dependencies)) {
      const places = (require.resolve.paths(name) ?? []).map((modules) => join(modules, name));
      await link(places.find(existsSync) as string, join(folder, "node_modules", name));
    }
    return new Stage(folder);
  }

  /** Writes only what has changed, so that a preview reloads no more than it must. */
  async sync(project: Project, isPreview: boolean): Promise<Code> {
    const outline = await outlineOf(project, isPreview);
    const site = Buffer.from(JSON.stringify(outline));
    const own = await readAll(PACKAGE_ROOT, "src/**", "");
    const isBrowserCode = ([path]: [string, Buffer]): boolean => /^src\/(?!data\/).*\.ts$/.test(path);
    const pages = [
      ...withStudiesPlaced(own.filter((file) => !isBrowserCode(file))),
      ...(await readAll(project.folder, "pages/**", "src")).map(withEmbeds),
    ];
    const {code, imported} = await this.bundle(own.filter(isBrowserCode), pages);
    const wanted = new Map([
      ...pages,
      ...[...code.files].map(([name, bytes]) => [`src/${code.folder}/${name}`, bytes] as const),
      ...imported.map((module) => [`src/${module}.js`, Buffer.from(standIn(code, module))] as const),
      ["src/data/files.js", Buffer.from(filesModule(code, outline.files))],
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
    return code;
  }

  private async bundle(
    sources: [string, Buffer][],
    pages: [string, Buffer][],
  ): Promise<{code: Code; imported: string[]}> {
    const underRoot = (path: string): string => path.replaceAll(sep, "/").slice("src/".length);
    const modules = sources.map(([path]) => underRoot(path).slice(0, -".ts".length));
    const scripts = pages.filter(([path]) => /\.(md|js|ts)$/.test(path));
    const imported = importedBy(
      new Map(scripts.map(([path, bytes]) => [underRoot(path), String(bytes)])),
      new Set(modules),
    );
    const key = sha256(Buffer.concat([Buffer.from(String(imported)), ...sources.map(([, bytes]) => bytes)]));
    if (this.bundled?.key !== key) {
      const workers = modules.filter((module) => module.endsWith("-worker"));
      this.bundled = {key, code: await bundleCode([...new Set([...imported, SESSION])], workers)};
    }
    return {code: this.bundled.code, imported};
  }

  /** A preview runs a loader again only when the loader itself is newer than its output. */
  async invalidateData(): Promise<void> {
    await rm(join(this.folder, "src/.observablehq/cache/data"), {recursive: true, force: true});
    await utimes(join(this.folder, "src/data/results.zip.ts"), new Date(), new Date());
  }
}

/**
 * A study keeps its pages and styles in its own folder, and Framework wants a page at its address. `page.md` serves
 * each of the study's entries, and `start.md` is a page for files that the reader brings.
 */
function withStudiesPlaced(files: [string, Buffer][]): [string, Buffer][] {
  const sheets = files.flatMap(([path]) => /^src\/(studies\/[^/]+\/style\.css)$/.exec(path)?.[1] ?? []);
  const placed = files.map(([path, bytes]): [string, Buffer] => [
    path
      .replace(/^src\/studies\/([^/]+)\/page\.md$/, "src/$1/[name].md")
      .replace(/^src\/studies\/([^/]+)\/start\.md$/, "src/$1.md"),
    bytes,
  ]);
  const imports = sheets.map((sheet) => `@import url("../${sheet}");\n`);
  return [...placed, ["src/styles/studies.css", Buffer.from(imports.join(""))]];
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), {recursive: true});
  await symlink(target, path, "junction");
}

async function readAll(folder: string, pattern: string, into: string): Promise<[string, Buffer][]> {
  const paths = (await glob(pattern, {cwd: folder, ignore: ["**/*.d.ts", "**/*.as.ts"]})).sort();
  return Promise.all(paths.map(async (path) => [posix.join(into, path), await readFile(join(folder, path))]));
}
