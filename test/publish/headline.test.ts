import {expect, test} from "vitest";
import {authorsHeadline} from "../../src/publish/headline.js";
import {gistOf} from "../../src/publish/summary.js";
import {sentenceText} from "../../src/study/sentence.js";

const measures = {mean: {unit: "fraction", digits: 0}};
const estimates = [
  {measure: "mean", by: {model: "a, large", prompt: "x"}, value: 0.25},
  {measure: "mean", by: {model: "b", prompt: "x"}, value: null, reason: "it has no rows"},
];
const filled = (headline) => authorsHeadline({measures}, {name: "mine", headline}, estimates);

test("an author's headline takes live numbers, and its gist ends after the first", () => {
  const sentence = filled("It is low. It scores {mean: model = a, large, prompt=x}, no more. That is all.");
  expect(sentenceText(sentence, measures)).toBe("It is low. It scores 25%, no more. That is all.");
  expect(sentenceText(gistOf(sentence), measures)).toBe("It is low. It scores 25%, no more.");
});

test.each([
  ["B is lower by |. Chance could explain that. More words.", "B is lower by 25%. Chance could explain that."],
  [
    "B is lower by |. Two are. That is more than chance would explain. More.",
    "B is lower by 25%. Two are. That is more than chance would explain.",
  ],
  [
    "B is lower by |. Chance could explain that. More. The data are incomplete: half.",
    "B is lower by 25%. Chance could explain that. More. The data are incomplete: half.",
  ],
  ["B is lower by |. It may be noise.", "B is lower by 25%. It may be noise."],
])("the gist of “%s” keeps its verdict", (text, gist) => {
  const [before, after] = text.split("|");
  expect(sentenceText(gistOf([before, {...estimates[0], p: 0.3}, after]), measures)).toBe(gist);
});

test.each([
  ["{mean: model=c}", /headline of mine cannot have \{mean: model=c\}.*no model "c"/],
  ["{mean: model=b}", /undefined, because it has no rows/],
  ["{mean: b}", /key=value/],
])("the slot %s is refused", (slot, message) => expect(() => filled(slot)).toThrow(message));
