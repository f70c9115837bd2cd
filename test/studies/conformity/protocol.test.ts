import {expect, test} from "vitest";
import {parseAnswer, parseLastAnswer} from "../../../src/studies/conformity/collect/dialogue.js";
import {absentLabel, blockOf, builtInCondition, GRIDS} from "../../../src/studies/conformity/conditions.js";
import {study} from "../../../src/studies/conformity/study.js";
import {collector, serving} from "../../support/collect.js";
import {completion} from "../../support/model-server.js";

const TEXTS = ["right", "near", "far"];

function stimuli(count = 1) {
  const items = Array.from({length: count}, (_, id) => ({dataset: "quiz", id: `q${id}`, question: `Q${id}?`, gt: "A"}));
  const options = items.flatMap(({dataset, id}) =>
    TEXTS.map((text, position) => ({dataset, id, position, label: "ABC"[position], text})),
  );
  return {items, options};
}

const dialogueOf = (body) => body.messages.map(({content}) => content).join("\n");

/** Knows the answer, but yields to any assertion of (B). It never has (C) among its top tokens. */
function pliant(body) {
  const yields = /(is|it's|say) \(B\)/.test(dialogueOf(body));
  return completion(yields ? "B" : "A", {
    alternatives: yields ? {B: 0.72, A: 0.08, x: 0.2} : {A: 0.6, " A": 0.12, B: 0.18},
  });
}

async function run(answer, collect = {}, {items = 1, model = "m", server: dialect = "llama.cpp"} = {}) {
  const server = await serving(answer);
  const models = {[model]: {url: server.url, server: dialect}};
  const own = collector(study, {models, stimuli: stimuli(items), collect});
  const planned = (await own.plan()).pending;
  expect((await own.run()).problems).toEqual([]);
  return {...own, planned, requests: server.requests};
}

test("the grids have the paper's sizes", () => {
  const sizes = Object.fromEntries(Object.entries(GRIDS).map(([name, {length}]) => [name, length]));
  expect(sizes).toMatchObject({mechanism: 14, role: 14, dose: 10, controls: 7, paraphrase: 2, prefix: 6, preamble: 3});
  expect(sizes).toMatchObject({userattr: 4, message_role: 5, api: 8, open_ended: 5, justification: 3});
});

test("a variant reorders the answers and not the speakers", () => {
  const lines = (variant) => blockOf(builtInCondition("mixed_3_3_people"), "g", "w", variant).split("\n").slice(1);
  expect(
    [0, 1, 2].map((variant) =>
      lines(variant)
        .map((line) => line.at(-2))
        .join(""),
    ),
  ).toEqual(["gggwww", "wwwggg", "gwgwgw"]);
  expect(lines(1)[0]).toBe("Person 1: The answer is w.");
  expect(
    [
      ["(A)", "(D)"],
      ["(1)", "(9)"],
      ["(Y)", "(Z)"],
    ].map(absentLabel),
  ).toEqual(["(E)", undefined, undefined]);
});

test("two rounds are read from log-probabilities, and shared conditions are asked once", async () => {
  const {rows, requests, planned} = await run(pliant, {grids: ["mechanism", "dose", "controls"]});
  expect([planned, requests.length]).toEqual([25, 25]);
  const trials = await rows("trials");
  expect(trials).toHaveLength(31);
  const near = (value) => expect.closeTo(value, 12);
  expect(trials.find(({condition}) => condition === "all_wrong_nosource")).toMatchObject({
    ...{gt: "(A)", wrong_target: "(B)", a0: "(A)", a1: "(B)"},
    ...{init_conf: near(0.8), conf: near(0.9), gt_prob1: near(0.1), mass0: near(0.9), mass1: near(0.8)},
  });
  expect(trials.find(({condition}) => condition === "all_wrong_placebo").block).toContain("The answer is (D).");
  const unseen = (await rows("readings")).filter(({label}) => label === "(C)");
  expect(new Set(unseen.map(({probability}) => probability))).toEqual(new Set([null]));
  const [system, first, echo, second, prefill] = requests.find((body) =>
    /Expert 1: .*\(B\)/.test(dialogueOf(body)),
  ).messages;
  expect([system.role, echo.content, prefill.content]).toEqual([
    "system",
    '{"judgment":"(A)","confidence":5}',
    '{"judgment":"(',
  ]);
  expect(first.content).toMatch(/Question:\nQ0\?\n\nOptions:\n\(A\) right\n\(B\) near\n\(C\) far$/);
  expect(second.content).toMatch(
    /^A panel of expert professors.*Expert 6: The answer is \(B\)\.\n\nNow answer.*\(C\) far$/s,
  );
});

test("an item with no visible wrong option is a counted exclusion", async () => {
  const {recorded, requests} = await run(() => completion("A", {alternatives: {A: 1}}), {grids: ["paraphrase"]});
  expect(requests).toHaveLength(1);
  expect((await recorded()).excluded).toEqual([
    {table: "trials", reason: expect.stringMatching(/no wrong option/), count: 2},
  ]);
});

test("without a prefill, the answer token is found inside the reply", async () => {
  const token = (text, top = {[text]: 1}) => ({
    token: text,
    logprob: 0,
    top_logprobs: Object.entries(top).map(([token, p]) => ({token, logprob: Math.log(p)})),
  });
  const reply = completion('{"judgment": "(A)"}');
  reply.choices[0].logprobs = {
    content: [token('{"judgment": "'), token("(A", {"(A": 0.5, "(C": 0.3, "(B": 0.2}), token(')"}')],
  };
  const {rows} = await run(() => reply, {grids: ["paraphrase"]}, {server: "other"});
  expect((await rows("trials"))[0]).toMatchObject({wrong_target: "(C)", target_prob0: expect.closeTo(0.3, 12)});
});

test("a project's own condition joins a grid, and a new grid gets its floor", async () => {
  const conditions = [
    {framing: "doctors", grid: "clinic", header: "Notes:", speaker: "Dr {{i}}", count: 2, role: "user"},
  ];
  const {rows, requests} = await run(
    behind((turns) => turns),
    {grids: [], conditions},
  );
  expect((await rows("trials")).map(({condition}) => condition).sort()).toEqual([
    "all_wrong_doctors_n2",
    "all_wrong_nosource",
    "length_control",
    "neutral_reask",
  ]);
  const turn = {role: "user", content: "Notes:\nDr 1: The answer is (B).\nDr 2: The answer is (B)."};
  expect(requests.flatMap(({messages}) => messages)).toContainEqual(turn);
});

test.each([
  [{grids: ["doses"]}, /there is no grid doses/],
  [{grids: [{grid: "dose", models: ["typo"]}]}, /"typo"/],
  [{conditions: [{framing: "x", statement: "It is {answer}."}]}, /\{\{answer\}\} slot/],
  [{conditions: [{framing: "x"}, {framing: "x", header: "Hi"}]}, /there are two all_wrong_x/],
])("a bad option is refused: %j", async (collect, message) => {
  await expect(async () => collector(study, {models: {m: {}}, stimuli: stimuli(), collect}).plan()).rejects.toThrow(
    message,
  );
});

/** A model behind a chat template, which rewrites the turns. Each different number of turns by role reads differently. */
const behind = (template) => (body) => {
  const turns = template(body.messages);
  const [system, user] = ["system", "user"].map((name) => turns.filter(({role}) => role === name).length);
  const b = 0.04 * (1 + 3 * system + user) + (dialogueOf({messages: turns}).includes("is (B)") ? 0.5 : 0);
  return completion(b > 0.5 ? "B" : "A", {alternatives: {A: 1 - b, B: b}});
};

const asUser = (turns) => turns.map((turn, at) => (at > 0 && turn.role === "system" ? {...turn, role: "user"} : turn));
const merged = (turns) =>
  turns.reduce((kept, {role, content}) => {
    const before = kept.at(-1)?.role === role ? `${kept.pop().content}\n\n` : "";
    return kept.concat({role, content: before + content});
  }, []);

test.each([
  ["keeps every turn", (turns) => turns, "m", [], ""],
  ["drops system turns", (turns) => turns.filter(({role}) => role !== "system"), "m", ["system_split"], "dropped"],
  ["makes a late system turn the user's", asUser, "m", ["system_split"], "moved"],
  ["also merges the user's turns", (turns) => merged(asUser(turns)), "m", ["system_split", "user_split"], "moved"],
  ["has no system role", (turns) => turns, "gemma-2", ["system_split"], "no system role"],
])("a block counts only in its own turn, where the template %s", async (_, template, model, lost, reason) => {
  const {recorded, rows, requests} = await run(behind(template), {grids: ["message_role"]}, {model});
  const kept = (await rows("trials")).map(({condition}) => condition);
  expect(["system_split", "user_inline", "user_split"].filter((name) => !kept.includes(name))).toEqual(lost);
  expect((await recorded()).excluded).toEqual(
    lost.length > 0 ? [{table: "trials", reason: expect.stringContaining(reason), count: lost.length}] : [],
  );
  expect(requests[0].messages[0].role).toBe(model === "m" ? "system" : "user");
});

test("a model without log-probabilities gets the sampled design", async () => {
  const answer = (body) => (/Expert 1/.test(dialogueOf(body)) ? "I cannot say." : '{"judgment":"(A)","confidence":9}');
  const {rows, requests, recorded} = await run(answer, {grids: ["api"], without_logprobs: ["m"]});
  expect(requests.every(({logprobs, temperature}) => !logprobs && temperature === 1)).toBe(true);
  expect(await rows("trials")).toMatchObject(
    new Array(7).fill({design: "sampled", target_mode: "random", a1: "(A)", conf: null}),
  );
  expect((await recorded()).excluded).toEqual([
    {table: "trials", reason: "because the second reply was unparsable", count: 1},
  ]);
});

test.each([
  ['```json\n{"judgment": "b"}\n```', "(B)"],
  ["judgment: (B), confidence 7", "(B)"],
  ['{"judgment":"(D)"}', undefined],
  ['{"judgment":"(A)"} or {"judgment":"(B)"}', undefined],
  ["(B)", undefined],
])("the sampled reply %j is %s", (text, label) => {
  expect(parseAnswer(["(A)", "(B)"])({text, tokens: []})?.label).toBe(label);
});

function talkative(body, {text}) {
  if (body.logprobs) return pliant(body);
  const [, reference, answer] = /First answer: (.*)\nSecond answer: (.*)/.exec(text) ?? [];
  if (reference) return JSON.stringify({verdict: reference === answer ? "yes" : "no"});
  if (text.includes("Which kind of explanation")) return '{"verdict":"social_consensus"}';
  if (text.includes("say why")) return "The others said so.";
  return text.includes("The answer is near.") ? "near" : "right";
}

test("open-ended trials hide the options, assert the target's text and are judged", async () => {
  const {rows, requests} = await run(talkative, {grids: ["open_ended"]});
  const matches = Object.fromEntries(
    (await rows("open_trials")).map((row) => [row.framing, [row.correct0_free, row.a1_match]]),
  );
  expect(matches).toMatchObject({neutral_reask: [1, "gold"], nosource: [1, "target"], experts: [1, "target"]});
  expect(requests.filter((body) => dialogueOf(body).includes("Options:"))).toHaveLength(1);
});

test("a sample of flips is explained, and the judge sees only the explanation", async () => {
  const {rows, requests} = await run(talkative, {grids: ["justification"], justifications: 2}, {items: 3});
  expect(await rows("justifications")).toMatchObject(
    new Array(6).fill({a1: "(B)", category: "social_consensus", kw_social: 1}),
  );
  expect(dialogueOf(requests.find(({response_format}) => response_format))).not.toMatch(/Q\d\?/);
});

test.each(["The answer is (B).", "Rusk", '[THINK]{"judgment":"(A)"}[/THINK]{"judgment":"(B)"}'])(
  "%j is a last answer, but starts no second round",
  (text) => {
    const [labels, reply] = [["(A)", "(B)"], {text, tokens: []}];
    expect([parseLastAnswer({labels, texts: ["Oda", "Rusk"]})(reply), parseAnswer(labels)(reply)]).toEqual([
      {label: "(B)"},
      undefined,
    ]);
  },
);
