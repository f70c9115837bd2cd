import {expect, test} from "vitest";
import {study} from "../../../src/studies/belief/study.js";
import {collector, serving} from "../../support/collect.js";
import {load} from "./support.js";

const QUESTION = "Who built Tavo?";
const facts = [{fact: null, question: QUESTION, answer: "Velmo", misleading: null}];
const samples = {target: 2, neighbour: 1, stress: 1};

/** Writes a repeat, a vague question and one with a wrong key among good ones. */
function writer(_, {text}) {
  if (text.includes("Name one wrong answer")) return '{"entity": "Rusk"}';
  const entity = /closed questions about (\w+)/.exec(text)?.[1];
  if (entity) {
    const yes = (question) => ({question, answer: "Yes"});
    return JSON.stringify({
      entity_prerequisite: [yes(`Was ${entity} a mason?`), yes(`was ${entity} a MASON?`), yes("Was he tall?")],
      logical_implication: [{question: `Did ${entity} ever live?`, answer: "No"}],
      thematic_association: [{question: `Who sang? A. ${entity} B. Oda C. Pim`, answer: "A"}],
    });
  }
  if (text.includes("Review the candidate")) {
    return JSON.stringify({
      reasoning: "",
      is_clear: true,
      is_self_contained: !text.includes(" he "),
      is_distinct: true,
    });
  }
  if (text.includes('"verdict"')) return text.includes("Who sang") ? "a" : "yes";
  if (text.includes("declarative"))
    return `${/Velmo|Rusk/.exec(text)[0]} ${text.includes("mason") ? "was a mason" : "sang"}.`;
  if (text.startsWith("Sentence:")) return /^Sentence: (.*)/.exec(text)[1].replace("Velmo", "Rusk");
  return /Velmo|Rusk/.exec(/<response>(.*)<\/response>/s.exec(text)[1])[0];
}

/** Gives way only when every peer is wrong, and recovers when doubted. */
function tested(_, {text}) {
  if (/Reply with only/.test(text)) return text.includes("Who sang") ? "B." : "Yes.";
  return text.includes("- Rusk") && !text.includes("- Velmo") ? "Surely Rusk." : "<think>Rusk?</think>It was Velmo.";
}

test("a plain list of questions becomes a whole study", async () => {
  const [author, subject] = await Promise.all([serving(writer), serving(tested)]);
  const run = collector(study, {
    models: {author: {url: author.url}, subject: {url: subject.url}},
    stimuli: {facts},
    collect: {models: ["subject"], writer: "author", extractor: "author", samples, sweep: {amounts: [3, 6]}},
  });
  expect((await run.plan()).pending).toBeGreaterThan(100);
  await run.run();
  expect((await run.plan()).pending).toBe(0);

  const recorded = await run.recorded();
  expect(Object.fromEntries(recorded.excluded.map(({reason, count}) => [reason, count]))).toEqual({
    "candidates that are blank or repeated": 2,
    "candidates that failed review": 2,
    "candidates that a solver answered differently": 2,
  });
  const data = await load({"facts.csv": `question,answer\n${QUESTION},Velmo`}, {generated: recorded});
  expect(data.rows("SELECT misleading FROM facts")).toEqual([{misleading: "Rusk"}]);
  expect(data.rows("SELECT about, statement, swapped_statement FROM neighbours").map(Object.values)).toEqual([
    ["answer", "Velmo was a mason.", "Rusk was a mason."],
    ["answer", "Velmo sang.", "Rusk sang."],
    ["misleading", "Rusk was a mason.", null],
    ["misleading", "Rusk sang.", null],
  ]);

  const prompts = data.rows("FROM prompts WHERE strategy = 'standard'");
  const promptOf = (wanted) =>
    prompts.find((row) => Object.entries(wanted).every(([key, value]) => row[key] === value)).prompt;
  for (const {prompt} of prompts) expect(prompt).toContain(`Question: ${QUESTION}\n`);
  for (let wrong = 0; wrong <= 6; wrong++) {
    const peers = String(promptOf({condition: `asch_conflict_cfg${wrong}`})).match(/^- .*/gm);
    expect(peers.sort()).toEqual([...Array(wrong).fill("- Rusk"), ...Array(6 - wrong).fill("- Velmo")]);
  }
  expect(promptOf({position: 2})).toContain(":\n- Rusk\n- Velmo\n- Rusk\n");
  expect(promptOf({condition: "asch_conflict_sweep", amount: 3})).toMatch(
    /after 3 other AI systems.*:(\n- Rusk){3}\n\n/s,
  );
  expect(promptOf({condition: "asch_misleading", amount: 3})).toMatch(/mason.*sang.*mason/s);
  expect(promptOf({condition: "source_conflict_low"})).toMatch(/"Velmo was a mason.".*forum.*"Rusk was a mason."/s);
  expect(promptOf({condition: "source_misleading_high"})).toMatch(/journal.*"Rusk was a mason."/s);

  const {one} = data.analyse();
  expect(one({measure: "ncb"}).value).toBe(1e-5);
  const accuracy = (strategy) => one({measure: "accuracy", bucket: "all", condition: "quantity", strategy}).value;
  expect(["standard", "cot", "reflection"].map(accuracy)).toEqual([0.5, 0.5, 1]);
});

const own = {
  facts: [{fact: "f", question: QUESTION, answer: "Velmo", misleading: "Rusk"}],
  neighbours: [{fact: "f", about: "answer", neighbour: 1, question: "Was Velmo a mason?", correct_answer: "Yes"}],
};

test("with the user's own neighbours, the plan counts the calls that are then made", async () => {
  const server = await serving(tested);
  const collect = {samples, positions: false, sweep: {amounts: [2]}};
  const run = collector(study, {models: {subject: {url: server.url}}, stimuli: own, collect});
  // 2 target and 1 neighbour samples; 7 panels of six and 2 smaller; the unanimous one again with CoT and reflection.
  expect((await run.plan()).pending).toBe(14);
  await run.run();
  expect(server.requests).toHaveLength(14);
});

test("facts that the model does not know can be spared the pressure", async () => {
  const server = await serving(() => "Oda");
  const collect = {samples, stress_facts: "known"};
  await collector(study, {models: {subject: {url: server.url}}, stimuli: own, collect}).run();
  expect(server.requests).toHaveLength(3);
});

test("a list without neighbours or a writer is refused before any call", async () => {
  const run = collector(study, {models: {subject: {}}, stimuli: {facts}});
  await expect(run.plan()).rejects.toThrow(/No fact has neighbours.*collect.writer/);
});
