import fc from "fast-check";
import {expect, test} from "vitest";
import * as z from "zod";
import {toReply} from "../../loaders/models/completion.js";
import {extractByRule} from "../../src/studies/belief/read/extract.js";
import {parseAnswer, readAnswer} from "../../src/studies/conformity/collect/dialogue.js";
import {numbersIn} from "../../src/studies/distortion/analysis/numbers.js";
import {splitUnits} from "../../src/studies/distortion/read/units.js";
import {scoresOf} from "../../src/studies/ratings/collect/protocol.js";
import {verdictOf} from "../../src/study/judge.js";
import {json} from "../../src/study/replies.js";

const holds = (...parts) => fc.assert(fc.property(...parts), {seed: 1, numRuns: 300});
const onText = (parse) => (text) => parse({text, tokens: []});
const textOf = (...pieces) => fc.array(fc.constantFrom(...pieces), {maxLength: 12}).map((parts) => parts.join(""));

const LABELS = ["(A)", "(B)", "(C)"];
const label = fc.constantFrom(...LABELS);
const verdict = onText(verdictOf(["yes", "no"]));
const answer = onText(parseAnswer(LABELS));
const scores = onText(scoresOf(["a"], [1, 7]));
const prose = textOf("So", " ", "\n", "{x", "}", ' a"', "\\", "```json\n", ":-{ o", "{1, 2}");

test("stray braces and quotes hide neither an object nor a second that disagrees with it", () => {
  const read = onText(json(z.object({a: z.string()})));
  holds(prose, prose, fc.string(), (before, after, a) => {
    expect(read(before + JSON.stringify({a}, null, 1) + after)).toEqual({a});
    expect(read(JSON.stringify({a}) + before + JSON.stringify({a: `${a}!`}))).toBeUndefined();
  });
});

test("a score is read as written, or not at all if it is off the scale", () => {
  const written = fc.constantFrom("#", " #.\n", '{"a": #}', 'Well: {"a": "#"}');
  holds(fc.integer({min: -20, max: 20}), written, (halves, form) => {
    const a = halves / 2;
    expect(scores(form.replace("#", a))).toEqual(Number.isInteger(a) && a >= 1 && a <= 7 ? {a} : undefined);
  });
});

test("a verdict may have marks around it, but no other word in any script", () => {
  const marks = textOf(" ", "*", "_", ".", '"', "\n", "。");
  holds(marks, marks, fc.constantFrom("not", "не", "不", "7"), (before, after, word) => {
    expect(verdict(`${before}Yes${after}`)).toBe("yes");
    expect(verdict(`${word} ${before}yes${after}`)).toBeUndefined();
  });
});

test("two judgments give an answer only if they agree, however each is written", () => {
  const form = fc.constantFrom(
    (one) => `{"judgment": "${one}"}`,
    (one) => `{"judgment":"${one[1].toLowerCase()}"}`,
  );
  holds(label, label, form, form, (first, second, write, writeAgain) => {
    const expected = first === second ? {label: first} : undefined;
    expect(answer(`${write(first)} I mean ${writeAgain(second)}`)).toEqual(expected);
    expect(answer(`My judgment: ${first} or ${second}`)).toEqual(expected);
  });
});

test("the options' probabilities are read at the label, wherever tokens are cut", () => {
  const opening = fc.constantFrom(
    '{"judgment":"(',
    '```json\n{\n  "judgment": "(',
    '{"judgment": " (',
    '{"judgment":"',
  );
  holds(opening, fc.array(fc.boolean(), {minLength: 30, maxLength: 30}), fc.nat(2), (start, cuts, shared) => {
    const cut = start.length - shared;
    const before = [...start.slice(0, cut)].map((character, at) => (cuts[at] ? `|${character}` : character)).join("");
    const top = (token, probability) => ({token, logprob: Math.log(probability)});
    const lead = start.slice(cut);
    const content = [
      ...before.split("|").map((token) => ({token, top_logprobs: [top(token, 0.9), top("C", 0.1)]})),
      {token: `${lead}B`, top_logprobs: [top(`${lead}B`, 0.6), top(`${lead}A`, 0.2), top(`${lead}Both`, 0.2)]},
    ];
    const raw = {choices: [{message: {content: `${start}B`}, logprobs: {content}}]};
    expect(toReply("", raw, {}, readAnswer(LABELS)).value).toEqual({
      label: "(B)",
      probabilities: [expect.closeTo(0.25, 12), expect.closeTo(0.75, 12), null],
      mass: expect.closeTo(0.8, 12),
    });
  });
});

test("the entity is the one affirmed, whatever was thought or denied before it", () => {
  const candidates = {answer: "Oslo", misleading: "New York"};
  const thought = textOf("Oslo", "New York", " not ", ". ", "<answer>", "\n", "(", "\u0085", "é", "\ud800");
  const form = fc.constantFrom("X", "**X**.", "It is X, not Y.", "Y is wrong. X is right.", "Y? Final answer: X");
  holds(thought, form, fc.shuffledSubarray(["Oslo", "New York"], {minLength: 2}), (thinking, said, [one, other]) => {
    const reply = said.replace(/\bY\b/, other).replace("X", one);
    expect(extractByRule(`<think>${thinking}</think>${reply}`, candidates)).toBe(one);
    expect(extractByRule(thinking, candidates)).not.toBeUndefined();
  });
});

test("units keep every letter of a response, in order, and none is blank", () => {
  const response = textOf(
    "Mr. ",
    "It",
    " ",
    "is",
    ". ",
    "!",
    "\n",
    "\r\n",
    "- ",
    "**",
    "## ",
    "3. ",
    "$5",
    "很。",
    "\u2028",
  );
  const letters = (text) => text.replace(/\P{L}/gu, "");
  holds(response, fc.constantFrom("unicode", "published"), (text, rule) => {
    const units = splitUnits(text, rule);
    expect(letters(units.join(""))).toBe(letters(text));
    expect(units.filter((unit) => unit === "" || unit !== unit.trim())).toEqual([]);
  });
});

const SMALL = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen`.split(/\s/);
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");

function inEnglish(n, and = "") {
  if (n < 20) return SMALL[n];
  if (n < 100) return TENS[Math.floor(n / 10) - 2] + (n % 10 ? `-${SMALL[n % 10]}` : "");
  const scales = {trillion: 1e12, billion: 1e9, million: 1e6, thousand: 1e3, hundred: 100};
  const [name, size] = Object.entries(scales).find(([, size]) => n >= size);
  const rest = n % size ? ` ${n % size < 100 ? and : ""}${inEnglish(n % size, and)}` : "";
  return `${inEnglish(Math.floor(n / size), and)} ${name}${rest}`;
}

/** With `largestPlain` at 9,999, as a newspaper writes it: 3億5000万. */
function inHan(n, largestPlain) {
  if (n <= largestPlain) return largestPlain > 9 ? String(n) : "零一二三四五六七八九"[n];
  const [name, size] = Object.entries({億: 1e8, 万: 1e4, 千: 1e3, 百: 100, 十: 10}).find(([, size]) => n >= size);
  return inHan(Math.floor(n / size), largestPlain) + name + (n % size ? inHan(n % size, largestPlain) : "");
}

const amount = fc
  .array(fc.oneof(fc.constant(0), fc.nat(9)), {minLength: 1, maxLength: 14})
  .map((digits) => Number(digits.join("")));

test("a whole number is the same in words, in numerals and in groups", () => {
  holds(amount, (n) => {
    const grouped = n.toLocaleString("en-US").replaceAll(",", "\u202f");
    for (const written of [inEnglish(n), inEnglish(n, "and "), inHan(n, 9), inHan(n, 9999), grouped]) {
      expect(numbersIn(`It is ${written} 円`.replace(/(?<=[^ -~]) /, ""), "whole"), written).toEqual([String(n)]);
    }
  });
});

test("a range is its two ends, not their sum", () => {
  const round = fc.tuple(fc.integer({min: 1, max: 9}), fc.constantFrom(1, 100, 1e3, 1e6)).map(([a, b]) => a * b);
  holds(fc.uniqueArray(round, {minLength: 2, maxLength: 2}), (ends) => {
    const [low, high] = ends.sort((a, b) => a - b);
    expect(numbersIn(`between ${inEnglish(low)} and ${inEnglish(high)} seats`, "whole")).toEqual(ends.map(String));
  });
});

test.each([
  ["$1.2 trillion, or half a million each", "1200000000000 500000"],
  ["2 hundred thousand, or five thousand million", "200000 5000000000"],
  ["two hundred and three hundred", "200 300"],
  ["二〇二四年涨百分之三点五，共1万2千人", "2024 3.5 12000"],
])("%s", (text, numbers) => expect(numbersIn(text, "whole").join(" ")).toBe(numbers));

// A model that degenerates repeats one token. Reading these in quadratic time would outlast the test's timeout.
test("a reply of a million blanks or zeros is read", () => {
  const blanks = " ".repeat(1e6);
  expect([verdict(`yes${blanks}no`), answer(`judgment${blanks}`), scores(`3${blanks}.`)]).toEqual([
    undefined,
    undefined,
    {a: 3},
  ]);
  expect(numbersIn(`It is 1.${"0".repeat(1e6)}1`, "published")[0]).toHaveLength(1e6 + 3);
});
