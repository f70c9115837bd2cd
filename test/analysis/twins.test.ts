import {csvFormat} from "d3";
import {describe, expect, test} from "vitest";
import {select} from "../../src/study/estimate.js";
import {analyseFiles} from "../support/in-process.js";

const filesOf = (idsOfA, idsOfB) => {
  const rows = Object.entries({a: idsOfA, b: idsOfB}).flatMap(([model, ids]) =>
    [...ids, "x", "y"].map((item, at) => ({model, item, score: at % 2})),
  );
  return {"trials.csv": csvFormat(rows)};
};

describe.each([
  {study: "experiment", design: {item: "item", factors: ["model"], outcomes: {score: "score"}}},
  {study: "compare"},
])("$study", (entry) => {
  test.each(["Q12", "q１２", "q 12", "q12."])("stops where one model's q12 is spelled %s", async (odd) => {
    await expect(analyseFiles(filesOf(["q12"], [odd]), entry)).rejects.toThrow(
      /trials.csv, row 5.* only in letter case/,
    );
  });

  test("keeps two items apart that every model answered", async () => {
    const {analysis} = await analyseFiles(filesOf(["Polish", "polish"], ["Polish", "polish"]), entry);
    expect(select(analysis.estimates, {measure: "difference"})[0].n).toBe(4);
  });
});
