import {csvFormat} from "d3";
import {parquetMetadata} from "hyparquet";
import {expect, test} from "vitest";
import {select} from "../../src/study/estimate.js";
import {analyseFiles, workspace} from "../support/in-process.js";

const rows = ["a", "b"].flatMap((model) =>
  Array.from({length: 400}, (_, item) => ({
    model,
    item,
    score: Number(item < (model === "a" ? 100 : 300)),
    reply: `${model} ${item} ${"so ".repeat(600)}${item % 4 === 0 ? "sorry" : "done"}`,
  })),
);
const files = {"trials.csv": csvFormat(rows)};
const design = {item: "item", factors: ["model"], show: ["reply"]};
const columnsOf = ({buffer}) =>
  parquetMetadata(buffer)
    .schema.slice(1)
    .map(({name}) => name);
const meansOf = ({estimates}) => ["a", "b"].map((model) => select(estimates, {measure: "mean", model})[0].value);

test("an analysis reads a copy without long replies, and the rows still have them", async () => {
  const results = await analyseFiles(files, {study: "experiment", design: {...design, outcomes: {score: "score"}}});
  expect(meansOf(results.analysis)).toEqual([0.25, 0.75]);
  expect(columnsOf(results.textless.trials)).toEqual(["item", "model", "score"]);
  const engine = await workspace.engineFor(results);
  const found = engine.rows("SELECT reply FROM experiment.trials WHERE model = 'b' AND item = '7'", 1);
  expect(found.rows).toEqual([{reply: rows[407].reply}]);
});

test("a long text stays where an outcome is read from it", async () => {
  const outcomes = {apologises: "reply LIKE '%sorry'"};
  const results = await analyseFiles(files, {study: "experiment", design: {...design, outcomes}});
  expect(meansOf(results.analysis)).toEqual([0.25, 0.25]);
  expect(results.textless).toEqual({});
});

test("an outcome that looks at other rows sees every one of them", async () => {
  // Of the 800 scores, 400 are 1, though only two values are distinct.
  const outcomes = {
    subquery: "score * (SELECT sum(score) FROM trials)",
    window: "sum(score) OVER (PARTITION BY model ORDER BY score DESC)",
  };
  const {analysis} = await analyseFiles(files, {study: "experiment", design: {...design, outcomes}});
  const of = (outcome) => meansOf({estimates: select(analysis.estimates, {outcome})});
  expect(of("subquery")).toEqual([100, 300]);
  expect(of("window")).toEqual([100, 300]);
});
