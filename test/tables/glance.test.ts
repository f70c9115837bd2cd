import {readFileSync} from "node:fs";
import {gzipSync} from "node:zlib";
import fc from "fast-check";
import {zipSync} from "fflate";
import {expect, test} from "vitest";
import {glanceAtText, glancesAt} from "../../src/tables/glance.js";
import {readTables} from "../../src/tables/read-file.js";

const ROWS = 20_000;
const REPLIES = ["plain words", '"a, b"', '"one\ntwo\nthree"', ' "padded\nand long" '];

function glanceAt(name, text, pieceBytes = 50_000) {
  const bytes = Buffer.from(text);
  async function* pieces() {
    for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
  }
  return glanceAtText({name, size: bytes.length, pieces});
}

const pieceSizes = fc.integer({min: 300, max: 100_000});

test("a glance counts the rows of a CSV file, wherever its pieces end", async () => {
  const ends = fc.constantFrom("\n", "\r\n", "\n\n");
  const isExact = fc.asyncProperty(fc.constantFrom(...REPLIES), ends, pieceSizes, async (reply, end, size) => {
    const lines = Array.from({length: ROWS}, (_, row) => `model,${row},${row < 9000 ? REPLIES[0] : reply}`);
    const {count} = await glanceAt("big.csv", ["My study", "", "model,item,reply", ...lines, ",,", ""].join(end), size);
    expect(await count(Infinity)).toBe(ROWS);
    expect(await count(10)).toBeLessThan(ROWS / 4);
  });
  await fc.assert(isExact, {seed: 1, numRuns: 25});
});

test("a stray quote before replies with line breaks adds no rows", async () => {
  const lines = Array.from({length: ROWS}, (_, row) => `model,${row},${row === 9000 ? '5" disk' : REPLIES[2]}`);
  const {count} = await glanceAt("big.csv", ["model,item,reply", ...lines].join("\n"));
  expect(await count(Infinity)).toBeLessThanOrEqual(ROWS);
});

const column = (records, name) => records.map((record) => record[name]);
const LAYOUTS = {
  lines: (records) => records.map((record) => `${JSON.stringify(record)}\r\n\r\n`).join(""),
  records: (records) => JSON.stringify(records),
  indented: (records) => `\ufeff${JSON.stringify(records, null, 2)}`,
  wrapped: (rows) => JSON.stringify({model: "a", rows, seeds: rows.map((_, at) => at)}),
  columns: (records) => JSON.stringify({item: {...column(records, "item")}, reply: {...column(records, "reply")}}),
  split: (records) => JSON.stringify({columns: ["item", "reply"], data: records.map(Object.values)}),
};

test.each(Object.keys(LAYOUTS))("JSON as %s is counted to within a row, whatever its texts hold", async (layout) => {
  const replies = fc.string({unit: fc.constantFrom(...'",\\[]{}\né')});
  const isExact = fc.asyncProperty(replies, pieceSizes, async (reply, size) => {
    const records = Array.from({length: ROWS}, (_, item) => ({item, reply}));
    const {count} = await glanceAt("big.json", LAYOUTS[layout](records), size);
    expect([ROWS - 1, ROWS]).toContain(await count(Infinity));
  });
  await fc.assert(isExact, {seed: 1, numRuns: 8});
});

test("a long list that is not the rows is not counted", async () => {
  const text = JSON.stringify({rows: [{item: 1}, {item: 2}], seeds: Array.from({length: 50_000}, (_, at) => at)});
  expect(await glanceAt("big.json", text)).toBeUndefined();
});

test("compressed files are counted under the names that they expand to", async () => {
  const csv = Buffer.from(`item,reply\n${`1,${"word ".repeat(200)}\n`.repeat(12_000)}`);
  const glances = await glancesAt(
    [
      {name: "a.csv.gz", bytes: gzipSync(csv)},
      {name: "b.zip", bytes: zipSync({"stored.csv": [csv, {level: 0}], "deflated.csv": csv, "notes.md": csv})},
      {name: "c.zip", bytes: zipSync({"used.csv": csv, "unused.csv": csv}, {level: 0}), part: "used.csv"},
      ...["d.zip", "e.csv.gz", "f.parquet"].map((name) => ({name, bytes: Buffer.from("left for its reader")})),
    ],
    () => true,
  );
  const counted = await Promise.all(glances.map(async ({start, count}) => [start.source, await count(Infinity)]));
  const names = ["a.csv", "b.zip/stored.csv", "b.zip/deflated.csv", "c.zip/used.csv"];
  expect(counted).toEqual(names.map((name) => [name, 12_000]));
});

test("a Parquet file states the rows and columns that reading it gives", async () => {
  const bytes = readFileSync(new URL("fixtures/snappy.parquet", import.meta.url));
  const files = [{name: "model_size=7/part-0.parquet", bytes}];
  const [[{start, count}], [table]] = [await glancesAt(files, () => true), await readTables(files)];
  expect([await count(1), [...start.columns.keys()]]).toEqual([table.rowCount, [...table.columns.keys()]]);
});
