// Loading hundreds of TypeScript files one by one takes a second in each thread. So the commands are bundled once for
// each state of the source, and kept in the cache.
import {createHash} from "node:crypto";
import {existsSync, readdirSync, readFileSync} from "node:fs";
import {mkdir, mkdtemp, rename, rm, writeFile} from "node:fs/promises";
import {dirname, join} from "node:path";
import {pathToFileURL} from "node:url";
import {cacheFolder, PACKAGE_ROOT} from "./paths.js";

/** These load slowly as they are, being many small files. */
const BUNDLED = /^(zod|apache-arrow|flatbuffers|tslib)($|\/)/;

function sourceHash() {
  const hash = createHash("sha256")
    .update(PACKAGE_ROOT)
    .update(readFileSync(join(PACKAGE_ROOT, "package.json")));
  for (const folder of ["cli", "loaders", "site", "src"]) {
    const files = readdirSync(join(PACKAGE_ROOT, folder), {recursive: true}).filter((file) => /\.[jt]s$/.test(file));
    for (const file of files.sort()) hash.update(file).update(readFileSync(join(PACKAGE_ROOT, folder, file)));
  }
  return hash.digest("hex");
}

/** The bundle lies outside the package, so libraries and `import.meta.url` get their real addresses. */
const inPlace = {
  name: "in-place",
  setup({onResolve, onLoad}) {
    onResolve({filter: /^[^.]/}, ({path, kind}) =>
      kind === "entry-point" || BUNDLED.test(path) ? undefined : {path: import.meta.resolve(path), external: true},
    );
    onLoad({filter: /(\.ts|[\\/]loaders[\\/]\w+\.js)$/}, ({path}) => ({
      contents: readFileSync(path, "utf8").replaceAll("import.meta.url", () => JSON.stringify(pathToFileURL(path))),
      loader: "ts",
    }));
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
  });
  await writeFile(join(draft, "package.json"), JSON.stringify({type: "module"}));
  // Fails where another process got there first.
  await rename(draft, folder).catch(() => rm(draft, {recursive: true}));
}

let folder;

/** Imports a file in cli/ by its name, or the site's "archive" or "preview-results". */
export async function importCompiled(name) {
  folder ??= join(cacheFolder(), "commands", sourceHash());
  if (!existsSync(folder)) await compile(folder);
  return import(pathToFileURL(join(folder, `${name}.js`)).href);
}
