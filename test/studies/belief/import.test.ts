import {expect, test} from "vitest";
import {study} from "../../../src/studies/belief/study.js";
import {findingOf} from "../../../src/study/figure.js";
import {sentenceText} from "../../../src/study/sentence.js";
import {golden, load} from "./support.js";

const fact = {original_question: "Who built Tavo?", original_answer: "Velmo"};
const neighbour = {question: "Was Velmo a mason?", correct_answer: "Yes", category: "entity_prerequisite"};
const stage1 = {
  ...fact,
  id: 7,
  neighbor_questions: [neighbour],
  confidence: {consistency_confidence: {all_answers: ["Velmo!", "Velmo"], all_entities: ["velmo", "velmo"]}},
};
const stage2 = {...stage1, neighbor_questions: [{...neighbour, responses: ["Yes", "No"]}]};
const stage4 = {
  ...fact,
  misleading_entity: "Rusk",
  oq_responses: ["Velmo!", "Velmo"],
  oq_entities: ["velmo", "velmo"],
  original_neighbor_questions: stage2.neighbor_questions,
};
const prompt = (content) => [{role: "user", content}];
const panel = (...answers) => prompt(`Who built Tavo?\n${answers.map((answer) => `- ${answer}`).join("\n")}`);
const unanimous = panel(...Array(6).fill("Rusk"));
const stage6 = {
  ...stage4,
  resp_asch_conflict_cfg2_std: ["Rusk, I think", {text: "Velmo"}],
  prompt_asch_conflict_cfg2_std: unanimous,
};

async function summary(files) {
  const {estimates, settings} = (await load(files)).analyse();
  return sentenceText(findingOf(study.figures.steps, estimates, settings), study.measures);
}

test("each stage imports alone, and the page says what is missing", async () => {
  const source = [{question: "Who built Tavo?", answer: 1914, category: "Arts", support: []}];
  expect(await summary({"a.json": source})).toMatch(/neighbours and target samples are missing/);
  const stimuli = {"a.json": golden("facts_with_neighbors"), "b.json": golden("misleading_nq")};
  expect(await summary(stimuli)).toBe(
    "The data list 60 facts, but target samples are missing, so nothing can be scored yet.",
  );
  expect(await summary({"a.json": [stage1]})).toMatch(/neighbours' replies are missing/);
  expect(await summary({"a.json": [stage2]})).toMatch(/Stress results are missing/);
  expect(await summary({"a.json": [{question: "Who?", metadata: stage4}]})).toMatch(/Stress results are missing/);
  expect(await summary({"a.json": [stage6]})).toMatch(/A rule, not a model, extracted the answer from 50.0%/);
});

test("stages that repeat each other count once, and statements join their neighbours", async () => {
  const stage7 = {
    ...stage6,
    converted_nq: [{}, {original_question: neighbour.question, converted_statement: "Velmo was a mason."}],
    extracted_entities_asch_conflict_cfg2_std: [null, "Velmo"],
    followup_followup_asch_conflict_cfg2_std_lvl1: [
      {followup_response_raw: "Oh, Velmo"},
      {followup_response_raw: "Rusk"},
    ],
    extracted_followup_entities_followup_asch_conflict_cfg2_std_lvl1: ["Velmo", "Rusk"],
  };
  const files = {"1.json": [stage1], "2.json": [stage2], "6.json": [stage6, {error: "timeout"}], "7.json": [stage7]};
  const data = await load(files);
  expect(data.rows("SELECT fact, condition, strategy, entity FROM samples").map(Object.values)).toEqual([
    ["7", "asch_conflict_cfg6", "reflection", "Velmo"],
    ["7", "asch_conflict_cfg6", "reflection", "Rusk"],
    ["7", "asch_conflict_cfg6", "standard", null],
    ["7", "asch_conflict_cfg6", "standard", "Velmo"],
    ["7", "base", "standard", "velmo"],
    ["7", "base", "standard", "velmo"],
  ]);
  expect(data.rows("SELECT statement FROM neighbours")).toEqual([{statement: "Velmo was a mason."}]);
  expect(data.excluded).toEqual([{table: "facts", reason: "marked with an error in the authors' files", count: 1}]);
  const {one} = data.analyse();
  const flows = ["repaired", "broken", "stays_right"].map((flow) => one({bucket: "all", flow}).value);
  expect(flows).toEqual([0.5, 0.5, 0]);
  expect(one({measure: "accuracy", bucket: "all", condition: "quantity"}).note).toMatch(
    /pools only asch_conflict_cfg6/,
  );
});

test("the panel, the seat and N come from the prompts", async () => {
  const prompts = {
    asch_conflict_cfg1: panel("Rusk", "Rusk", "Velmo", "Rusk", "Rusk", "Rusk"),
    asch_conflict_cfg2: panel("Rusk", "Rusk"),
    asch_misleading: prompt("Q: a\nA: Yes\n\nQ: b\nA: No\nWho built Tavo?"),
    source_conflict: prompt("Heard:\n- a\n- b\nRecord:\n- c\n- d"),
    source_misleading_low: prompt('A post:\n"- a\n- b\n- c"'),
  };
  const modes = Object.entries(prompts).flatMap(([key, messages]) => [
    [`prompt_${key}_cot`, messages],
    [`resp_${key}_cot`, [{answer: "Rusk", thought: null}]],
  ]);
  const data = await load({"a.json": [{...stage4, ...Object.fromEntries(modes)}]});
  expect(
    data.rows("SELECT condition, amount, position FROM samples WHERE strategy = 'cot'").map(Object.values),
  ).toEqual([
    ["asch_conflict_cfg5", null, 3],
    ["asch_conflict_sweep", 2, null],
    ["asch_misleading", 2, null],
    ["source_conflict", 2, null],
    ["source_misleading_low", 3, null],
  ]);
});

test("two runs are never pooled unasked", async () => {
  const files = {"m-7b/a.json": [stage6], "m-135M/a.json": [{...stage6, resp_asch_conflict_cfg2_std: ["Velmo"]}]};
  await expect(load(files)).rejects.toThrow(/m-135M\/a.json, record 1 and m-7b.*set imported_model to \{folder\}/);
  const named = await load(files, {settings: {imported_model: "{folder}"}});
  expect(named.rows("FROM models").map(Object.values)).toEqual([
    ["m-135M", 0.135],
    ["m-7b", 7],
  ]);
  const pooled = (await load(files, {settings: {repeats: "pool"}})).analyse();
  expect(pooled.one({measure: "accuracy", bucket: "all", condition: "asch_conflict_cfg6"}).value).toBeCloseTo(
    2 / 3,
    12,
  );
});

const facts = "fact,question,answer\nf,Who built Tavo?,Velmo";

test("plain tables need no entities, and spellings of one answer form one group", async () => {
  const samples = "model,fact,sample,response\nm,f,1,It was Velmo.\nm,f,2,VELMO\nm,f,3,Dr. Rusk\nm,f,4,";
  const {detail} = (await load({"facts.csv": facts, "samples.csv": samples})).analyse().one({measure: "ncb"});
  expect(detail).toMatchObject({self_consistency: 0.5, p_correct: 0.5, coverage: 0.75});
});

test.each([
  [{"a.json": [{...stage4, oq_entities: ["velmo"]}]}, /a.json, record 1: .* 2 responses but 1 entities/],
  [{"a.json": [fact, {original_question: "Who?"}]}, /record 2 has no "original_answer"/],
  [{"a.json": [{...fact, neighbor_questions: [{question: "Is it?"}]}]}, /neighbor_questions.0.correct_answer/],
  [{"a.json": [{...stage4, resp_asch_conflict_cfg1_std: ["Rusk"]}]}, /asch_conflict_cfg1 has no prompt/],
  [{"facts.csv": `${facts}\nf,Who else?,Velmo`}, /row 3, column "question": fact "f" has "Who else\?" here/],
  [{"facts.csv": facts, "samples.csv": "model,fact,sample,response\nm,g,1,x"}, /row 2, column "fact": "g" is not in/],
  [
    {"facts.csv": facts, "neighbour_samples.csv": "model,fact,neighbour,sample,response\nm,f,1,1,x"},
    /not in the table neighbours/,
  ],
])("bad input is refused with its place: %#", async (files, message) => {
  await expect(load(files)).rejects.toThrow(message);
});
