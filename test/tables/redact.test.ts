import {expect, test} from "vitest";
import {toLabels, toRows} from "../../src/tables/frame.js";
import {withFileNames} from "../../src/tables/rearrange.js";
import {redact, redactTables} from "../../src/tables/redact.js";

test.each([
  ["/home/someone/ckpt/sft-1", "~/ckpt/sft-1"],
  ["hf//home/someone/ckpt", "hf/~/ckpt"],
  ["pretrained=/Users/some.one/m,dtype=x", "pretrained=~/m,dtype=x"],
  ["local:/nfs/lab/home/someone/m", "local:~/m"],
  ['File "C:\\Users\\Some One\\a.py"', 'File "~\\a.py"'],
  ["file:///home/someone/a and /root/b", "~/a and ~/b"],
  ["__home__someone__ckpt", "~__ckpt"],
  [`key:\nsk-proj-${"aB3_".repeat(12)}.`, "key:\n[key]."],
  [`hf_${"aB".repeat(17)}`, "[key]"],
])("%s loses what is private", (text, expected) => expect(redact(text)).toBe(expected));

test.each([
  "https://example.org/home/page",
  "work/home/life",
  "GET /users/12",
  "a task-specific-and-quite-long-name-2",
])("%s stays", (text) => expect(redact(text)).toBe(text));

test("two people's checkpoints of one name stay apart", () => {
  const model = toLabels(["/home/b/ckpt", "/home/a/ckpt", "/home/a/other", null]);
  const {runs} = redactTables({runs: {rowCount: 4, columns: {model}}});
  expect(toRows(runs).map((row) => row.model)).toEqual(["~2/ckpt", "~1/ckpt", "~/other", null]);
});

test("`filename` leaves out the way to files outside the project", () => {
  const tables = ["../../someone/one/r.csv", "../../someone/two/r.csv", "data/r.csv"].map((source) => ({
    source,
    rowCount: 1,
    columns: new Map(),
  }));
  expect(withFileNames(tables).map(({columns}) => columns.get("filename")[0])).toEqual([
    "one/r.csv",
    "two/r.csv",
    "data/r.csv",
  ]);
});
