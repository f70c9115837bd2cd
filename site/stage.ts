import {existsSync, mkdtempSync, readFileSync, rmSync} from "node:fs";
import {mkdir, readFile, rm, symlink, writeFile} from "node:fs/promises";
import {createRequire} from "node:module";
import {tmpdir} from "node:os";
import {dirname, join} from "node:path";
import {transform} from "esbuild";
import {glob} from "tinyglobby";
import {sha256} from "../loaders/hash.js";
import {exitOnInterrupt} from "../loaders/interrupts.js";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import type {Project} from "../loaders/project.js";
import {cached} from "../loaders/results-cache.js";
import {bundleCode, type Code, filesModule, importedBy, standIn} from "./code.js";
import {withEmbeds} from "./embeds.js";
import {OUTLINE_FILE, outlineOf, type SiteOutline} from "./outline.js";
import {ownModules, type StagedFiles, studyPages} from "./study-pages.js";

const require = createRequire(import.meta.url);
/** Staged as JavaScript, which spares Framework a TypeScript loader on every request. */
const CONFIG_FILE = "observablehq.config.js";
/** Every site offers it, for scripts that drive an analysis. */
const SESSION = "workbench/session";

/**
 * A temporary folder that Framework runs in: Recount's pages with the project's own. Framework keeps its cache inside
 * its root and trusts it blindly, so every build and preview starts from a new one.
 */
export class Stage {
  /** What has been written, by path within the stage. */
  private files = new Map<string, Buffer>();
  private outline?: string;
  private bundled?: {key: string; code: Code};

  private constructor(readonly folder: string) {}

  static async create(): Promise<Stage> {
    exitOnInterrupt();
    const folder = mkdtempSync(join(tmpdir(), "recount-"));
    process.on("exit", () => rmSync(folder, {recursive: true, force: true}));
    await writeFile(join(folder, "package.json"), JSON.stringify({type: "module"}));
    for (const name of ["loaders", "site"]) await link(join(PACKAGE_ROOT, name), join(folder, name));
    // One by one, because an install may spread them over several node_modules folders.
    for (const name of Object.keys(require("../package.json").dependencies)) {
      const places = (require.resolve.paths(name) ?? []).map((modules) => join(modules, name));
      await link(places.find(existsSync) as string, join(folder, "node_modules", name));
    }
    return new Stage(folder);
  }

  async writeOutline(project: Project): Promise<SiteOutline> {
    const outline = await outlineOf(project);
    const text = JSON.stringify(outline);
    if (text === this.outline) return outline;
    this.outline = text;
    await writeFile(join(this.folder, OUTLINE_FILE), text);
    // Framework reads its configuration again only when that file changes.
    const config = await transform(await readFile(join(PACKAGE_ROOT, "observablehq.config.ts")), {loader: "ts"});
    await writeFile(join(this.folder, CONFIG_FILE), config.code);
    return outline;
  }

  /** Writes only what has changed, so that a preview reloads no more than it must. */
  async sync(project: Project, isPreview: boolean): Promise<Code> {
    const outline = await this.writeOutline(project);
    const recount = await readAll(join(PACKAGE_ROOT, "src"), "**");
    const isBrowserCode = ([path]: [string, Buffer]): boolean => /^(?!data\/).*\.ts$/.test(path);
    // A preview's results are written file by file, as they come, and need no loader.
    const isPlaced = ([path]: [string, Buffer]): boolean =>
      !path.startsWith("studies/") && !(isPreview && path.startsWith("data/"));
    const pages = [
      ...recount.filter((file) => !isBrowserCode(file) && isPlaced(file)),
      ...(await studyPages(project)),
      ...(await readAll(project.folder, "pages/**")),
    ].map(withEmbeds);
    const {code, imported} = await this.bundle(recount.filter(isBrowserCode), pages, await ownModules(project));
    const underRoot: StagedFiles = [
      ...pages,
      ...[...code.files].map(([name, bytes]): StagedFiles[0] => [`${code.folder}/${name}`, bytes]),
      ...imported.map((module): StagedFiles[0] => [`${module}.js`, Buffer.from(standIn(code, module))]),
      ["data/files.js", Buffer.from(filesModule(code, outline.files))],
    ];
    const wanted = new Map(underRoot.map(([path, bytes]) => [`src/${path}`, bytes]));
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
    sources: StagedFiles,
    pages: StagedFiles,
    own: ReadonlyMap<string, string>,
  ): Promise<{code: Code; imported: string[]}> {
    const modules = sources.map(([path]) => path.slice(0, -".ts".length));
    const imported = [
      ...new Set(pages.flatMap(([path, bytes]) => (/\.(md|js|ts)$/.test(path) ? importedBy(path, String(bytes)) : []))),
    ]
      .filter((module) => own.has(module) || modules.includes(module))
      .sort();
    const key = sha256(Buffer.concat([Buffer.from(String(imported)), ...sources.map(([, bytes]) => bytes)]));
    // Only the bundler knows which files a project's own code imports.
    if (this.bundled?.key !== key || own.size > 0) {
      const workers = modules.filter((module) => module.endsWith("-worker"));
      const bundle = (): Promise<Code> => bundleCode([...imported, SESSION], workers, own);
      this.bundled = {key, code: await (own.size > 0 ? bundle() : cached(`code ${imported}`, key, bundle))};
    }
    return {code: this.bundled.code, imported};
  }
}

async function link(target: string, path: string): Promise<void> {
  await mkdir(dirname(path), {recursive: true});
  await symlink(target, path, "junction");
}

async function readAll(folder: string, pattern: string): Promise<StagedFiles> {
  const paths = (await glob(pattern, {cwd: folder, ignore: ["**/*.d.ts", "**/*.as.ts"]})).sort();
  // For hundreds of small files, the promises would cost more than the reading.
  return paths.map((path) => [path, readFileSync(join(folder, path))]);
}
