// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are cells' source
import fc from "fast-check";
import {beforeAll, expect, test} from "vitest";
import {openDatabase} from "../../../loaders/node-engine.js";
import {toRows} from "../../../src/tables/frame.js";
import {plainName, tablesIn} from "../../../src/tables/sql-words.js";
import {compile} from "../../../src/workbench/notebook/cells/compile.js";
import {parseCell} from "../../../src/workbench/notebook/cells/parse.js";
import {tidy, toFrame} from "../../../src/workbench/notebook/data/rows.js";
import {SqlService} from "../../../src/workbench/notebook/data/sql-service.js";
import {composeQuery} from "../../../src/workbench/notebook/data/sql-text.js";

const service = new SqlService(openDatabase());
const SCORES = [
  {model: "a", score: 1},
  {model: "b'; --", score: 2},
  {model: "c", score: null},
];

async function sql(parts, ...values) {
  const query = composeQuery([parts].flat(), values);
  const frames = Object.entries(query.given).map(([name, rows]) => [name, toFrame(rows)]);
  return toRows(await service.query(query.sql, Object.fromEntries(frames)));
}

/** Runs an SQL cell's source with the given values in scope. */
function cell(source, scope = {}) {
  const script = parseCell({kind: "sql", source});
  return compile(script)(script.references.map((name) => ({sql, ...scope})[name]));
}

beforeAll(() => service.load(["my-study", "scores"], {frame: toFrame(SCORES)}));

test("text from another cell stays text, bare or between quotes", async () => {
  const text = fc.string({unit: fc.constantFrom(..."'\"\\`${}-;/* \n\0aé😀")});
  await fc.assert(
    fc.asyncProperty(text, async (value) => {
      const rows = await cell("SELECT ${value} AS bare, '<${value}>' AS quoted -- ${undefinedName}", {value});
      expect(rows).toEqual([{bare: value, quoted: `<${value}>`}]);
    }),
    {seed: 1, numRuns: 25},
  );
});

test("numbers, blanks, lists, column names and rows can be interpolated", async () => {
  expect(await sql`SELECT 1-${-2} AS a, ${null} IS NULL AS b, ${1e-7} AS c, ${-Infinity} < 0 AS d`).toEqual([
    {a: 3, b: 1, c: 1e-7, d: 1},
  ]);
  const count = async (column, operator, list) =>
    (await sql([`SELECT count(*) AS n FROM "my-study".scores WHERE ${column} ${operator} (`, ")"], list))[0].n;
  expect(await count("model", "IN", new Set(["a", "b'; --"]))).toBe(2);
  for (const column of ["model", "score"]) {
    expect([await count(column, "IN", []), await count(column, "NOT IN", [])]).toEqual([0, 3]);
  }
  expect(await sql`SELECT sum("${"score"}") AS total FROM ${SCORES}`).toEqual([{total: 3}]);
  await expect(sql`FROM ${[]}`).rejects.toThrow("has no rows");
  await expect(sql`SELECT ${{a: 1}}`).rejects.toThrow("Pick one of this object's fields");
});

test("backslashes, backticks and an escaped ${ reach the database as typed", async () => {
  expect(await cell("SELECT '\\d `x` \\${y}' AS text;  -- done")).toEqual([{text: "\\d `x` ${y}"}]);
});

test("estimates become one flat row each", async () => {
  const estimates = [
    {measure: "gain", by: {model: "a", n: "5"}, value: 1.5, lo: null, hi: null, n: 10},
    {measure: "risk", by: {rule: "fixed"}, value: 2, lo: null, hi: null, n: 20},
  ];
  expect(tidy(estimates).columns.slice(0, 5)).toEqual(["measure", "model", "by_n", "rule", "value"]);
  expect(await sql`SELECT rule, n, hi - lo AS width FROM ${estimates} WHERE note IS NULL ORDER BY value`).toEqual([
    {rule: null, n: 10, width: null},
    {rule: "fixed", n: 20, width: null},
  ]);
});

test("PIVOT, DESCRIBE and SUMMARIZE work, and ORDER BY holds", async () => {
  expect(await sql`PIVOT (FROM "my-study".scores WHERE model = 'a') ON model USING sum(score)`).toEqual([{a: 1}]);
  expect((await sql`DESCRIBE "my-study".scores`).map((row) => row.column_type)).toEqual(["VARCHAR", "DOUBLE"]);
  expect((await sql`SUMMARIZE "my-study".scores`)[1]).toMatchObject({column_name: "score", avg: "1.5", count: 3});
  expect((await sql`SELECT i FROM range(5000) AS t(i) ORDER BY i DESC`).map(({i}) => i)).toEqual(
    Array.from({length: 5000}, (_, index) => 4999 - index),
  );
});

test.each([
  ['DELETE FROM "my-study".scores', "A cell can only read"],
  ['EXPLAIN ANALYZE DELETE FROM "my-study".scores', "syntax error"],
  ['WITH x AS (SELECT 1) DELETE FROM "my-study".scores', "syntax error"],
  ['SELECT 1; DROP TABLE "my-study".scores', "more than one statement"],
  ['SELECT 1,\n  scor\nFROM "my-study".scores', /"scor" not found/],
  ["SELECT 1,\n  2 3\nFROM range(1)", /LINE 2: {3}2 3\n {12}\^/],
  ["SELECT 1 +", "ends too early"],
  ["FROM my-study.scores", 'double quotes round a name with a hyphen: "my-study"'],
  ["SELECT (CASE WHEN i = 90000 THEN 'x' ELSE '1' END)::INTEGER FROM range(100000) AS t(i)", "Could not convert"],
  ["FROM range(1000000000000)", "over 2,000,000 rows"],
])("%s is refused, and changes nothing", async (query, message) => {
  await expect(sql(query)).rejects.toThrow(message);
  expect(await sql`FROM "my-study".scores`).toEqual(SCORES);
});

test("only the tables that a query names are wanted", () => {
  const tables = [["a", "scores"], ["a-2", "scores"], ["a", "items"], ["My file"]].map((path) => ({path}));
  const query = `FROM A . Scores JOIN "my file" USING (id) WHERE x = 'a.items' -- "a-2".scores`;
  expect(tablesIn(query, tables)).toEqual([tables[0], tables[3]]);
});

test("every keyword of the engine can name a column or a schema", async () => {
  const keywords = await sql`SELECT keyword_name AS word FROM duckdb_keywords()
    WHERE keyword_category IN ('reserved', 'type_function')`;
  expect(keywords.map(({word}) => word).filter((word) => plainName(word) === word)).toEqual([]);
});
