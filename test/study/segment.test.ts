import fc from "fast-check";
import {expect, test} from "vitest";
import {countTokens, sentences, words} from "../../src/study/segment.js";

const direct = (granularity, text) =>
  Array.from(new Intl.Segmenter("en", {granularity}).segment(text), ({segment}) => segment.trim()).filter(Boolean);

test("cuts English, Chinese and Japanese into sentences", () => {
  expect(sentences("It costs $3.50 a day. Is that fair?\nNo")).toEqual([
    "It costs $3.50 a day.",
    "Is that fair?",
    "No",
  ]);
  expect(sentences("利率很低。费用很高！料金は高いです。")).toEqual(["利率很低。", "费用很高！", "料金は高いです。"]);
  expect(sentences(" \n ")).toEqual([]);
});

test("keeps a title with its name, and cuts before a figure", () => {
  const expected = ["Mr. Li saw Dr. Kay at night.", "92% of them left on Jan. 5, or approx. 40.", "$30 is due."];
  expect(sentences(expected.join(" "))).toEqual(expected);
});

test("finds words with and without spaces", () => {
  expect(words("It isn’t $3,200.50, friend.")).toEqual(["It", "isn’t", "3,200.50", "friend"]);
  expect(words("我们喜欢音乐。")).toEqual(["我们", "喜欢", "音乐"]);
  expect(countTokens("It isn’t $3,200.50, friend.")).toBe(7);
});

test("the shortcuts give what the segmenter gives", () => {
  const piece = fc.constantFrom(..."aZ09.,'’-_$%[`{@é\t\n", " ", " ", ". The", "我们", "。", "👍🏽", "word");
  const property = fc.property(fc.array(piece, {maxLength: 40}), (pieces) => {
    expect(countTokens(pieces.join(""))).toBe(direct("word", pieces.join("")).length);
  });
  fc.assert(property, {seed: 1, numRuns: 300});
  const long = `${"It costs 3.5 units, e.g. this one. 我们喜欢音乐。".repeat(150)}${"x".repeat(5000)} End.`;
  expect(sentences(long)).toEqual(direct("sentence", long));
  expect(words(long)).toEqual(direct("word", long).filter((word) => /[\p{L}\p{N}]/u.test(word)));
});
