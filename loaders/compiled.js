// Loading hundreds of TypeScript files one by one takes a second in each thread. So the commands are bundled once for
// each state of the source, and kept in the cache with their bytecode.
import {createHash} from "node:crypto";
import {existsSync, readdirSync, readFileSync, statSync} from "node:fs";
import {mkdir, mkdtemp, rename, rm, writeFile} from "node:fs/promises";
import {createRequire, isBuiltin} from "node:module";
import {basename, dirname, join, sep} from "node:path";
import {fileURLToPath, pathToFileURL} from "node:url";
import {setFlagsFromString} from "node:v8";
import {cacheFolder, INSTALLED_CODE, PACKAGE_ROOT} from "./paths.js";

/** These load slowly as they are, being many small files or needed by every thread. DuckDB would load a second copy of Arrow. */
const BUNDLED = new RegExp(
  "^(zod|apache-arrow|flatbuffers|tslib|yaml|hyparquet|hyparquet-writer|@duckdb|@exodus|@anthropic-ai|hysnappy|comlink|" +
    "d3-dsv|quickselect|isutf8|fastest-levenshtein|tinyglobby|fdir|picomatch|write-file-atomic|signal-exit|" +
    "imurmurhash|proper-lockfile|graceful-fs|retry|env-paths)($|/)",
);

const BUNDLES_KEPT = 20;
const RUNNER = fileURLToPath(new URL("run-bundle.cjs", import.meta.url));
// To import CommonJS, Node would first start a parser that looks for its exports.
const {runBundle, saveBytecode} = createRequire(import.meta.url)(RUNNER);

// esbuild is written in Go, and by default spends a fifth of its time on collecting garbage.
process.env.GOGC ??= "400";

// Node 20 has one optimising compiler, which is slow, and would spend a quarter of a short command on code that is soon done with.
if (process.version.startsWith("v20.")) {
  setFlagsFromString("--wasm-tiering-budget=13000000 --interrupt-budget=400000");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=200 --no-turbo-loop-peeling");
}
setFlagsFromString("--wasm-lazy-validation");

/** The source files in a folder, each with its text. Node's own recursive listing takes twice as long as all of this. */
function sourceIn(folder) {
  return readdirSync(folder, {withFileTypes: true}).flatMap((file) => {
    const path = folder + sep + file.name;
    if (file.isDirectory()) return sourceIn(path);
    return /\.c?[jt]s$/.test(path) ? [[path, readFileSync(path)]] : [];
  });
}

const readSource = () => ["cli", "loaders", "site", "src"].flatMap((name) => sourceIn(join(PACKAGE_ROOT, name)));

function sourceHash() {
  const hash = createHash("sha256")
    .update(process.version)
    .update(readFileSync(join(PACKAGE_ROOT, "package.json")));
  for (const [path, text] of readSource()) hash.update(path).update(text);
  return hash.digest("hex");
}

/** The bundle lies outside the package, so libraries and `import.meta.url` get their real addresses. */
const inPlace = {
  name: "in-place",
  setup({onResolve, onLoad}) {
    onResolve({filter: /run-bundle\.cjs$/}, () => ({path: RUNNER, external: true}));
    onResolve({filter: /^[^.]/}, ({path, kind, namespace}) => {
      if (namespace === "library") return {path: fileURLToPath(import.meta.resolve(path)), external: true};
      if (path === "apache-arrow") return {path: fileURLToPath(import.meta.resolve(path))};
      if (kind === "entry-point" || isBuiltin(path) || BUNDLED.test(path)) return undefined;
      return {path, namespace: "library"};
    });
    // Imported directly, a library would be taken for CommonJS, and its default export for all of it.
    onLoad({filter: /./, namespace: "library"}, ({path}) => {
      const name = JSON.stringify(path);
      return {contents: `export * from ${name}; export {default} from ${name};`};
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
  const modules = [...commands.map((file) => `./cli/${file}`), "./site/archive.ts", "./site/preview-results.ts"];
  const openers = modules.map((path) => `"${basename(path, ".ts")}": () => import("${path}")`);
  const bundle = async (name, contents) => {
    await build({
      stdin: {contents, resolveDir: PACKAGE_ROOT},
      absWorkingDir: PACKAGE_ROOT,
      outfile: join(draft, name),
      bundle: true,
      format: "cjs",
      platform: "node",
      supported: {"dynamic-import": false},
      tsconfigRaw: {},
      plugins: [inPlace],
      define: {
        __dirname: '""',
        __filename: '""',
        "import.meta.url": JSON.stringify(import.meta.url),
        "import.meta.resolve": "besideBundle",
      },
    });
    saveBytecode(join(draft, name));
  };
  await Promise.all([
    bundle("commands.js", `module.exports = {${openers}};`),
    bundle("thread.js", 'import "./loaders/job-thread.ts";'),
  ]);
  const startThread = `require(${JSON.stringify(RUNNER)}).runBundle(require.resolve("./thread.js"));`;
  await writeFile(join(draft, "job-worker.js"), startThread);
  await writeFile(join(draft, "package.json"), JSON.stringify({type: "commonjs"}));
  // Fails where another process got there first.
  await rename(draft, folder).catch(() => rm(draft, {recursive: true}));
  await removeOldBundles(dirname(folder));
}

/** Each change of source makes a bundle. Some recent ones stay, since a running command starts its threads from its own. */
async function removeOldBundles(cache) {
  const folders = readdirSync(cache).map((name) => join(cache, name));
  const dated = folders.map((path) => ({path, made: statSync(path, {throwIfNoEntry: false})?.mtimeMs ?? 0}));
  const old = dated.sort((a, b) => b.made - a.made).slice(BUNDLES_KEPT);
  await Promise.all(old.map(({path}) => rm(path, {recursive: true, force: true})));
}

let openers;

/** Imports a file in cli/ by its name, or the site's "archive" or "preview-results". */
export async function importCompiled(name) {
  if (!openers) {
    const state = join("commands", sourceHash());
    const folder = join(existsSync(join(INSTALLED_CODE, state)) ? INSTALLED_CODE : cacheFolder(), state);
    if (!existsSync(folder)) await compile(folder);
    openers = runBundle(join(folder, "commands.js"));
  }
  return openers[name]();
}
