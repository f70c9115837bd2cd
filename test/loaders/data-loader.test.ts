import {readdirSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test, vi} from "vitest";
import {run as build} from "../../cli/build.js";
import {withFreshOutputs} from "../../loaders/kept-outputs.js";
import {dataLoaderOutputs, readSources} from "../../loaders/sources.js";
import {folderWith} from "../support/cli.js";

const LOADER = "loaders/trials.csv.ts";
/** It counts its runs, as a stand-in for a system whose data change. */
const COUNTING = `import {appendFile, readFile} from "node:fs/promises";
import {csvFormat} from "d3-dsv";
await appendFile("runs.txt", "x");
const run: number = (await readFile(new URL("../runs.txt", import.meta.url))).length;
process.stdout.write(csvFormat([{run}]));`;

function project(files = {[LOADER]: COUNTING}) {
  const folder = folderWith(files);
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => [folder.remove(), log.mockRestore()]);
  const sources = {trials: Object.keys(files)[0], again: Object.keys(files)[0]};
  const read = async () => (await readSources(folder.path, sources)).trials.map(({name, bytes}) => `${name}: ${bytes}`);
  const refresh = async (use = async () => {}) =>
    withFreshOutputs(await dataLoaderOutputs(folder.path, [{sources}]), use);
  return {...folder, read, refresh, log};
}

test("a loader runs once, and again only for a build", async () => {
  const {path, read, refresh} = project();
  expect([await read(), await read()]).toEqual([["loaders/trials.csv: run\n1"], ["loaders/trials.csv: run\n1"]]);
  await refresh();
  expect(await read()).toEqual(["loaders/trials.csv: run\n2"]);
  expect(readdirSync(join(path, "loaders"))).toEqual(["trials.csv.ts"]);
  expect(globSync(".recount/loaded/*/*", {cwd: path})).toHaveLength(2);
});

test.each([
  ["fails half way", 'console.log("run"); process.exit(3);', /trials\.csv\.ts failed \(exit status 3\)/],
  ["prints nothing", "", /printed nothing/],
  ["does not compile", "\nconst = 1;", /trials\.csv\.ts, line 2: /],
  ["prints what the build then refuses", 'console.log("<html>");', /refused/],
])("a loader that %s stops the build, and its last good output is kept", async (_, code, message) => {
  const {write, read, refresh, log} = project();
  await refresh();
  write(LOADER, code);
  await expect(refresh(() => Promise.reject(new Error("refused")))).rejects.toThrow(message);
  expect(await read()).toEqual(["loaders/trials.csv: run\n1"]);
  if (code.includes("exit"))
    expect(log).toHaveBeenCalledWith(expect.stringMatching(/has changed since its output was kept/));
});

test("a kept output that was edited is refused", async () => {
  const {path, read} = project({"trials.csv.sh": "echo score; echo 1"});
  await read();
  const [output] = globSync(".recount/loaded/*/*", {cwd: path, absolute: true, ignore: ["**/*.json"]});
  writeFileSync(output, readFileSync(output, "utf8").replace("1", "0"));
  await expect(read()).rejects.toThrow(/missing or was changed/);
});

test("an offline build runs no loader", async () => {
  const {path, write} = project();
  write("recount.yaml", `{version: 1, title: Test, studies: [{study: compare, sources: {samples: ${LOADER}}}]}`);
  await expect(build(path, {out: join(path, "dist"), offline: true})).rejects.toThrow(/no kept output yet/);
  expect(readdirSync(path).sort()).toEqual(["loaders", "recount.yaml"]);
});
