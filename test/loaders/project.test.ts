import {expect, onTestFinished, test} from "vitest";
import {folderWith} from "../support/cli.js";
import {importEntry} from "../support/in-process.js";

const PROJECT = `version: 1
title: Test
studies:
  - study: experiment
    sources: {trials: trials.csv}
    design:
      item: id
      factors: model
      outcomes: {score: score}
      contrasts:
        - {factor: model, against: a}
`;

test.each([
  [
    "when the file is read",
    "factor: model",
    "factor: modle",
    /recount\.yaml, line 11: .*contrasts\.0\.factor: "modle"/,
  ],
  ["in the data", "against: a", "against: c", /recount\.yaml, line 11: .*against: .*"c"/],
  ["in the data's header", "item: id", "item: question", /recount\.yaml, line 7: .*design\.item: /],
])("a mistake in a design that shows %s gives its line", async (_, right, wrong, message) => {
  const {path, remove} = folderWith({
    "recount.yaml": PROJECT.replace(right, wrong),
    "trials.csv": "model,id,score\na,1,1\nb,1,0\n",
  });
  onTestFinished(remove);
  await expect(importEntry(path)).rejects.toThrow(message);
});
