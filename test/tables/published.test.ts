import {serialize} from "node:v8";
import fc from "fast-check";
import {expect, test} from "vitest";
import * as z from "zod";
import {openDatabase} from "../../loaders/node-engine.js";
import {pack, unpack} from "../../src/engine/parcel.js";
import {filterFrame} from "../../src/study/view.js";
import {classesOf, toLabels, toRows} from "../../src/tables/frame.js";
import {excerptOf, readPublished} from "../../src/tables/read-published.js";
import {evaluateRows} from "../../src/tables/row-input.js";
import {writeParquet} from "../../src/tables/write-parquet.js";

const row = z.object({answer: z.string(), gold: z.string(), tokens: z.int(), weight: z.number()});
const text = fc.option(fc.oneof(fc.constantFrom("A", "B", "\ufeffA", "😀"), fc.string({unit: "grapheme"})));
const rows = fc.array(
  fc.record({
    answer: text,
    gold: text,
    tokens: fc.option(fc.oneof(fc.integer({min: -2, max: 2}), fc.integer())),
    weight: fc.option(fc.constantFrom(0.5, 1, 1e-300, -7.25)),
  }),
  {maxLength: 40},
);
const frameOf = (records) => ({
  rowCount: records.length,
  columns: Object.fromEntries(
    Object.keys(row.shape).map((name, at) => {
      const cells = records.map((one) => one[name]);
      return [name, at < 2 ? toLabels(cells) : Float64Array.from(cells, (cell) => cell ?? Number.NaN)];
    }),
  ),
});

test("a published table reads back as the columns that were written", async () => {
  const roundTrip = fc.asyncProperty(rows, async (records) => {
    const frame = frameOf(records);
    const bytes = writeParquet(frame, {row});
    expect(await readPublished(await excerptOf(bytes, (names) => names))).toEqual(frame);
  });
  await fc.assert(roundTrip, {seed: 1, numRuns: 60});
});

test("a column of a table with several groups of rows is read without the bytes of the others", async () => {
  const records = Array.from({length: 210_000}, (_, at) => ({answer: `a${at % 3}`, gold: "b", tokens: at, weight: 1}));
  const frame = frameOf(records);
  const bytes = writeParquet(frame, {row});
  for (const name of ["answer", "tokens"]) {
    const {columns} = await readPublished(await excerptOf(bytes, () => [name]));
    expect(JSON.stringify(columns)).toBe(JSON.stringify({[name]: frame.columns[name]}));
  }
  expect(serialize(await excerptOf(bytes, () => ["gold"])).length).toBeLessThan(bytes.length / 20);
});

test("rows share a class exactly where they share their values", () => {
  const agrees = fc.property(rows, (records) => {
    const {codes, count} = classesOf(Object.values(frameOf(records).columns));
    const keys = records.map((one) => JSON.stringify(one));
    expect([...codes].map((code) => codes.indexOf(code))).toEqual(keys.map((key) => keys.indexOf(key)));
    expect(count).toBe(new Set(keys).size);
  });
  fc.assert(agrees, {seed: 1});
});

test("SQL on each distinct combination of cells gives what it gives on each row", async () => {
  const database = await openDatabase();
  const computed = {right: "(answer = gold)::DOUBLE", size: '("tokens" * weight)::DOUBLE', one: "1::DOUBLE"};
  const select = Object.entries(computed).map(([name, sql]) => `${sql} AS "${name}"`);
  const agrees = fc.property(rows, (records) => {
    const frame = frameOf(records);
    database.reset();
    if (records.length === 0) return;
    database.insert("whole", frame);
    const evaluated = evaluateRows({table: "trials", groups: [{key: ["gold"]}], computed}, frame, database);
    const expected = database.query(`SELECT gold, ${select} FROM whole`);
    expect(toRows(unpack(structuredClone(pack(evaluated))))).toEqual(toRows(expected));
    const filters = {gold: {without: expected.columns.gold.levels.slice(0, 1)}};
    expect(toRows(filterFrame(evaluated, filters))).toEqual(toRows(filterFrame(expected, filters)));
  });
  fc.assert(agrees, {seed: 1, numRuns: 25});
});
