import fc from "fast-check";
import {expect, test} from "vitest";
import {openDatabase} from "../../loaders/node-engine.js";
import {loadStudy} from "../../src/studies/registry.js";
import {filterCondition, filterFrame, withFilters} from "../../src/study/view.js";
import {toLabels, toRows} from "../../src/tables/frame.js";

const database = await openDatabase();
database.execute(`CREATE SCHEMA mine; CREATE TABLE mine.model_scores AS
  FROM (VALUES ('a', 'x', 1), ('b', 'x', 20), ('a', 'y', 3)) AS given(model, item, base)`);

test("a worker's filter keeps the rows that the SQL filter keeps, blanks included", async () => {
  const study = await loadStudy("ratings");
  const value = fc.constantFrom("a", "b", "c'");
  const cell = fc.option(value);
  const filter = fc.oneof(...["only", "without"].map((kind) => fc.record({[kind]: fc.array(value, {minLength: 1})})));
  const filters = fc.dictionary(fc.constantFrom("model", "format", "wave"), filter);
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell), {minLength: 1}), filters, (rows, filters) => {
      const [model, format] = [0, 1].map((column) => toLabels(rows.map((row) => row[column])));
      const frame = {rowCount: rows.length, columns: {model, format, base: Float64Array.from(rows.keys())}};
      database.insert("scores", frame);
      const expected = database.query(`FROM scores WHERE ${filterCondition(study, "model_scores", {filters}) ?? true}`);
      expect(toRows(filterFrame(frame, filters))).toEqual(toRows(expected));
    }),
    {seed: 1, numRuns: 30},
  );
});

test.each([
  "SELECT base AS n FROM model_scores ORDER BY n DESC",
  "-- WITH a comment; and more\nWITH own AS (FROM model_scores) SELECT base AS n FROM own ORDER BY n DESC -- the end",
  "/* first */ SELECT base AS n FROM Model_Scores WHERE item <> '; -- ' ORDER BY n DESC; -- done",
  `WITH RECURSIVE down(n) AS (SELECT max(base) FROM "model_scores" UNION ALL SELECT n - 2 FROM down WHERE n > 1)
    FROM down`,
  "WITH model_scores AS (SELECT base AS n FROM model_scores) FROM model_scores ORDER BY n DESC",
  "(SELECT max(base) AS n FROM model_scores) UNION ALL (SELECT min(base) FROM model_scores)",
  "SELECT a AS n FROM (PIVOT model_scores ON model USING sum(base)) ORDER BY n DESC",
  "SELECT unnest([3, 1]) AS n;",
])("filters apply to %s", async (sql) => {
  const filtered = withFilters(await loadStudy("ratings"), "mine", {filters: {model: {without: ["b"]}}}, sql);
  expect(toRows(database.query(filtered))).toEqual([{n: 3}, {n: 1}]);
});
