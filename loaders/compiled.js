// Loading hundreds of TypeScript files one by one takes a second in each thread. So the commands are bundled once for
// each state of the source, and kept in the cache.
import {createHash} from "node:crypto";
import {existsSync, readdirSync, readFileSync} from "node:fs";
import {mkdir, mkdtemp, rename, rm, writeFile} from "node:fs/promises";
import {isBuiltin} from "node:module";
import {basename, dirname, join, sep} from "node:path";
import {fileURLToPath, pathToFileURL} from "node:url";
import {setFlagsFromString} from "node:v8";
import {DEFINE_REQUIRE} from "./define-require.js";
import {cacheFolder, INSTALLED_CODE, PACKAGE_ROOT} from "./paths.js";

/** These load slowly as they are, being many small files or needed by every thread. DuckDB would load a second copy of Arrow. */
const BUNDLED = new RegExp(
  "^(zod|apache-arrow|flatbuffers|tslib|yaml|hyparquet|hyparquet-writer|@duckdb|@exodus|@anthropic-ai|hysnappy|comlink|" +
    "d3-dsv|quickselect|isutf8|fastest-levenshtein)($|/)",
);

// esbuild is written in Go, and by default spends a fifth of its time on collecting garbage.
process.env.GOGC ??= "400";

// Node 20 would spend a core on optimising parts of DuckDB that a command barely uses. The budget is Node 22's own.
setFlagsFromString("--wasm-tiering-budget=13000000");
setFlagsFromString("--wasm-lazy-validation");

/** The source files in a folder, each with its text. Node's own recursive listing takes twice as long as all of this. */
function sourceIn(folder) {
  return readdirSync(folder, {withFileTypes: true}).flatMap((file) => {
    const path = folder + sep + file.name;
    if (file.isDirectory()) return sourceIn(path);
    return /\.[jt]s$/.test(path) ? [[path, readFileSync(path)]] : [];
  });
}

const readSource = () => ["cli", "loaders", "site", "src"].flatMap((name) => sourceIn(join(PACKAGE_ROOT, name)));

function sourceHash() {
  const hash = createHash("sha256").update(readFileSync(join(PACKAGE_ROOT, "package.json")));
  for (const [path, text] of readSource()) hash.update(path).update(text);
  return hash.digest("hex");
}

/** The bundle lies outside the package, so libraries and `import.meta.url` get their real addresses. */
const inPlace = {
  name: "in-place",
  setup({onResolve, onLoad}) {
    onResolve({filter: /^[^.]/}, ({path, kind}) => {
      if (path === "apache-arrow") return {path: fileURLToPath(import.meta.resolve(path))};
      if (kind === "entry-point" || isBuiltin(path) || BUNDLED.test(path)) return undefined;
      return {path: import.meta.resolve(path), external: true};
    });
    // Handing every file over would double the time that bundling takes.
    const located = new Map(readSource().filter(([, text]) => text.includes("import.meta.url")));
    const names = [...located.keys()].map((path) => basename(path));
    onLoad({filter: new RegExp(`(${names.join("|")})$`)}, ({path}) => {
      const contents = located
        .get(path)
        ?.toString()
        .replaceAll("import.meta.url", () => JSON.stringify(pathToFileURL(path)));
      return contents === undefined ? undefined : {contents, loader: "ts"};
    });
  },
};

async function compile(folder) {
  const {build} = await import("esbuild");
  await mkdir(dirname(folder), {recursive: true});
  const draft = await mkdtemp(`${folder}-`);
  const commands = readdirSync(join(PACKAGE_ROOT, "cli")).filter((file) => file.endsWith(".ts"));
  await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: {
      ...Object.fromEntries(commands.map((file) => [file.slice(0, -".ts".length), `./cli/${file}`])),
      archive: "./site/archive.ts",
      "preview-results": "./site/preview-results.ts",
      "job-worker": "./loaders/job-thread.ts",
    },
    outdir: draft,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    tsconfigRaw: {},
    plugins: [inPlace],
    banner: {js: DEFINE_REQUIRE},
    define: {__dirname: '""', __filename: '""'},
  });
  await writeFile(join(draft, "package.json"), JSON.stringify({type: "module"}));
  // Fails where another process got there first.
  await rename(draft, folder).catch(() => rm(draft, {recursive: true}));
}

let folder;

/** Imports a file in cli/ by its name, or the site's "archive" or "preview-results". */
export async function importCompiled(name) {
  if (!folder) {
    const state = join("commands", sourceHash());
    folder = join(existsSync(join(INSTALLED_CODE, state)) ? INSTALLED_CODE : cacheFolder(), state);
  }
  if (!existsSync(folder)) await compile(folder);
  return import(pathToFileURL(join(folder, `${name}.js`)).href);
}
