import {readFileSync} from "node:fs";
import {expect, test} from "vitest";
import {extractByRule} from "../../src/studies/belief/read/extract.js";
import {MISLED, RIGHT, toEntity, verdictOn} from "../../src/studies/belief/read/matching.js";
import {choiceReader} from "../../src/study/answers.js";

/** Distinct replies, drawn at random from the default project's recordings. Claude labelled them; null is no one answer. */
const labelled = readFileSync(new URL("../fixtures/replies/model-labelled.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const READERS = {
  yes_no: ({reply}) => choiceReader(["yes", "no"])(reply),
  letter: ({reply}) => choiceReader([..."ABCDEFGH"])(reply),
  option: ({reply, options}) => choiceReader([..."ABCD"], options)(reply),
  name({reply, answer, misleading}) {
    const both = {answer: toEntity(answer), misleading: toEntity(misleading)};
    const entity = toEntity(extractByRule(reply, {answer, misleading}));
    return {[RIGHT]: answer, [MISLED]: misleading}[
      verdictOn(entity, false, both, {matching: "words", accuracy_rule: "paper"})
    ];
  },
};

test("the reader agrees with the labels, but for the replies that the docs count", () => {
  const missed = labelled.filter((one) => (READERS[one.kind](one) ?? null) !== one.label);
  expect(labelled).toHaveLength(250);
  expect(Object.keys(READERS).map((kind) => missed.filter((one) => one.kind === kind).length)).toEqual([0, 6, 1, 2]);
});
