import {readFileSync} from "node:fs";
import {join, posix} from "node:path";
import {globSync} from "tinyglobby";
import ts from "typescript";
import {expect, test} from "vitest";
import {GENERATED_FILES} from "../scripts/generated-files.js";
import {ROOT} from "./support/cli.js";

/** A folder imports only from those before it. Framework's data loaders are programs, like the commands. */
const SHARED = ["stats", "tables", "study", "analysis", "engine", "charts", "publish", "workbench"];
const ORDER = [...SHARED, "studies", "loaders", "site", "data", "cli"];
const REGISTRY = "src/studies/registry.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const folderOf = (path) => path.replace(/^src\//, "").split("/")[0];
const studyOf = (path) => /^src\/studies\/([^/]+)\//.exec(path)?.[1];
const imports = globSync("{src/*,loaders,site,cli}/**/*.{ts,js}", {cwd: ROOT, ignore: ["cli/template*/**"]}).flatMap(
  (file) =>
    ts.preProcessFile(read(file)).importedFiles.map(({fileName}) => ({
      file,
      isOwn: fileName.startsWith("."),
      target: fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName,
    })),
);
const own = imports.filter(({isOwn}) => isOwn);

test("imports point one way, but for the registry", () => {
  const rank = (path) => ORDER.indexOf(folderOf(path));
  expect(own.length).toBeGreaterThan(1000);
  expect(own.filter(({file}) => rank(file) < 0)).toEqual([]);
  expect(own.filter(({file, target}) => target !== REGISTRY && rank(target) > rank(file))).toEqual([]);
});

test("only the registry names a study, and no study imports another", () => {
  const outside = own.filter(({file, target}) => studyOf(target) && studyOf(target) !== studyOf(file));
  expect([...new Set(outside.map(({file}) => file))]).toEqual(["src/studies/registry.ts"]);
});

test("a study's analysis needs no page: only its view/ imports the workbench", () => {
  const drawing = own.filter(({file, target}) => studyOf(file) && /^src\/workbench\/|\/view\//.test(target));
  expect(drawing.filter(({file}) => !file.includes("/view/"))).toEqual([]);
});

test("browser code imports nothing of Node's, and only libraries that an install has", () => {
  const {dependencies} = JSON.parse(read("package.json"));
  const isInstalled = (target) => Object.keys(dependencies).some((name) => `${target}/`.startsWith(`${name}/`));
  const inBrowser = imports.filter(({file, isOwn}) => !isOwn && [...SHARED, "studies"].includes(folderOf(file)));
  expect(inBrowser.filter(({target}) => !isInstalled(target))).toEqual([]);
});

test.each(Object.keys(GENERATED_FILES))("%s is what `npm run generate` writes", async (path) => {
  expect(read(path)).toBe(await GENERATED_FILES[path]());
});
