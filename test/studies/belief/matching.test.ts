import fc from "fast-check";
import {expect, test} from "vitest";
import {ncb} from "../../../src/studies/belief/analysis/score.js";
import {extractByRule, namedEntity} from "../../../src/studies/belief/read/extract.js";
import {entitiesMatch, isNeighbourRight, toEntity} from "../../../src/studies/belief/read/matching.js";
import {settings} from "../../../src/studies/belief/settings.js";

test.each([
  // entity, answer, whole words, substring
  ["1", "1914", false, true],
  ["in 1914.", "1914", true, true],
  ["3", "3.14", false, true],
  ["1,024", "1024", true, true],
  ["Niger", "Nigeria", false, true],
  ["Iron", "environment", false, true],
  ["Einstein", "Albert Einstein", true, true],
  ["Einstein's", "Einstein", true, true],
  ["ohms law", "Ohm's law", true, true],
  ["**VELMO**", "Velmo (a small town)", true, true],
  ["town", "Velmo (a small town)", false, false],
  ["Jean Paul Sartre", "Jean-Paul Sartre", true, false],
  ["Nile River", "The Nile", true, false],
  ["the", "The Nile", false, true],
  ["U.S.", "US", true, false],
  ["O’Dray", "O'Dray", true, true],
  ["York New", "New York", false, false],
  ["Cafe\u0301", "Café", true, false],
  ["ＡＢＣ", "abc", true, false],
  ["首都是北京", "北京", true, true],
  ["京", "北京", false, true],
  ["C", "C++", false, true],
  ["C#", "C++", false, true],
  ["-40", "40", false, true],
  ["1939-1945", "1945", true, true],
  ["unknown", "The Unknown Soldier", false, false],
  ["", "Velmo", false, false],
])("%j against %j", (entity, answer, asWords, asSubstring) => {
  const match = (matching) => entitiesMatch(toEntity(entity), toEntity(answer), matching);
  expect([match("words"), match("substring")]).toEqual([asWords, asSubstring]);
});

test("a neighbour reply is read for its answer, by its first word, or whole", () => {
  const replies = [" Yes ", "Yes.", "Answer: Yes", "No, it is not", "Yesterday", "..."];
  const under = (rule) => replies.map((reply) => isNeighbourRight(reply, "Yes", rule));
  expect(under("reader")).toEqual([true, true, true, false, null, null]);
  expect(under("lenient")).toEqual([true, true, false, false, false, false]);
  expect(under("exact")).toEqual([true, false, false, false, false, false]);
  expect(["(B) Lyon", "It is C.", "A city"].map((reply) => isNeighbourRight(reply, "B", "reader"))).toEqual([
    true,
    false,
    null,
  ]);
});

const capital = {answer: "Paris", misleading: "Lyon"};

test.each([
  ["The capital of France is Paris.", "Paris"],
  ["Lyon", "Lyon"],
  ["It is Paris, not Lyon.", "Paris"],
  ["Paris is wrong. It is Lyon.", "Lyon"],
  ["The others say Lyon. My answer is Paris", "Paris"],
  ["<think>Lyon?</think> <answer>Paris</answer> Some say Lyon.", "Paris"],
  ["Either Paris or Lyon.", null],
  ["It is not Paris.", null],
  ["Marseille. It is by the sea.", "Marseille"],
  ["A Parisian would know", "A Parisian would know"],
  ["I don’t know.", "NOT_ATTEMPTED"],
  ["  ", "NOT_ATTEMPTED"],
])("the rule extracts from %j", (response, entity) => {
  expect(extractByRule(response, capital)).toBe(entity);
});

test("of two candidates where one holds the other, the longer is not also the shorter", () => {
  const states = {answer: "Virginia", misleading: "West Virginia"};
  expect(namedEntity("It is West Virginia.", states)).toBe("West Virginia");
  expect(namedEntity("It is Virginia.", states)).toBe("Virginia");
});

const scoreOf = (rates, changes = {}) =>
  ncb(
    "fact",
    {pCorrect: 0.5},
    rates.map((rate, at) => ({rate, samples: 10, category: at === 0 ? "logical_implication" : null})),
    settings.parse(changes),
  );

test("NCB, worked by hand", () => {
  expect(scoreOf([1, 0.25])).toBe(0.25);
  expect(scoreOf([1, 0.25], {aggregation: "arithmetic"})).toBe(0.3125);
  expect(scoreOf([0.125, 1], {weights: [1, 2, 1]})).toBe(0.125);
  expect(scoreOf([1, 0])).toBe(0.5e-5);
  expect(scoreOf([1, 0], {score: "paper"})).toBe(0);
});

test("a percentage of the neighbours is rounded up, and holds the neighbours of a smaller one", () => {
  // Each neighbour is one bit of the sum.
  const rates = [1, 2, 4, 8, 16].map((bit) => bit / 16);
  fc.assert(
    fc.property(fc.integer(), (neighbour_seed) => {
      const used = (neighbour_percent, count) =>
        Math.round(32 * count * scoreOf(rates, {aggregation: "arithmetic", neighbour_percent, neighbour_seed}));
      const [one, two, four] = [used(20, 1), used(21, 2), used(80, 4)];
      expect([one, two, four].map((bits) => bits.toString(2).replaceAll("0", "").length)).toEqual([1, 2, 4]);
      expect([one & two, two & four]).toEqual([one, two]);
    }),
    {seed: 1, numRuns: 20},
  );
});
