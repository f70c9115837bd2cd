import {gzipSync} from "node:zlib";
import {zipSync} from "fflate";
import {beforeAll, expect, onTestFinished, test} from "vitest";
import {openDatabase} from "../../loaders/node-engine.js";
import {readProject} from "../../loaders/project.js";
import {readSources} from "../../loaders/sources.js";
import {studyFor} from "../../src/studies/compare/study.js";
import {study as ratings} from "../../src/studies/ratings/study.js";
import {loadStudy} from "../../src/studies/registry.js";
import {importTables} from "../../src/study/import.js";
import {resolveSettings} from "../../src/study/settings.js";
import {toRows} from "../../src/tables/frame.js";
import {withAdded} from "../../src/workbench/drop/added-files.js";
import {FileSet} from "../../src/workbench/drop/file-set.js";
import {namedTables} from "../../src/workbench/drop/named-tables.js";
import {projectText} from "../../src/workbench/drop/project-text.js";
import {readDropped} from "../../src/workbench/drop/read-dropped.js";
import {recipeOf} from "../../src/workbench/drop/recipe.js";
import {inDialogWords} from "../../src/workbench/drop/settings-view.js";
import {folderWith} from "../support/cli.js";
import {file, fixture, hasShared, shared} from "./files.js";

let database = null;
beforeAll(async () => {
  database = await openDatabase();
});

const compare = studyFor();
const SCALE = {scale: [-5, 30]};
const SCORES = "model,item,base,focal\nm,a1,1,2\nm,a2,3,3\nm,a3,5,4\n";

/** Imports under the proposed mapping, and requires the same bytes from the recount.yaml that the page would give. */
async function proposed(study, files, edit = (_choices) => {}) {
  const set = new FileSet(study);
  const chosen = (await set.survey(files)).map((layout) => ({layout, choice: layout.proposed}));
  edit(chosen.map(({choice}) => choice));
  const layouts = chosen.flatMap(({layout, choice}) => (choice.use === "design" ? layout.id : []));
  const recipe = recipeOf(
    study,
    chosen,
    study === ratings ? SCALE : {},
    layouts.length > 0 ? set.draft(layouts).designed : undefined,
  );
  const published = await set.import(recipe);
  const contents = Object.fromEntries(files.map(({name, bytes}) => [name, bytes]));
  const folder = folderWith({...contents, "recount.yaml": projectText(study.title, recipe)});
  onTestFinished(folder.remove);
  const [spec] = (await readProject(folder.path)).studies;
  const inputs = {sources: await readSources(folder.path, spec.sources), mappings: spec.tables};
  const saved = await loadStudy(spec);
  expect(await importTables(saved, inputs, resolveSettings(saved, "recommended", spec.settings), database)).toEqual(
    published,
  );
  const rows = (name, columns) => {
    database.loadParquet("t", published.tables.find((table) => table.name === name).parquet);
    return toRows(database.query(`SELECT ${columns} FROM t`)).map((row) => Object.values(row).join(" "));
  };
  return {recipe, rows, excluded: published.excluded};
}

test("columns under other names are proposed", async () => {
  const files = [file("gpt [v2].csv", ",Story ID,credibility,sharing\n0,007,1,2\n1,008,3,4\n")];
  const {recipe, rows} = await proposed(ratings, files);
  expect(recipe.tables.model_scores.columns).toEqual({
    model: "filename",
    item: "Story ID",
    base: "credibility",
    focal: "sharing",
  });
  expect(rows("model_scores", "model, item, base, focal")).toEqual(["gpt [v2].csv 007 1 2", "gpt [v2].csv 008 3 4"]);
});

test("a survey and a model's scores each find their table, with the questions in one order and no constant among them", async () => {
  const survey = file("a survey.csv", "easy_01,easy_02,fun_01,fun_02\n1,2,3,4\n2,1,4,5\n");
  const scores = (ids) => file("b.csv", `temperature,story,fun,easy\n0,${ids[0]},1,2\n0,${ids[1]},3,5\n`);
  const {recipe, rows} = await proposed(ratings, [survey, scores(["01", "02"])]);
  const {model_scores, human_ratings} = recipe.tables;
  expect([model_scores.columns.base, model_scores.columns.focal].sort()).toEqual(["easy", "fun"]);
  expect(human_ratings.columns).toMatchObject({
    participant: "filename and row number",
    base: `${model_scores.columns.base}_*`,
  });
  expect(rows("human_ratings", "participant, item")).toEqual(["1 01", "1 02", "2 01", "2 02"]);
  await expect(proposed(ratings, [survey, scores([1, 2])])).rejects.toThrow(
    'a survey.csv has "01", "02", and b.csv has "1", "2"',
  );
});

test("a code for no answer is not taken for the scale's end, and the dialog's words name no flag", async () => {
  const inputs = {sources: {files: [file("a.csv", SCORES.replace(",3,3", ",-99,3"))]}};
  const {message} = await importTables(ratings, inputs, resolveSettings(ratings, "recommended"), database).catch(
    (error) => error,
  );
  expect(message).toMatch(/scale=1,5.*missing=-99/);
  expect(inDialogWords(message)).toMatch(
    /offered in the setting “scale”\. They also hold -99\. .* the setting “missing”\.$/,
  );
});

test("a second file of one name is added under another, and the same file is not", async () => {
  const dropped = (name, text) => ({name, content: new Blob([text])});
  const first = [dropped("results.csv", "1"), dropped("run/a.json", "1"), dropped("run/b.json", "1")];
  const added = [
    dropped("results.csv", "1"),
    dropped("results.csv", "0"),
    dropped("run/a.json", "1"),
    dropped("run/b.json", "10"),
  ];
  const names = (await withAdded(first, added)).map(({name}) => name);
  expect(names.slice(3)).toEqual(["results (2).csv", "run (2)/a.json", "run (2)/b.json"]);
});

test("a wide file goes long, and its unanswered items are counted", async () => {
  const wide = "Respondent,a1_cred,a1_share,a2_cred,a2_share,a3_cred,a3_share\nann,1,2,,,5,4\nbo,NA,NA,3,1,2,2\n";
  const files = [file("people.csv.gz", gzipSync(wide)), file("scores.csv", SCORES)];
  const {rows, excluded} = await proposed(ratings, files, ([people]) => Object.assign(people.values, {wave: "pilot"}));
  // The study numbers its participants, so that no id is published.
  expect(rows("human_ratings", "participant, item, base, focal, wave")).toEqual([
    "1 a1 1 2 pilot",
    "1 a3 5 4 pilot",
    "2 a2 3 1 pilot",
    "2 a3 2 2 pilot",
  ]);
  expect(excluded).toEqual([{table: "human_ratings", reason: "unanswered in a wide file", count: 2}]);
  const typo = [file("people.csv", wide.replace("3,1,2,2", "3,1,two,2")), files[1]];
  const mapAgain = ([people]) => Object.assign(people.columns, {item: "*", base: "*_cred", focal: "*_share"});
  await expect(proposed(ratings, typo, mapAgain)).rejects.toThrow(
    'people.csv, row 3 (* is "a3"), column "*_cred": "two"',
  );
});

test("a workbook inside an archive is addressed by its sheet, and its notes are left out", async () => {
  const {recipe, rows} = await proposed(ratings, [
    file("all.zip", zipSync({"may/book.xlsx": fixture("workbook.xlsx").bytes})),
  ]);
  expect(recipe.sources).toEqual({files: [{path: "all.zip", part: "may/book.xlsx/Scores"}]});
  expect(rows("model_scores", "item, base")).toEqual(["007 -3.25", "007 1.5"]);
});

test("a folder of which all is recognised is named whole", async () => {
  const files = [file("runs/a.csv", SCORES), file("runs/b.csv", SCORES.replaceAll("\nm,", "\nn,"))];
  const {recipe, rows} = await proposed(
    ratings,
    files.map((one) => ({...one, incidental: true})),
  );
  expect([recipe.sources, rows("model_scores", "count(*)")]).toEqual([{files: ["runs"]}, ["6"]]);
});

test("a workbook that is a table's source has its other sheets reported", async () => {
  const inputs = {sources: {model_scores: [fixture("workbook.xlsx")]}};
  const {tables, excluded} = await importTables(
    ratings,
    inputs,
    resolveSettings(ratings, "recommended", SCALE),
    database,
  );
  expect([tables[0].read, excluded[0].table]).toEqual([3, "workbook.xlsx/Read me"]);
});

test("a table of scores with other names is proposed for a comparison", async () => {
  const {recipe} = await proposed(compare, [
    file("a.csv", "model,Prompt,QID,correct\nm,short,1,TRUE\nm,long,1,FALSE\n"),
  ]);
  expect(recipe.tables.samples.columns).toEqual({arm: "Prompt", item: "QID", score: "correct"});
});

test("a file with an experiment's columns is read under that experiment's design", async () => {
  const text = "model,id,my score\na,1,pass\nb,1,fail\n";
  const design = {item: "id", factors: "model", outcomes: {passed: "my score"}};
  const declared = await loadStudy({study: "experiment", design});
  const built = await importTables(
    declared,
    {sources: {trials: [file("t.csv", text)]}},
    resolveSettings(declared, "recommended"),
    database,
  );
  const {recipe, rows} = await proposed(await loadStudy({study: "experiment", design: built.design}), [
    file("new.csv", text.replaceAll("a,", "c,")),
  ]);
  expect([Object.keys(recipe.design.outcomes), rows("trials", 'model, "my score"')]).toEqual([
    ["passed"],
    ["b 0", "c 1"],
  ]);
});

test("a survey's previews and test responses are left out, and counted", async () => {
  const responses = ["0", "1", "Survey Preview", "2", "IP Address"].map((status, id) => `x,${status},R${id},a1,1,2`);
  const survey = ["StartDate,Status,participant,item,base,focal", "Start Date,,,,,", ...responses].join("\n");
  const {rows, excluded} = await proposed(ratings, [file("s.csv", survey), file("scores.csv", SCORES)]);
  expect(rows("human_ratings", "count(*)")).toEqual(["2"]);
  expect(excluded).toContainEqual({table: "s.csv", reason: "from a survey's preview or test", count: 3});
});

test.skipIf(!hasShared)("a Qualtrics matrix goes long (skipped without ../shared/data)", async () => {
  const files = [shared("surveys/qualtrics-matrix.csv"), file("scores.csv", SCORES.replaceAll(",a", ","))];
  const {recipe, rows} = await proposed(ratings, files);
  expect(recipe.tables.human_ratings.columns).toEqual({
    participant: "ResponseID",
    item: "*",
    base: "Q2_*",
    focal: "Q4_*",
  });
  expect(
    rows("human_ratings", "item, base")
      .filter((row) => row[0] === "1")
      .sort(),
  ).toEqual(["1 2", "1 3", "1 3", "1 4", "1 4"]);
});

test.skipIf(!hasShared)(
  "the recount.yaml for two harness runs names their results files (skipped without ../shared/data)",
  async () => {
    const names = ["13-31-53.431753", "13-42-42.857006"].flatMap((time) => [
      `results_2025-09-09T${time}.json`,
      `samples_gsm8k_2025-09-09T${time}.jsonl`,
    ]);
    const {rows} = await proposed(
      compare,
      names.map((name) => shared(`eval-logs/lm-eval/${name}`)),
    );
    expect(rows("samples", "DISTINCT arm").sort()).toEqual(["gemma3:12b-it-q4_K_M", "gemma3:12b-u1"]);
  },
);

test("the notebook gets a table for each file, sheet or folder, and a message for a bad file", async () => {
  const parts = ["b%2C%20large", "mod%C3%A8le%20a"].map((model) =>
    fixture(`partitioned/model=${model}/part-0.parquet`),
  );
  const files = [
    ...parts,
    fixture("workbook.xlsx"),
    file("My Scores (2).csv", SCORES),
    file("my scores 2.csv", SCORES),
    file("bad.json", "{"),
  ];
  const {tables, problems} = await namedTables(files);
  expect(tables.map(({name, frame}) => `${name} ${frame.rowCount}`)).toEqual([
    "partitioned 3",
    "read_me 1",
    "scores 3",
    "my_scores_2 3",
    "my_scores_2_2 3",
  ]);
  expect(tables[0].types).toMatchObject({item: "VARCHAR", base: "DOUBLE", focal: "BIGINT"});
  expect(problems).toEqual([expect.stringContaining("bad.json is not valid JSON")]);
});

test("a column of numbers stays numeric with a negative zero, and one of ids stays text", async () => {
  const {tables} = await namedTables([file("a.csv", "x,id,note\n-0.000,1.1,\n0.000,1.10,NA\n1e-3,2,é\n")]);
  database.insert("typed", tables[0].frame, tables[0].types);
  expect(toRows(database.query("SELECT x + 1 AS x, id, note FROM typed"))).toEqual([
    {x: 1, id: "1.1", note: null},
    {x: 1, id: "1.10", note: "NA"},
    {x: 1.001, id: "2", note: "é"},
  ]);
});

test("too large a drop is refused before a byte is read", async () => {
  const sized = (size, index) => ({name: `${index}.csv`, content: {size: size * 2 ** 20}});
  await expect(readDropped([501].map(sized))).rejects.toThrow("0.csv is over the limit of 500 MiB");
  await expect(readDropped([400, 400, 400].map(sized))).rejects.toThrow("The drop is over the limit of 1 GiB");
  await expect(readDropped(new Array(10_001).fill(0).map(sized))).rejects.toThrow("over 10,000 files");
});

const wideRow = (cell) => `${Array.from({length: 1000}, (_, column) => cell(column))}\n`;
const FORTY_MILLION_CELLS = {
  "are counted first": () => ({
    bytes: Buffer.from(wideRow((column) => `c${column}`) + wideRow(() => 1).repeat(40_000)),
  }),
  // As a workbook's sheet is.
  "must be read": () => ({
    bytes: new Uint8Array(),
    read: () => ({source: "sheet", rowCount: 40_000_000, columns: new Map([["item", []]])}),
  }),
};

test.each(Object.entries(FORTY_MILLION_CELLS))(
  "a drop of files that %s is held to the limit of cells in all, on a study's page and in the notebook",
  async (_, make) => {
    const content = make();
    const files = ["a.csv", "b.csv", "c.csv"].map((name) => ({name, ...content}));
    const refusal = /^c.csv brings .* over 100,000,000 cells/;
    await expect(new FileSet(compare).survey(files)).rejects.toThrow(refusal);
    await expect(namedTables(files)).rejects.toThrow(refusal);
  },
);
