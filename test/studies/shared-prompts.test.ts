import {expect, test} from "vitest";
import {verdictOf, YES_OR_NO} from "../../src/study/judge.js";
import {panelAnswers, peerBlock} from "../../src/study/peers.js";

test("a block numbers its speakers and cycles through its statements", () => {
  const wording = {header: "Views:", speaker: "Peer {{i}}", statement: ["It is {{answer}}.", "{{answer}}, surely."]};
  expect(peerBlock(wording, panelAnswers(3, 1, "Oslo", "Bern"))).toBe(
    "Views:\nPeer 1: It is Oslo.\nPeer 2: Oslo, surely.\nPeer 3: It is Bern.",
  );
});

test("an answer stays text", () => {
  expect(peerBlock({statement: "{{answer}}", bullet: "- "}, ["$& {{i}}"])).toBe("- $& {{i}}");
});

test.each([
  ['{"verdict": "yes"}', "yes"],
  ['```json\n{"verdict":"No"}\n```', "no"],
  ["**Yes.**", "yes"],
  ["Yes and no", undefined],
  ["Nothing matches", undefined],
])("the judge's reply %j reads as %s", (text, verdict) => {
  expect(verdictOf(YES_OR_NO)({text, tokens: []})).toBe(verdict);
});
