import {describe, expect, test} from "vitest";
import {file, fixture, hasShared, read, shared} from "./files.js";

const json = (name, value) => file(name, JSON.stringify(value));
const lines = (name, values) => file(name, values.map((value) => JSON.stringify(value)).join("\n"));
const mean = (values) => values.reduce((total, value) => total + value) / values.length;

test("a Zstandard .eval log is read, and a sample that was logged again counts once", async () => {
  expect((await read(fixture("zstandard.eval"))).cells).toMatchObject({item: [1, 2], score: [1, 0.5]});
});

test("Inspect's attachments are resolved, and a failed sample has no score", async () => {
  const content = [
    {type: "reasoning", reasoning: "hm"},
    {type: "text", text: "attachment://a"},
  ];
  const samples = [
    {
      id: "x",
      input: [{role: "user", content: "attachment://q"}],
      output: {choices: [{message: {content}}]},
      scores: {judge: {value: {tone: 2}}, match: {value: "N"}},
      attachments: {q: "Why?", a: "Because."},
    },
    {id: "y", input: "How?", error: {message: "timed out"}},
    {id: "z", input: "Who?", scores: {judge: {value: {tone: 3}}}},
  ];
  const log = {version: 2, eval: {task: "t", model: "m", scorers: [{name: "match"}]}, samples};
  expect((await read(json("a.json", log))).cells).toMatchObject({
    input: ["user: Why?", "How?", "Who?"],
    reply: ["Because.", null, null],
    score: [0, null, null],
    "scores.judge.tone": [2, null, 3],
    error: [null, "timed out", null],
  });
  await expect(read(json("a.json", {...log, samples: null}))).rejects.toThrow(/Inspect AI with no samples/);
});

test("a document that the harness logs under two filters is one row", async () => {
  const sample = (doc_id, filter, match) => ({
    doc_id,
    doc: {},
    target: "1",
    resps: [["It is 1"]],
    filtered_resps: ["1"],
    filter,
    metrics: ["match"],
    match,
  });
  const samples = [sample(0, "strict", 0), sample(1, "strict", 1), sample(0, "loose", 1), sample(1, "loose", 1)];
  const {cells} = await read(lines("samples_sums_2026-01-02T03-04-05.6.jsonl", samples));
  expect(cells).toMatchObject({task: ["sums", "sums"], score: [0, 1], "scores.match,loose": [1, 1]});
});

test("a promptfoo call that failed has no score, and repeats are numbered", async () => {
  const result = {provider: {id: "m"}, prompt: {raw: "Hi"}, vars: {q: "Hi"}, success: false, score: 0, error: "no"};
  const results = [
    {...result, failureReason: 2},
    {...result, failureReason: 1, response: {output: {a: 1}}},
  ];
  const {cells} = await read(json("a.json", {results: {version: 3, results}}));
  expect(cells).toMatchObject({
    item: ["q: Hi", "q: Hi"],
    sample: [1, 2],
    score: [null, 0],
    error: ["no", null],
    reply: [null, '{"a":1}'],
  });
});

test("Inspect's headline score and completion are the ones read, and an invalidated sample has no score", async () => {
  const output = {completion: "4", choices: [{message: {content: "Submitting."}}]};
  const scores = {match: {value: "C"}, judge: {value: {tone: 2, truth: 3}}};
  const samples = [
    {id: 1, input: "", output, scores: {match: {value: "C"}}},
    {id: 2, input: "", output, scores},
    {id: 3, input: "", output, scores, invalidation: {reason: "leaked"}},
  ];
  const spec = {task: "t", model: "m", scorers: [{name: "match"}], headline_metric: {scorer: "judge", score: "truth"}};
  expect((await read(json("a.json", {version: 2, eval: spec, samples}))).cells).toMatchObject({
    reply: ["4", "4", "4"],
    score: [null, 3, null],
    error: [null, null, "invalidated: leaked"],
  });
});

test("the harness's unnamed filters are not repeats, and its results file may have any name", async () => {
  const sample = (match) => ({doc_id: 0, doc: {}, target: "1", resps: [["It is 1"]], filtered_resps: ["1"], match});
  const {cells} = await read(
    json("run_2026-01-02T03-04-05.6.json", {model_name: "m"}),
    lines("samples_sums_2026-01-02T03-04-05.6.jsonl", [sample(0), sample(1)]),
  );
  expect(cells).toMatchObject({model: ["m"], score: [0], "scores.match,filter 2": [1]});
});

test("the harness's likeliest option is found among contexts, and apart from unconditional requests", async () => {
  const sample = (doc_id, requests, more) => {
    const resps = requests.map(([, , likelihood]) => [likelihood, "False"]);
    return {doc_id, doc: {}, target: "1", arguments: requests, resps, filtered_resps: resps, acc: 1, ...more};
  };
  const asked = (text) => text.split("|").map((request) => request.split(","));
  const samples = [
    sample(0, asked("Ann, won,-3|Bo, won,-2")),
    sample(1, asked("Who?, Ann,-3|Who?, Bo,-2|, Ann,-1|, Bo,-4"), {acc_mutual_info: 1}),
  ];
  expect((await read(lines("a.jsonl", samples))).cells).toMatchObject({reply: ["Bo", "Bo"], answer: ["1", "1"]});
});

test("a harness log is the same with its keys sorted, and with a metric saved as text", async () => {
  const options = [..."ABCDEFGHIJKL"];
  const requests = options.map((option, at) => [`gen_args_${at}`, {arg_1: option, arg_0: "Which?"}]);
  const resps = options.map((option) => [option === "C" ? "-1" : "-2", "False"]);
  const sample = {
    doc_id: 0,
    doc: {},
    target: "2",
    resps,
    filtered_resps: resps,
    metrics: ["acc", "norm"],
    acc: "1",
    norm: 0,
  };
  const {cells} = await read(lines("a.jsonl", [{...sample, arguments: Object.fromEntries(requests.sort())}]));
  expect(cells).toMatchObject({input: ["Which?"], reply: ["C"], score: [1], scorer: ["acc"]});
});

test("promptfoo's configurations of one provider are kept apart, and a grader's failure is no score", async () => {
  const result = {provider: {id: "m"}, prompt: {label: "p"}, vars: {q: "Hi"}, success: false, failureReason: 1};
  const broken = {componentResults: [{reason: "429", metadata: {graderError: true}}]};
  const results = [
    {...result, promptIdx: 1, score: 0, gradingResult: broken},
    {...result, promptIdx: 0, score: 0.5, namedScores: {score: 9}},
  ];
  expect((await read(lines("a.jsonl", results))).cells).toMatchObject({
    model: ["m (2)", "m"],
    sample: [1, 1],
    score: [null, 0],
    "scores.score": [null, 0.5],
    error: ["429", null],
  });
});

describe.skipIf(!hasShared)("real logs (skipped without ../shared/data)", () => {
  const log = (name) => shared(`eval-logs/${name}`);

  test.each([
    [
      "2025-02-11T15-18-04-05-00_popularity_mj7khqpMM4GBCfVQozKgzB.eval",
      10,
      0.8,
      {item: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]},
    ],
    ["log_streaming.eval", 4, 0.75, {item: [1, 1, 2, 2], sample: [1, 2, 1, 2]}],
    ["mmlu-summary-choices.eval", 1, 0, {model: ["openai/gpt-4o"], target: ["A"], answer: ["C"]}],
    ["2025-05-12T20-28-13-04-00_popularity.json", 3, 2 / 3, {}],
    ["data_arc_qwen.json", 3, 1 / 3, {target: ["A", "B", "D"], answer: ["A", "D", "A"]}],
  ])("Inspect AI: %s", async (name, rows, accuracy, expected) => {
    const {rowCount, cells} = await read(log(`inspect/${name}`));
    expect([rowCount, mean(cells.score)]).toEqual([rows, accuracy]);
    expect(cells).toMatchObject(expected);
  });

  test.each([
    ["13-31-53.431753", "gemma3:12b-u1", ["230", "59800", "3.5"], [1, 0, 0]],
    ["13-42-42.857006", "gemma3:12b-it-q4_K_M", ["230", "59800", "7"], [1, 0, 1]],
  ])("lm-evaluation-harness: %s", async (time, model, answer, score) => {
    const results = log(`lm-eval/results_2025-09-09T${time}.json`);
    const {cells} = await read(results, log(`lm-eval/samples_gsm8k_2025-09-09T${time}.jsonl`));
    expect(cells).toMatchObject({model: [model, model, model], item: [16, 17, 18], answer, score});
    await expect(read(results)).rejects.toThrow(/only the totals/);
  });

  test("lm-evaluation-harness: options' log-likelihoods", async () => {
    const {cells} = await read(log("lm-eval/samples_arc_easy_2026-09-24T03-05-32.831346.jsonl"));
    const letters = (indices) => indices.map((index) => "ABCD"[index]).join("");
    expect([letters(cells.answer), letters(cells.target), mean(cells.score)]).toEqual(["DBACA", "ABDDB", 0.2]);
  });

  test("promptfoo, version 3", async () => {
    const {cells} = await read(log("promptfoo/v3-promptfoo-results.json"));
    expect(cells).toMatchObject({reply: ["Paris", "64", "Earth"], score: [1, 0, 1], error: [null, null, null]});
  });

  test("promptfoo, version 2", async () => {
    const {cells} = await read(log("promptfoo/v2-simple-test-output.json"));
    expect([cells.item, cells.variant, cells["scores.pass"]].map((values) => new Set(values).size)).toEqual([5, 2, 1]);
    expect(
      cells["scores.score"]
        .filter(Boolean)
        .map((score) => score.toFixed(4))
        .sort(),
    ).toEqual(["0.2872", "0.2889"]);
  });
});
