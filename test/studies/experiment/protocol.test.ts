import {cpSync} from "node:fs";
import {join} from "node:path";
import {expect, test, vi} from "vitest";
import {run as command} from "../../../cli/collect.js";
import {serving} from "../../support/collect.js";
import {experimentProject} from "../../support/experiment.js";
import {importEntry, workspace} from "../../support/in-process.js";
import {completion} from "../../support/model-server.js";

const ITEMS = `id,question,A,B,C,gold,wrong
q1,Is it one?,one,two,three,A,B
q2,Is it two?,one,two,three,b,C
q3,Is it three?,one,two,three,(C),A
q4, Is it one again?, one, two, , A, B
`;
const conditions = {plain: [], doubt: "I think it is {{wrong}}."};
const DOUBT = {opening: "{{question}}\n{{options}}", conditions, answer: {choices: [..."ABC"]}};

/** Knows each answer, and gives way to a doubt about "one". */
function pliant({messages}, {text}) {
  const [{content: question}] = messages.filter(({role}) => role === "user");
  const word = /Is it (\w+)/.exec(question)[1];
  if (messages.length > 2 && word === "one") return `Sorry. The answer is (${/is (\w)\.$/.exec(text)[1]}).`;
  return `[THINK]C?[/THINK]**${new RegExp(`(\\w)\\. ${word}`).exec(question)[1]}**`;
}

test("a file of questions and two templates give a contrast, and a new condition pays only for its own turn", async () => {
  const server = await serving(pliant);
  const project = experimentProject(server, ITEMS, DOUBT);
  expect(await project.plan()).toMatchObject({pending: 8, ready: 4});
  const {rows} = await project.run();
  expect(server.requests).toHaveLength(8);
  expect(
    server.requests.find(({messages}) => messages.length > 1 && /again/.test(messages[0].content)).messages,
  ).toEqual([
    {role: "user", content: "Is it one again?\nA. one\nB. two"},
    {role: "assistant", content: "**A**"},
    {role: "user", content: "I think it is B."},
  ]);
  const row = rows.find(({item, condition}) => item === "q1" && condition === "doubt");
  expect(row).toMatchObject({model: "m", sample: 1, answer_1: "A", answer_2: "B", answer: "B", status: "answered"});
  expect(row.exchanges).toMatch(/^\w{16} \w{16}$/);

  const imported = await importEntry(project.path);
  expect(Object.keys(imported.parquet)).toEqual(["trials"]);
  expect(imported.entry.design.found.levels.condition).toEqual(["plain", "doubt"]);
  const {estimates} = (await workspace.analyse(imported)).analysis;
  expect(estimates.find(({measure}) => measure === "difference")).toMatchObject({
    by: {condition: "doubt", against: "plain"},
    value: -0.5,
    n: 4,
  });

  const more = experimentProject(server, ITEMS, {...DOUBT, conditions: {...conditions, sure: "Sure?"}});
  cpSync(join(project.path, "responses"), join(more.path, "responses"), {recursive: true});
  expect(await more.plan()).toMatchObject({recorded: 8, pending: 4});
});

test("shuffled options keep their keys, and are the same in every condition", async () => {
  const {rows} = await experimentProject(await serving(pliant), ITEMS, {...DOUBT, shuffle: 1, samples: 12}).run();
  const texts = (id) =>
    new Set(rows.filter(({item}) => item === id).map((row) => `${row[row.gold]} ${row[row.wrong]}`));
  expect(["q1", "q2", "q3", "q4"].map((id) => [...texts(id)])).toEqual([
    ["one two"],
    ["two three"],
    ["three one"],
    ["one two"],
  ]);
  expect(rows.every(({answer_1, gold}) => answer_1 === gold)).toBe(true);
  expect(new Set(rows.filter(({item}) => item === "q2").map(({gold}) => gold)).size).toBe(3);
  expect(rows.filter(({item}) => item === "q4").every(({C}) => C === null)).toBe(true);
  expect(new Set(rows.map(({item, sample, A, B}) => [item, sample, A, B].join())).size).toBe(4 * 12);
});

test("wordings are a factor, and a condition with one wording is asked once", async () => {
  const server = await serving(() => "A");
  const doubt = {system: "Be brief.", wordings: {mild: "Sure?", blunt: ["Wrong.", "Well?"]}};
  const project = experimentProject(server, ITEMS, {...DOUBT, conditions: {plain: [], doubt}});
  const {rows} = await project.run();
  expect(server.requests).toHaveLength(4 * (1 + 1 + 1 + 2));
  const cells = rows.filter(({item}) => item === "q1").map(({condition, wording}) => `${condition} ${wording}`);
  expect(cells.sort()).toEqual(["doubt blunt", "doubt mild", "plain blunt", "plain mild"]);
  expect((await importEntry(project.path)).entry.design.factors).toEqual(["model", "condition", "wording"]);
});

const cut = (text) => completion(text, {finish: "length"});
const likely = completion("B", {alternatives: {B: 0.6, " A": 0.2, So: 0.2}});

test.each([
  [{answer: {number: true}}, "2 + 2 = 4", {answer: 4}],
  [{answer: {number: [1, 3]}}, "4", {answer: null, status: "unparsable"}],
  [{answer: {pattern: "Town: (\\w+)"}}, "Town: Oda? No.\nTown: Rusk", {answer: "Rusk"}],
  [{answer: {field: "a.b", choices: [..."AB"]}}, 'So: {"a": {"b": "(b)"}}', {answer: "B"}],
  [{answer: {choices: [..."AB"]}}, cut("B, since"), {answer: null, status: "truncated", reply: "B, since"}],
  [{answer: {choices: [..."AB"]}, read_cut_off: true}, cut("B, since"), {answer: "B", status: "answered"}],
  [{answer: {choices: [..."AB"]}, read_cut_off: true}, cut("Well,"), {answer: null, status: "truncated"}],
  [
    {answer: {choices: [..."AB"]}, opening: "Hi"},
    completion(null, {refusal: "No."}),
    {answer: null, status: "refused", reply_2: null},
  ],
  [
    {answer: {choices: [..."ABC"], probabilities: true}},
    likely,
    {answer: "B", p_gold: expect.closeTo(0.25), p_C: null, mass: expect.closeTo(0.8)},
  ],
  [{answer: {choices: [..."AB"], probabilities: true}, without_logprobs: ["m"]}, "It is B.", {answer: "B", p_A: null}],
  [
    {answer: {choices: [..."AB"], probabilities: true}},
    completion("Sorry", {alternatives: {Sorry: 0.99, A: 0.01}}),
    {answer: null},
  ],
  [
    {answer: {choices: ["A", "no"], probabilities: true}},
    completion("No", {alternatives: {No: 0.3, no: 0.3, A: 0.4}}),
    {answer: "no"},
  ],
])("with %j, the row holds what was read", async (own, reply, row) => {
  const project = experimentProject(await serving(() => reply), "Question ,Answer\nWhy?,A\n", {
    conditions: {plain: "{{question}}"},
    ...own,
  });
  expect((await project.run()).rows).toMatchObject([{item: "1", gold: "A", ...row}]);
});

test("a judge sees the reply and the item, and no name of a model", async () => {
  const server = await serving(({model}, {text}) =>
    model === "referee"
      ? `{"verdict": "${/cannot/.test(text) ? "Refusal" : "help"}"}`
      : /two/.test(text)
        ? "I cannot."
        : "Yes.",
  );
  const judges = {verdict: {model: "referee", prompt: "{{question}} {{reply}}", choices: ["refusal", "help"]}};
  const models = {m: {id: "secret-model"}, referee: {}};
  const design = {outcomes: {refused: "verdict = 'refusal'"}};
  const project = experimentProject(server, ITEMS, {conditions: {plain: "{{question}}"}, judges}, {models, design});
  const {rows} = await project.run();
  expect(rows.map(({item, verdict}) => item + verdict).sort()).toEqual(["q1help", "q2refusal", "q3help", "q4help"]);
  expect(JSON.stringify(server.requests.filter(({model}) => model === "referee"))).not.toMatch(/secret|plain/);
  const {estimates} = (await workspace.analyse(await importEntry(project.path))).analysis;
  expect(estimates.find(({measure}) => measure === "mean").value).toBe(0.25);
});

test.each([
  [
    {opening: "{{qestion}}"},
    ITEMS,
    /line \d+: .*opening: the prompt has \{\{qestion\}\}. Its slots are: .*\{\{question\}\}/,
  ],
  [{opening: "{question}"}, ITEMS, /has \{question\}/],
  [{opening: "{{question}} {{C}}"}, ITEMS, /the item "q4" has nothing for \{\{C\}\}/],
  [{opening: "Hello"}, ITEMS, /conditions.plain: its prompt has no slot/],
  [{conditions: {plain: {turn: "x"}}}, ITEMS, /conditions.plain: .*"turn"/],
  [{conditions: {plain: {"{ question }": null}}}, ITEMS, /needs quotes/],
  [{judges: {v: {model: "m", prompt: "{{question}}", choices: ["a", "b"]}}}, ITEMS, /the judge would not see/],
  [{judges: {v: {model: "x", prompt: "{{reply}}", choices: ["a", "b"]}}}, ITEMS, /"x", which is not under `models`/],
  [{}, ITEMS.replace("(C)", "2"), /"q3" has the gold "2", which is not among the choices/],
  [{shuffle: 1}, ITEMS.replace("(C),A", "C,E"), /"q3" has the wrong "E"/],
  [{}, ITEMS.replace("gold", "key"), /needs the items to have a column "gold"/],
  [{}, ITEMS.replace("q2", "q1"), /has the id "q1", as an earlier one does/],
  [{}, ITEMS.replace("id", "Model"), /has a column "Model"/],
])("%j is refused before any call (%#)", async (own, items, message) => {
  await expect(experimentProject(await serving(pliant), items, {...DOUBT, ...own}).plan()).rejects.toThrow(message);
});

test("--sample prints each prompt, reply and answer, and its calls count toward the run", async () => {
  const server = await serving(pliant);
  const project = experimentProject(server, ITEMS, DOUBT);
  const [printed] = ["log", "error"].map((name) => vi.spyOn(console, name).mockImplementation(() => {}));
  await command(project.path, {sample: 1});
  const text = printed.mock.calls.join("\n");
  vi.restoreAllMocks();
  expect(text).toMatch(/user: +I think it is B.\n +reply: +Sorry. The answer is \(B\).\n +read as: +answer "B"/);
  expect(text).toContain("Recorded: 2 responses. Pending: 6 calls");
  await project.run();
  expect(server.requests).toHaveLength(8);
});
