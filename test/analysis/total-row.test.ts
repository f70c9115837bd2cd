import {expect, test} from "vitest";
import {analyseFiles} from "../support/in-process.js";

const entry = {study: "experiment", design: {item: "item", factors: "model", outcomes: {score: "score"}}};
const rowsOf = (model) => [1, 2, 3].map((item) => `${model},${item},${item % 2}`);
const analyse = (...rows) => analyseFiles({"trials.csv": ["model,item,score", ...rows].join("\n")}, entry);

test("a spreadsheet's row of totals is refused, and a model of that name is not", async () => {
  await expect(analyse(...rowsOf("a"), ...rowsOf("b"), "TOTAL,12,4")).rejects.toThrow(
    'trials.csv, row 8 is the only row whose model is "TOTAL"',
  );
  expect((await analyse(...rowsOf("a"), ...rowsOf("Total"))).levels.model).toEqual(["Total", "a"]);
});
