import fc from "fast-check";
import {expect, test} from "vitest";
import * as z from "zod";
import {reportedModel, toReply} from "../../loaders/models/completion.js";
import {json, optionProbabilities} from "../../src/study/replies.js";
import {completion} from "../support/model-server.js";

const read = (text) => json(z.object({a: z.string()}))({text, tokens: []});

test("JSON is found among prose, whatever its strings hold", () => {
  const property = fc.property(fc.string(), fc.constantFrom("", "```json\n", 'He said "so {x}: '), (a, before) => {
    expect(read(`${before}${JSON.stringify({a})}\nThat is all.`)).toEqual({a});
  });
  fc.assert(property, {seed: 1});
  expect(read('{"a": "x"} or {"a": "y"}')).toBeUndefined();
});

test("spellings of an option add up, and one below the cut-off is null", () => {
  const raw = completion("A", {alternatives: {A: 0.3, " A": 0.1, "B)": 0.1, And: 0.2}});
  raw.choices[0].logprobs.content[0].top_logprobs.push({token: "C", logprob: -9999});
  const {probabilities, mass} = optionProbabilities(toReply("", raw, {}), ["A", "B", "C"]);
  expect([...probabilities, mass]).toEqual([
    expect.closeTo(0.8, 12),
    expect.closeTo(0.2, 12),
    null,
    expect.closeTo(0.5, 12),
  ]);
});

test("thinking is kept out of the text and the tokens", () => {
  const raw = completion("<think>A?</think>\nB");
  const content = ["<think>", "A", "?", "</think>", "\n", "B"].map((token) => ({
    token,
    top_logprobs: [{token, logprob: 0}],
  }));
  raw.choices[0].logprobs = {content};
  const reply = toReply("", raw, {});
  expect([reply.text, optionProbabilities(reply, ["A", "B"]).probabilities]).toEqual(["B", [null, 1]]);
  expect(toReply("", completion("<think>A", {finish: "length"}), {mayBeCut: true}, () => undefined).outcome).toBe(
    "truncated",
  );
});

test.each(["Answer: B", " B"])("a prefill appears once when the server sends %j", (text) => {
  expect(toReply("", completion(text), {prefill: "Answer:"}).text).toBe("Answer: B");
});

test("a path that a server reports as its model loses its folders", () => {
  const names = ["/home/someone/m.gguf", "C:\\Users\\someone\\m.gguf", "maker/m"];
  expect(names.map(reportedModel)).toEqual(["m.gguf", "m.gguf", "maker/m"]);
});
