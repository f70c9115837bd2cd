import {createHash} from "node:crypto";
import {lstatSync, readFileSync, symlinkSync} from "node:fs";
import {join} from "node:path";
import {zipSync} from "fflate";
import {parquetReadObjects} from "hyparquet";
import {globSync} from "tinyglobby";
import {expect, onTestFinished, test} from "vitest";
import {contentHash, writeOutput} from "../../site/output-folder.js";
import {folderWith, recount} from "../support/cli.js";
import {templateProject} from "../support/template.js";

const contents = (cwd) =>
  Object.fromEntries(
    globSync("**", {cwd, dot: true, ignore: [".record"]}).map((path) => [path, readFileSync(join(cwd, path), "utf8")]),
  );
const put = (folder, files) => writeOutput(folder, ".record", new Map(Object.entries(files)));

function scratch(files = {}) {
  const folder = folderWith(files);
  onTestFinished(folder.remove);
  return folder;
}

test("a second output replaces and removes its own files alone, also through a link", () => {
  const {path, write} = scratch({"real/CNAME": "mine"});
  const out = join(path, "link");
  symlinkSync(join(path, "real"), out);
  put(out, {"index.html": "1", "old/a.js": "1", "old/edited.js": "1"});
  const own = {".git/HEAD": "mine", "old/paper.pdf": "mine", "old/edited.js": "mine"};
  for (const [name, text] of Object.entries(own)) write(`real/${name}`, text);
  put(out, {"index.html": "2"});
  expect(contents(join(path, "real"))).toEqual({...own, CNAME: "mine", "index.html": "2"});
  expect(lstatSync(out).isSymbolicLink()).toBe(true);
});

test("an edited file stops the whole output", () => {
  const {path, write} = scratch();
  put(path, {a: "1", b: "1"});
  write("b", "mine");
  expect(() => put(path, {a: "2", b: "2"})).toThrow(/edited since: "?b/);
  expect(contents(path)).toEqual({a: "1", b: "mine"});
});

test("export and bundle leave the user's own files as they are", async () => {
  const {path: cwd, write, read} = templateProject();
  write("paper/claims.tex", "mine");
  write("results.zip", zipSync({"a.csv": Buffer.from("a\n1\n")}));
  const before = read("results.zip");
  expect((await recount(["export", "--out", "paper"], {cwd})).stderr).toMatch(/did not write.*claims.tex/);
  expect((await recount(["bundle", "--out", "results.zip"], {cwd})).stderr).toMatch(/not a bundle/);
  expect([contents(join(cwd, "paper")), read("results.zip")]).toEqual([{"claims.tex": "mine"}, before]);
});

test("a long file's hash ignores its line endings, wherever they fall", () => {
  for (const start of ["", "é", "éa"]) {
    const unix = start + "a\n".repeat(2 ** 20);
    const expected = createHash("sha256").update(Buffer.from(unix).toString("latin1")).digest("hex");
    expect([unix, Buffer.from(unix.replaceAll("\n", "\r\n"))].map(contentHash)).toEqual([expected, expected]);
  }
});

test("a site has the whole table of long replies, which a later build may replace", async () => {
  const rows = Array.from({length: 800}, (_, row) => `m${row % 2},${row >> 1},${row % 3},${row} ${"so ".repeat(600)}`);
  const {path: cwd} = scratch({
    "recount.yaml": "version: 1\ntitle: Long\nstudies: [{study: compare, sources: {samples: a.csv}}]\n",
    "a.csv": ["arm,item,score,reply", ...rows].join("\n"),
  });
  expect(await recount(["build"], {cwd})).toMatchObject({stderr: ""});
  const [site, table] = [join(cwd, "dist"), "_file/data/results/compare/samples.parquet"];
  const bytes = new Uint8Array(readFileSync(join(site, table)));
  expect((await parquetReadObjects({file: bytes.buffer})).map(({reply}) => reply)).toContain(`7 ${"so ".repeat(600)}`);
  const provenance = globSync("_file/data/results/provenance*", {cwd: site, absolute: true});
  expect(readFileSync(provenance[0], "utf8")).toContain(createHash("sha256").update(bytes).digest("hex"));
  writeOutput(site, ".recount-site", new Map([[table, "newer"]]));
  expect(readFileSync(join(site, table), "utf8")).toBe("newer");
});
