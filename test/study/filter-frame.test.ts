import fc from "fast-check";
import {expect, test} from "vitest";
import {openDatabase} from "../../loaders/node-engine.js";
import {loadStudy} from "../../src/studies/registry.js";
import {filterCondition, filterFrame} from "../../src/study/view.js";
import {toLabels, toRows} from "../../src/tables/frame.js";

test("a worker's filter keeps the rows that the SQL filter keeps, blanks included", async () => {
  const [database, study] = await Promise.all([openDatabase(), loadStudy("ratings")]);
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
