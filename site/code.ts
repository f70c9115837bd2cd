import {basename, join, posix} from "node:path";
import {build, type Plugin} from "esbuild";
import {sha256} from "../loaders/hash.js";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {failedIn, STUDY_OPTIONS} from "../loaders/project-code.js";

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
  ...STUDY_OPTIONS,
  absWorkingDir: PACKAGE_ROOT,
  loader: {".wasm": "file", ".ttf": "file"},
  outdir: "code",
  minify: true,
} as const;

/** The modules that a page or a script imports by their paths. All paths are under the root. */
export function importedBy(path: string, text: string): string[] {
  return [...text.matchAll(/\b(?:from|import)[\s(]*["']([./][^"']*)\.[jt]s["']/g)].map(([, specifier]) =>
    posix.resolve("/", posix.dirname(path), specifier).slice(1),
  );
}

/** Stands in for src/studies/own.ts, with the project's own studies among `own`. */
function ownRegistry(own: ReadonlyMap<string, string>): Plugin {
  const cases = [...own].flatMap(([module, file]) => {
    const id = /^studies\/(.+)\/study$/.exec(module)?.[1];
    return id ? `if (study === ${JSON.stringify(id)}) return import(${JSON.stringify(file)});` : [];
  });
  const contents = `export const ownStudies = {load({study}) {${cases.join("")}}};`;
  const path = join(PACKAGE_ROOT, "src/studies/own.ts");
  return {
    name: "own-registry",
    setup: ({onLoad}) => onLoad({filter: /own\.ts$/}, (file) => (file.path === path ? {contents} : undefined)),
  };
}

export const fileOf = (module: string): string => `${module.replaceAll("/", "-")}.js`;

/** All files land side by side, and a worker keeps its name, so that `import.meta.resolve("./x-worker.js")` finds it. */
export async function bundleCode(
  modules: string[],
  workers: string[],
  own: ReadonlyMap<string, string>,
): Promise<Code> {
  const pages = [...new Set([...modules, ...own.keys()])].map((module) => ({
    in: own.get(module) ?? `src/${module}.ts`,
    out: basename(fileOf(module), ".js"),
  }));
  // A plugin is asked about each import, which is slow, and only a project's own code needs these.
  const options = {...OPTIONS, plugins: own.size > 0 ? [...OPTIONS.plugins, ownRegistry(own)] : []};
  const [{outputFiles: split, metafile}, {outputFiles: whole}] = await Promise.all([
    build({...options, entryPoints: pages, splitting: true, metafile: true}),
    // Each is one file. Firefox sometimes never answers from a worker that is split, and refuses one under a security policy.
    build({...options, entryPoints: workers.map((module) => ({in: `src/${module}.ts`, out: basename(module)}))}),
  ]).catch(failedIn(PACKAGE_ROOT));
  const outputFiles = [...split, ...whole];
  const files = new Map(outputFiles.map(({path, contents}) => [basename(path), Buffer.from(contents)]));
  const entries = Object.entries(metafile.outputs).flatMap(([path, {entryPoint, exports, imports}]) => {
    // An entry point imports every chunk that it needs, however indirectly.
    const chunks = imports.filter(({kind}) => kind === "import-statement").map(({path}) => path);
    const module =
      [...own.keys()].find((name) => fileOf(name) === basename(path)) ?? entryPoint?.replace(/^src\/|\.ts$/g, "");
    return module ? [[module, {exports, needs: [path, ...chunks].map((file) => basename(file))}] as const] : [];
  });
  const hash = sha256(JSON.stringify(outputFiles.map(({path, hash}) => [basename(path), hash]).sort()));
  return {folder: `code/${hash.slice(0, 8)}`, files, modules: new Map(entries)};
}

export function standIn({modules}: Code, module: string): string {
  const names = modules.get(module)?.exports.join(", ");
  return `import {load} from "/data/files.js";\nexport const {${names}} = await load(${JSON.stringify(fileOf(module))});\n`;
}

/** What of the project's own code a site holds, with no comment and no library: a text for each module, by its name. */
export async function publishedCode(own: ReadonlyMap<string, string>): Promise<[string, Uint8Array][]> {
  const entryPoints = [...own].map(([module, file]) => ({in: file, out: basename(fileOf(module), ".js")}));
  const {outputFiles} = await build({
    ...OPTIONS,
    entryPoints,
    plugins: [],
    packages: "external",
    charset: "utf8",
  }).catch(failedIn(PACKAGE_ROOT));
  return outputFiles.map(({path, contents}) => [basename(path), contents]);
}

/** Tells the code where the results are. The address of version.txt changes with them, and keeps old copies out of use. */
export function filesModule({folder}: Code, names: string[]): string {
  return `import {FileAttachment} from "observablehq:stdlib";

// A preview runs this again when the data or the code change, and what is loaded is then out of date.
if (globalThis.recountFiles) location.reload();
const version = FileAttachment("./results/version.txt").href;
const addressOf = (name) => new URL(name + "?" + new URLSearchParams({v: version.split("/").pop()}), version).href;
globalThis.recountFiles = Object.fromEntries(${JSON.stringify(names)}.map((name) => [name, addressOf(name)]));
export const load = (file) => import("../../_file/${folder}/" + file);
`;
}
