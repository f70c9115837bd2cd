import {readFileSync} from "node:fs";
import {join, posix} from "node:path";
import {globSync} from "tinyglobby";
import ts from "typescript";
import {expect, test} from "vitest";
import {GENERATED_FILES} from "../scripts/generated-files.js";
import {ROOT} from "./support/cli.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");
const imports = globSync("src/**/*.ts", {cwd: ROOT, ignore: ["src/data/**"]}).flatMap((file) =>
  ts.preProcessFile(read(file)).importedFiles.map(({fileName}) => ({
    file,
    target: fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName,
  })),
);

test("imports point one way: workbench, studies, then statistics and tables", () => {
  const allowed = {stats: ["stats"], tables: ["tables", "stats"], studies: ["studies", "stats", "tables"]};
  const layerOf = (path) => path.split("/")[1];
  const backwards = imports.filter(
    ({file, target}) => target.startsWith("src/") && allowed[layerOf(file)]?.includes(layerOf(target)) === false,
  );
  expect(imports.length).toBeGreaterThan(100);
  expect(backwards).toEqual([]);
});

test("browser code imports nothing of Node's, and only libraries that an install has", () => {
  const {dependencies} = JSON.parse(read("package.json"));
  const isInstalled = (target) => Object.keys(dependencies).some((name) => `${target}/`.startsWith(`${name}/`));
  expect(imports.filter(({target}) => !target.startsWith("src/") && !isInstalled(target))).toEqual([]);
});

test.each(Object.keys(GENERATED_FILES))("%s is what `npm run generate` writes", async (path) => {
  expect(read(path)).toBe(await GENERATED_FILES[path]());
});
