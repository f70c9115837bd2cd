import {expect, test} from "vitest";
import {authorsHeadline} from "../../src/publish/headline.js";
import {sentenceText} from "../../src/study/sentence.js";

const measures = {mean: {unit: "fraction", digits: 0}};
const estimates = [
  {measure: "mean", by: {model: "a, large", prompt: "x"}, value: 0.25},
  {measure: "mean", by: {model: "b", prompt: "x"}, value: null, reason: "it has no rows"},
];
const filled = (headline) => authorsHeadline({measures}, {name: "mine", headline}, estimates);

test("an author's headline takes live numbers", () => {
  const sentence = filled("It is low. It scores {mean: model = a, large, prompt=x}, no more. That is all.");
  expect(sentenceText(sentence, measures)).toBe("It is low. It scores 25%, no more. That is all.");
});

test.each([
  ["{mean: model=c}", /headline of mine cannot have \{mean: model=c\}.*no model "c"/],
  ["{mean: model=b}", /undefined, because it has no rows/],
  ["{mean: b}", /key=value/],
])("the slot %s is refused", (slot, message) => expect(() => filled(slot)).toThrow(message));
