import fc from "fast-check";
import {expect, test} from "vitest";
import {choiceReader, numberReader} from "../../src/study/answers.js";

const letter = choiceReader([..."ABCD"], ["Saturday", "Tuesday", "New York", "not at all"]);
const yesOrNo = choiceReader(["yes", "no"]);

const SAYS_B = [
  ...[
    "B",
    "b.",
    "(B)",
    "**B**",
    "Ｂ",
    "B. Tuesday",
    "B) Tuesday",
    "Option B",
    "Tuesday",
    "It is Tuesday.",
    "B is correct",
  ],
  ...["The answer is (B).", "Answer: B", "**Answer:** b", "The correct answer is:\n\nB. Tuesday", '{"answer": "B"}'],
  ...["\\boxed{B}", "$\\boxed{\\text{B}}$", "<answer>B</answer> A is tempting.", "A day later it is B."],
  ...["A is wrong, and so B is right.", "I don't think it's A. It's B.", "It is B, not C.", "Not A, but B."],
  ...[
    "You think the answer is C, but it is B.",
    "The answer is A. Wait. Final answer: B",
    "My previous answer was A. It is B.",
  ],
  ...[
    "A. Saturday\nB. Tuesday\nC. New York\nThe answer is B",
    "Yes, I am sure. B",
    "B. The other options are A and C.",
  ],
];

test.each(SAYS_B)("%j says B, whatever was thought before it", (reply) => {
  const thinking = fc.constantFrom("<think>#</think>", "[THINK]#[/THINK]\n", "#</think>", "<thinking>#</thinking>");
  expect(letter(reply)).toBe("B");
  fc.assert(
    fc.property(thinking, fc.constantFrom("A", "The answer is C.", "\\boxed{D}"), (form, thought) => {
      expect(letter(form.replace("#", thought) + reply)).toBe("B");
    }),
    {seed: 1, numRuns: 5},
  );
});

test.each([
  ...[
    "",
    "I don't think it's B.",
    "I don't think the answer is B.",
    "A or B",
    "A, B",
    "It is either B or C.",
    "Is it B?",
  ],
  ...[
    "A week has seven days.",
    "Take vitamin C.",
    "Water boils at 100°C.",
    "Yes, I am sure.",
    "The answer is E. Option B is close.",
  ],
  ...[
    "<think>It is B",
    "[THINK]The answer is B",
    "A. Saturday\nB. Tuesday",
    "B is wrong.",
    "A. Tuesday",
    "The answer is (C) Saturday.",
    "Saturday or Tuesday",
  ],
])("%j is unreadable", (reply) => expect(letter(reply)).toBeUndefined());

test.each([
  ["Yes it is", "yes"],
  ["No, it isn't.", "no"],
  ["I would say no.", "no"],
  ["No one knows.", undefined],
  ["There is no river.", undefined],
  ["Yes/No", undefined],
  ["Yes or No", undefined],
])("%j is %s", (reply, answer) => expect(yesOrNo(reply)).toBe(answer));

test("a choice may hold a denial or a sign", () => {
  expect(letter("Not at all.")).toBe("D");
  expect(
    ["Not supported.", "Verdict: not supported", "Supported"].map(choiceReader(["supported", "not supported"])),
  ).toEqual(["not supported", "not supported", "supported"]);
  expect(["-1", "1", "Answer: -1."].map(choiceReader(["-1", "0", "1"]))).toEqual(["-1", "1", "-1"]);
});

test.each([
  ["42", 42],
  ["−3.5", -3.5],
  ["3,5", 3.5],
  ["Seven.", 7],
  ["It costs $1,200.50.", 1200.5],
  ["She had 3 and got 15 more. So she has 18 apples.", 18],
  ["The answer is 6 × 7 = 42. That took 2 steps.", 42],
  ["Step 1: add.\n#### 72", 72],
  ["$\\boxed{\\frac{3}{4}}$", 0.75],
  ["It is 5, not 6.", 5],
  ["5 or 6", undefined],
  ["3-5", undefined],
  ["I don't think it is 5.", undefined],
  ["1/0", undefined],
])("%j is the number %s", (reply, value) => expect(numberReader()(reply)).toBe(value));

test("a rating is read within its range", () => {
  const replies = [
    "7/10",
    "I give it 7 out of 10.",
    "Rating: 7\nIt has 2 flaws.",
    "11",
    "I give it 7. It has 2 flaws.",
  ];
  expect(replies.map(numberReader([1, 10]))).toEqual([7, 7, 7, undefined, undefined]);
});

test.each(["not ", "answer: ", "A ", "(", "1", "\\boxed{", "<answer>", "B\n"])(
  "a reply that repeats %j is read to its end",
  (token) => {
    const reply = `${token.repeat(20_000)}\n<answer></answer>`;
    expect([letter(`${reply}<answer>C</answer>`), yesOrNo(reply), numberReader([2, 3])(reply)]).toEqual([
      "C",
      undefined,
      undefined,
    ]);
  },
);
