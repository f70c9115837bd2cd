import fc from "fast-check";
import {beforeEach, describe, expect, test} from "vitest";
import * as z from "zod";
import {openDatabase} from "../../loaders/node-engine.js";
import {toLabels, toRows} from "../../src/tables/frame.js";
import {stack} from "../../src/tables/raw-table.js";
import {readTable} from "../../src/tables/read-file.js";
import {insertRaw, reshape} from "../../src/tables/reshape.js";
import {sqlName, sqlValue} from "../../src/tables/sql.js";
import {writeParquet} from "../../src/tables/write-parquet.js";

const database = await openDatabase();
beforeEach(() => database.reset());

const rows = (sql) => toRows(database.query(sql));
const column = (sql) => rows(sql).map((row) => Object.values(row)[0]);
async function load(files) {
  const read = Object.entries(files).map(([name, text]) => readTable({name, bytes: Buffer.from(text)}));
  insertRaw(database, "t", stack("t", await Promise.all(read)));
}

describe("ways in which DuckDB, left to itself, loses or rounds rows", () => {
  test("a late fraction in a column of whole numbers", async () => {
    await load({"a.csv": `id,x\n${"a,1\n".repeat(25_000)}a,0.5\n`});
    expect(column("SELECT sum(x) FROM t")).toEqual([25_000.5]);
  });

  test("a run-time error partway through a query", () => {
    const sql = "SELECT (CASE WHEN range = 60000 THEN 'x' ELSE '1' END)::INT AS n FROM range(100000)";
    expect(() => database.query(sql)).toThrow(/convert/i);
    expect(() => reshape(database, "the query", sql)).toThrow(/the query failed/);
  });

  test("counts, integer sums and decimals", () => {
    expect(rows("SELECT count(*) AS n, sum(range) AS total, 1.5 AS half FROM range(4)")).toEqual([
      {n: 4, total: 6, half: 1.5},
    ]);
  });

  test("a JSON field that first appears late", async () => {
    await load({"a.jsonl": `${'{"a":1}\n'.repeat(30_000)}{"a":1,"b":2}\n`});
    expect(rows("SELECT count(a) AS a, sum(b) AS b FROM t")).toEqual([{a: 30_001, b: 2}]);
  });

  test("files whose columns differ in order, and whose line ends differ", async () => {
    await load({"a.csv": "x,y\r\n1,2\r\n", "b.csv": "y,x\n20,10\n"});
    expect(rows("FROM t")).toEqual([
      {x: 1, y: 2},
      {x: 10, y: 20},
    ]);
  });

  test.each([
    ["a header over columns that are all text", "x,y\na,b\n", [{x: "a", y: "b"}]],
    ["a title above the header", "My study,,\nx,y,z\n1,2,3\n", [{x: 1, y: 2, z: 3}]],
    [
      "decimal commas",
      "x;y\n1,5;2\n2,25;3\n",
      [
        {x: 1.5, y: 2},
        {x: 2.25, y: 3},
      ],
    ],
    [
      "NA in a column of numbers",
      "x,y\nNA,1\n2,2\n",
      [
        {x: null, y: 1},
        {x: 2, y: 2},
      ],
    ],
    ["a row of separators alone", "x,y,z\n1,2,3\n,,\n", [{x: 1, y: 2, z: 3}]],
    [
      "the ids 1.1 and 1.10",
      "x,y\n1.1,1\n1.10,2\n",
      [
        {x: "1.1", y: 1},
        {x: "1.10", y: 2},
      ],
    ],
    [
      "17-digit ids",
      "x,y\n10000000000000001,1\n10000000000000000,2\n",
      [
        {x: "10000000000000001", y: 1},
        {x: "10000000000000000", y: 2},
      ],
    ],
  ])("%s", async (_, text, expected) => {
    await load({"a.csv": text});
    expect(rows("FROM t")).toEqual(expected);
  });

  test.each([
    ["one short row", "x,y,z\n1,2,3\n4,5\n7,8,9\n"],
    ["one long row", "x,y,z\n1,2,3\n4,5,6,7\n7,8,9\n"],
    ["an unclosed quote", 'x,y,z\n1,2,3\n4,5,"6\n7,8,9\n'],
  ])("%s is refused by its place", async (_, text) => {
    await expect(load({"a.csv": text})).rejects.toThrow(/a\.csv, \w+ 3/);
  });

  test("Windows-1252 and UTF-16 text", async () => {
    await load({
      "a.csv": Buffer.from("x,y\n\x80 \x93a\x94,1\n", "latin1"),
      "b.csv": Buffer.from("\ufeffx,y\n场,2\n", "utf16le"),
    });
    expect(column("SELECT x FROM t")).toEqual(["€ “a”", "场"]);
  });

  test("a 64-bit integer that a mapping makes", () => {
    expect(reshape(database, "q", "SELECT 9007199254740993 AS id").columns.get("id")).toEqual(["9007199254740993"]);
  });
});

test("a large table is read in place, in its own order, and can be replaced", () => {
  for (const last of [600_000, 700_000]) {
    database.execute(
      `CREATE OR REPLACE TABLE made AS SELECT ${last} - range AS n FROM range(${last}); DROP VIEW IF EXISTS big`,
    );
    database.attachParquet("big", writeParquet(database.query("FROM made"), {row: z.object({n: z.int()})}));
    expect(column("SELECT n FROM big WHERE n % 300000 = 1")).toEqual(
      last === 600_000 ? [300_001, 1] : [600_001, 300_001, 1],
    );
  }
});

test("a locked database reads no file, and stays locked", () => {
  database.lock();
  expect(() => database.query("FROM read_csv_auto('package.json')")).toThrow(/disabled|permission/i);
  expect(() => database.execute("SET enable_external_access = true")).toThrow(/locked/i);
});

test("any text and any number survive SQL and Parquet", () => {
  const text = fc.string({
    unit: fc.oneof(fc.constantFrom("'", '"', "\\", "\n", "\0", ";", "-"), fc.string({unit: "grapheme", maxLength: 1})),
  });
  const row = fc.record({label: fc.option(text), number: fc.option(fc.double({noNaN: true}))});
  const property = fc.property(fc.array(row, {minLength: 1}), text, (given, literal) => {
    const columns = {
      label: toLabels(given.map(({label}) => label)),
      number: Float64Array.from(given, ({number}) => number ?? Number.NaN),
    };
    const name = sqlName('a "table"; --');
    database.insert(name, {rowCount: given.length, columns});
    database.loadParquet(
      "copy",
      writeParquet(database.query(`FROM ${name}`), {row: z.object({label: z.string(), number: z.number()})}),
    );
    expect(rows("FROM copy")).toEqual(given);
    expect(column(`SELECT ${sqlValue(literal)} AS x`)).toEqual([literal]);
  });
  fc.assert(property, {seed: 1, numRuns: 40});
});
