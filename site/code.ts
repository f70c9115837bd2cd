import {basename, posix} from "node:path";
import {build} from "esbuild";
import {sha256} from "../loaders/hash.js";
import {PACKAGE_ROOT} from "../loaders/paths.js";

/**
 * Recount's browser code, bundled by esbuild. Left to Framework, it is hundreds of files with no tree shaking: slow to
 * build and slow to load. Pages still import modules by their paths, and find a stand-in of two lines at each.
 */
export interface Code {
  /** Under Framework's root, and under _file/ in the site. Its name changes with its contents. */
  folder: string;
  /** By name within the folder. */
  files: Map<string, Buffer>;
  /** By path under src/, without the extension: each module that pages import, or that is loaded on demand. */
  modules: Map<string, {exports: string[]; needs: string[]}>;
}

const OPTIONS = {
  absWorkingDir: PACKAGE_ROOT,
  loader: {".wasm": "file", ".ttf": "file"},
  outdir: "code",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  tsconfigRaw: {},
  write: false,
  logLevel: "error",
} as const;

/** The modules that pages and their own scripts import, of those in `available`. Keys are paths under the root. */
export function importedBy(pages: Map<string, string>, available: Set<string>): string[] {
  const imported = [...pages].flatMap(([path, text]) =>
    [...text.matchAll(/\b(?:from|import)[\s(]*["']([./][^"']*)\.js["']/g)].map(([, specifier]) =>
      posix.resolve("/", posix.dirname(path), specifier).slice(1),
    ),
  );
  return [...new Set(imported)].filter((module) => available.has(module)).sort();
}

export const fileOf = (module: string): string => `${module.replaceAll("/", "-")}.js`;

/** All files land side by side, and a worker keeps its name, so that `import.meta.resolve("./x-worker.js")` finds it. */
export async function bundleCode(modules: string[], workers: string[]): Promise<Code> {
  const workersAs = (suffix: string): {in: string; out: string}[] =>
    workers.map((module) => ({in: `src/${module}.ts`, out: basename(module) + suffix}));
  const pages = modules.map((module) => ({in: `src/${module}.ts`, out: basename(fileOf(module), ".js")}));
  const [{outputFiles: split, metafile}, {outputFiles: whole}] = await Promise.all([
    build({...OPTIONS, entryPoints: [...pages, ...workersAs("")], splitting: true, metafile: true}),
    // For a page with a content security policy; see src/workbench/browser/spawn.ts.
    build({...OPTIONS, entryPoints: workersAs("-whole")}),
  ]);
  const outputFiles = [...split, ...whole];
  const files = new Map(outputFiles.map(({path, contents}) => [basename(path), Buffer.from(contents)]));
  const entries = Object.entries(metafile.outputs).flatMap(([path, {entryPoint, exports, imports}]) => {
    // An entry point imports every chunk that it needs, however indirectly.
    const chunks = imports.filter(({kind}) => kind === "import-statement").map(({path}) => path);
    const module = entryPoint?.replace(/^src\/|\.ts$/g, "");
    return module ? [[module, {exports, needs: [path, ...chunks].map((file) => basename(file))}] as const] : [];
  });
  const hash = sha256(JSON.stringify(outputFiles.map(({path, hash}) => [basename(path), hash]).sort()));
  return {folder: `code/${hash.slice(0, 8)}`, files, modules: new Map(entries)};
}

export function standIn({modules}: Code, module: string): string {
  const names = modules.get(module)?.exports.join(", ");
  return `import {load} from "/data/files.js";\nexport const {${names}} = await load(${JSON.stringify(fileOf(module))});\n`;
}

/**
 * Framework searches the disk anew for each attachment in each page, which takes most of a build. So only the archive's
 * version.txt is attached, and the other files borrow its hash: in the name in a build, in the query in a preview.
 */
export function filesModule({folder}: Code, names: string[]): string {
  return `import {FileAttachment} from "observablehq:stdlib";

// A preview runs this again when the data or the code change, and what is loaded is then out of date.
if (globalThis.recountFiles) location.reload();
const [, base, hash = "", query] = /^(.*\\/)version(\\.\\w+)?\\.txt(.*)$/.exec(FileAttachment("./results/version.txt").href);
const addressOf = (name) => base + name.replace(/\\.\\w+$/, hash + "$&") + query;
globalThis.recountFiles = Object.fromEntries(${JSON.stringify(names)}.map((name) => [name, addressOf(name)]));
export const load = (file) => import("../../_file/${folder}/" + file);
`;
}
