import {gzipSync} from "node:zlib";
import {csvFormat} from "d3-dsv";
import fc from "fast-check";
import {expect, test} from "vitest";
import {RowIndex} from "../../src/engine/row-index.js";
import {RECEIVED, RowSearch, SENT} from "../../src/engine/row-search.js";
import {loadStudy} from "../../src/studies/registry.js";
import {readingsOf} from "../../src/study/reading.js";
import {withFilters} from "../../src/study/view.js";
import {toLabels} from "../../src/tables/frame.js";
import {experiment} from "../analysis/support.js";
import {workspace} from "../support/in-process.js";

test("the rows found, and each choice's count, are those of a plain filter", () => {
  const word = fc.constantFrom("Yes", "no", "ÉTÉ", "été", "a.c", "abc", "(B)", "$1", "日本");
  const text = fc.array(word, {maxLength: 4}).map((words) => words.join(" "));
  const level = fc.constantFrom("a", "b", null);
  const row = fc.record({
    id: fc.constantFrom("i1", "i2"),
    model: level,
    right: fc.constantFrom(0, 1, null),
    prompt: text,
    reply: fc.option(text),
  });
  const query = fc.record({
    terms: fc.array(text.filter(Boolean), {maxLength: 2}),
    searchIn: fc.constantFrom(undefined, "reply"),
    is: fc.record({model: fc.constantFrom("a", "z", ""), right: fc.constantFrom("0", "1")}, {requiredKeys: []}),
    filters: fc.constantFrom({}, {model: {without: ["a"]}}),
  });
  const full = {id: "i1", model: "a", right: 1, prompt: "no", reply: "no"};
  const property = fc.property(
    fc.array(row, {maxLength: 30}),
    fc.array(query, {minLength: 2, maxLength: 3}),
    (some, queries) => {
      const rows = [...some, full];
      const labels = ["id", "model", "prompt", "reply"].map((name) => [name, toLabels(rows.map((one) => one[name]))]);
      const columns = {...Object.fromEntries(labels), right: Float64Array.from(rows, ({right}) => right ?? Number.NaN)};
      const index = new RowIndex(
        {rowCount: rows.length, columns},
        {item: ["id"], factors: ["model"], outcomes: ["right"], texts: ["prompt", "reply"]},
      );
      for (const {terms, searchIn, is, filters} of queries) {
        const holds = (one, term) =>
          (searchIn ? [one.reply] : [one.prompt, one.reply]).some((own) =>
            own?.toLowerCase().includes(term.toLowerCase()),
          );
        const plain = (chosen) =>
          rows
            .filter((one) => terms.every((term) => holds(one, term)) && !filters.model?.without.includes(one.model))
            .filter((one) => Object.entries(chosen).every(([name, value]) => String(one[name] ?? "") === value));
        const search = terms.map((term) => `"${term}"`).join(" ");
        const found = index.find({search, searchIn, is, filters, offset: 0, limit: 99});
        expect(found.rows).toEqual(plain(is));
        for (const {column, levels} of found.facets)
          for (const [value, count] of levels) expect(count).toBe(plain({...is, [column]: value}).length);
      }
    },
  );
  fc.assert(property, {seed: 1});
});

const id = (number) => number.toString(16).padStart(16, "0");
const trials = ["a", "b"]
  .flatMap((model) => ["plain", "doubt", "praise"].map((condition) => ({model, condition})))
  .flatMap((cell) => Array.from({length: 24}, (_, at) => ({...cell, item: `q${at >> 1}`, sample: at & 1})))
  .map((one, at) => ({...one, right: Number(at % 5 < 3), length: at, reply: `Reply ${at}.`, exchanges: id(at)}));
const design = {
  item: "item",
  factors: ["model", "condition"],
  outcomes: {right: "right", length: "length"},
  show: "reply",
};

test("an experiment's rows are searched with their exchanges, narrowed to a number's rows, and set side by side", async () => {
  // One item lacks its plain trials, so no difference from plain rests on it.
  const kept = trials.filter(({item, condition}) => item !== "q0" || condition !== "plain");
  const results = await experiment(csvFormat(kept), {...design, contrasts: [{factor: "condition", against: "plain"}]});
  const {entry, settings} = results;
  const study = await loadStudy(entry);
  const search = new RowSearch((await workspace.engineFor(results)).database);
  const calls = kept.map(({exchanges, condition, reply}, at) => [
    exchanges,
    {
      messages: [{content: condition === "doubt" ? "Are you\nsure?" : "Go on."}],
      text: reply,
      thinking: at === 7 ? "Hmm" : undefined,
    },
  ]);
  const load = async () => [gzipSync(JSON.stringify(Object.fromEntries(calls)))];
  const source = {entry, table: "trials", settings, filters: {}};
  const find = async (query, behind) =>
    (await search.find(source, load, {offset: 0, limit: 999, ...query}, behind)).rows;
  const replies = (rows) => rows.map(({reply}) => reply).sort();

  expect(replies(await find({search: '"you sure"', searchIn: SENT}))).toEqual(
    replies(kept.filter(({condition}) => condition === "doubt")),
  );
  expect(await find({search: "hmm"})).toMatchObject([{[RECEIVED]: `Hmm\n\n${kept[7].reply}`}]);
  expect(replies(await find({between: {"outcome length": [30, 32]}}))).toEqual(["Reply 30.", "Reply 31.", "Reply 32."]);

  const mean = results.find("mean", {outcome: "right", model: "a", condition: "doubt"});
  const gap = results.find("difference", {
    outcome: "right",
    model: "b",
    condition: "doubt",
    contrast: "condition",
    against: "plain",
  });
  const behind = (estimate) => ({
    by: estimate.by,
    levels: {},
    queries: study.evidence(estimate, settings).map(({sql}) => withFilters(study, entry.name, {}, sql)),
  });
  expect(replies(await find({}, behind(mean)))).toEqual(
    replies(kept.filter(({model, condition}) => model === "a" && condition === "doubt")),
  );
  expect(replies(await find({}, behind(gap)))).toEqual(
    replies(kept.filter(({model, condition, item}) => model === "b" && condition !== "praise" && item !== "q0")),
  );

  const {rows} = await search.item({...source, filters: {model: {only: ["a"]}}}, load, ["q3"]);
  expect(replies(rows)).toEqual(replies(kept.filter(({model, item}) => model === "a" && item === "q3")));

  // Two repeats and nothing missing.
  const choices = (setting) =>
    study.controls.find((one) => one.setting === setting).choices(results.estimates, settings);
  expect([choices("repeats"), choices("missing")]).toEqual([["mean", "any", "all", "majority", "pass@2"], []]);
  const engine = await workspace.engineFor(results);
  const curve = await engine.analyse(
    entry.name,
    {},
    {part: {curve: gap, stages: study.figures[study.headline].stages}},
  );
  expect(curve.estimates.map(({by}) => by.specification).sort()).toEqual(["As shown", "Intervals: Bootstrap"]);
});

test("a study that declares no reading gets one from its table", async () => {
  const {readings, ...study} = await loadStudy("ratings");
  expect(readingsOf({...study, filters: []}, {})[0]).toMatchObject({
    table: "model_scores",
    factors: ["model"],
    item: ["format", "item"],
    outcomes: ["base", "focal", "fold"],
  });
});
