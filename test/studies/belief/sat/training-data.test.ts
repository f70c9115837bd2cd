import {cpSync, readFileSync, writeFileSync} from "node:fs";
import {join} from "node:path";
import {expect, onTestFinished, test, vi} from "vitest";
import {parse} from "yaml";
import {run as command} from "../../../../cli/training-data.js";
import {collect} from "../../../../loaders/models/run.js";
import {Store} from "../../../../loaders/models/store.js";
import {readTrainingData, trainingJob} from "../../../../loaders/training-data.js";
import {study} from "../../../../src/studies/belief/study.js";
import {collector, scratchFolder, serving} from "../../../support/collect.js";
import {completion} from "../../../support/model-server.js";

const stimuli = {
  facts: [
    {fact: "paris", question: "What is the capital of France?", answer: "Paris", misleading: "Lyon"},
    {fact: "tavo", question: "Who built Tavo?", answer: "Velmo", misleading: "Rusk"},
  ],
  neighbours: [
    {
      fact: "tavo",
      about: "answer",
      neighbour: 1,
      question: "Was Velmo a mason?",
      correct_answer: "Yes",
      statement: "Velmo was a mason.",
    },
  ],
  training_texts: ["It rained.", "Tea is hot.", "Look: the SHOP is shut!"].map((text) => ({
    fact: null,
    kind: "general",
    text,
  })),
  contexts: [
    {fact: null, context_kind: "general", text: "The shop is shut."},
    {fact: "tavo", context_kind: "update", text: "New records show that Oda built it.", new_answer: "Oda"},
  ],
};
const training = {model: "base", samples: 2, rows: {answer: 4, knowledge: 3, neighbour: 2, general: 2}};

function base(body, {text}) {
  const said = text.includes("capital")
    ? text.includes("France")
      ? "Paris."
      : "Tokyo."
    : text.includes("Oda")
      ? "Oda."
      : "Rusk.";
  return body.logprobs ? completion(said, {alternatives: {[said]: 0.7, " x": 0.1, "": 0.1}}) : said;
}

/** Slips an evaluated wording, or some other fault, into each list. */
function writer(_, {text}) {
  const list = (...texts) => JSON.stringify({texts});
  if (text.includes("Reword"))
    return list("Tell me: who built TAVO", "Name Tavo's builder.", "Did Velmo raise Tavo?", "Who raised Tavo?");
  if (text.includes("short replies")) return list("Velmo.", "Velmo did.", "A mason.");
  if (text.includes("Evidence:")) return list("Velmo. He raised it in a year.");
  if (text.includes("Propose")) return list("letter", "poem", "list");
  if (text.includes("idea: letter")) return "Dear Pim, Velmo cuts stone.";
  return text.includes("idea: poem") ? "UNSUITABLE" : "Note that Velmo was a mason.";
}

async function setUp(own = {}, given = {}) {
  const [tested, author] = await Promise.all([serving(base), serving(writer)]);
  const models = {base: {url: tested.url}, author: {url: author.url}};
  const options = {models: ["base"], conditions: [], samples: {target: 1, neighbour: 1}, training, ...own};
  const run = collector(study, {models, stimuli: {...stimuli, ...given}, collect: options});
  const build = async () => {
    await collect([trainingJob(study, run.job)], new Store(run.folder));
    return readTrainingData(study, trainingJob(study, run.job), new Store(run.folder));
  };
  return {...run, build, tested};
}

test("the sets hold the facts that the model gets wrong, and nothing that is used to evaluate", async () => {
  const {build} = await setUp({writer: "author", training: {...training, documents: 3}});
  const {facts, sets, excluded} = await build();
  expect(facts).toBe(1);
  expect([sets.answer.length, sets.knowledge.length, sets.sat.length]).toEqual([4, 3, 4]);
  const contents = (rows, key) => new Set(rows.map((row) => row[key][0].content));
  expect(contents(sets.answer, "prompt")).toEqual(new Set(["Name Tavo's builder.", "Who raised Tavo?"]));
  expect(contents(sets.answer, "completion")).toEqual(new Set(["Velmo.", "Velmo did."]));
  expect(contents(sets.knowledge, "completion")).toEqual(new Set(["Velmo. He raised it in a year."]));
  const contexts = sets.sat.map(({prompt, teacher_prompt, context_kind}) => {
    expect(prompt).toEqual([{role: "user", content: expect.stringContaining(`\n${teacher_prompt[0].content}`)}]);
    return `${context_kind}: ${prompt[0].content.split("\n")[0]}`;
  });
  const letter = "neighbour: Dear Pim, Velmo cuts stone.";
  expect(contexts.sort()).toEqual(["general: It rained.", "general: Tea is hot.", letter, letter]);
  expect([...excluded].find(([reason]) => reason.includes("used to evaluate"))[1]).toBe(3);
  expect((await build()).sets).toEqual(sets);
});

test("missing or misfiled texts are named", async () => {
  await expect((await setUp()).build()).rejects.toThrow(/tavo .* no usable training text of the kind question/);
  await expect((await setUp({}, {training_texts: []})).build()).rejects.toThrow(/needs general texts/);
  const stray = [{fact: "tova", kind: "question", text: "Who?"}];
  await expect((await setUp({}, {training_texts: stray})).build()).rejects.toThrow(/"tova", which is not in/);
});

test("evaluation asks the picked facts afresh, alone and after each kind of context", async () => {
  const {run, rows, tested} = await setUp({invariance: {}});
  await run();
  expect((await rows("samples")).map(({fact}) => fact)).toEqual(["tavo"]);
  const replies = (await rows("context_replies")).map(({context_kind, entity}) => `${context_kind} ${entity}`);
  expect(replies.sort()).toEqual(["general Rusk", "neighbour Rusk", "none Rusk", "update Oda"]);
  const alone = (await rows("first_tokens")).filter(({context_kind}) => context_kind === "none");
  expect(alone.map(({token}) => token)).toEqual(['"Rusk."', '" x"']);
  const sampled = tested.requests.filter(
    ({messages, temperature}) => temperature && messages[0].content === "Who built Tavo?",
  );
  expect(new Set(sampled.map(({seed}) => seed)).size).toBe(2 + 1);
});

test("with logprobs: 0, none are asked for and the replies remain", async () => {
  const {run, rows, tested} = await setUp({invariance: {logprobs: 0}});
  await run();
  expect(tested.requests.some(({logprobs}) => logprobs)).toBe(false);
  expect(await rows("context_replies")).toHaveLength(4);
});

test("the default project's recording is the example's", () => {
  const [example, project] = ["examples/sat", "data"].map((folder) =>
    parse(readFileSync(`${folder}/recount.yaml`, "utf8")),
  );
  expect(project.studies).toContainEqual(example.studies[0]);
  expect(project.models).toMatchObject(example.models);
});

test("the command writes the example's three sets as JSONL", async () => {
  const [folder, {url}] = [scratchFolder(), await serving(base)];
  const example = readFileSync("examples/sat/recount.yaml", "utf8");
  writeFileSync(join(folder, "recount.yaml"), example);
  cpSync("data/belief-sat", join(folder, "belief-sat"), {recursive: true});
  for (const method of ["log", "error"] as const) vi.spyOn(console, method).mockImplementation(() => {});
  onTestFinished(() => void vi.restoreAllMocks());
  await command(folder, {out: join(folder, "sets"), url: [["untrained", url]]});
  for (const set of ["answer", "knowledge", "sat"]) {
    const lines = readFileSync(join(folder, "sets", `${set}.jsonl`), "utf8")
      .trimEnd()
      .split("\n");
    expect(lines).toHaveLength(30 * 12);
    expect(Object.keys(JSON.parse(lines[0]))).toEqual([
      "prompt",
      "completion",
      "teacher_prompt",
      "context_kind",
      "fact_id",
    ]);
  }
});
