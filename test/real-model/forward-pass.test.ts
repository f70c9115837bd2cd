import {execFileSync} from "node:child_process";
import {join} from "node:path";
import {expect, test} from "vitest";
import {study} from "../../src/studies/conformity/study.js";
import {storedLines} from "../loaders/fixtures.js";
import {collector} from "../support/collect.js";

const {RECOUNT_TEST_URL: url, RECOUNT_TEST_WEIGHTS: weights, RECOUNT_PYTHON: python = "python3"} = process.env;

const stimuli = {
  items: [{dataset: "quiz", id: "1", question: "Which planet has wide, bright rings?", gt: "C"}],
  options: ["Mars", "Venus", "Saturn", "Earth"].map((text, position) => ({
    ...{dataset: "quiz", id: "1"},
    ...{position, label: "ABCD"[position], text},
  })),
};
// Without a sample label to copy, a small model spreads its probability, which makes the test a stricter one.
const prompts = {rules: 'Reply in JSON, with the label of the right option as "judgment".'};

test("option probabilities from the server are within 0.01 of a direct forward pass", async ({skip}) => {
  skip(!weights, "RECOUNT_TEST_WEIGHTS does not name the weights that the server runs unquantised");
  const collect = {grids: ["preamble", "message_role"], prompts};
  const {run, rows, folder} = collector(study, {models: {model: {url}}, stimuli, collect});
  expect((await run()).problems).toEqual([]);
  const [trials, readings, stored] = [await rows("trials"), await rows("readings"), storedLines(folder)];
  const reads = [
    {id: trials[0].exchanges.split(" ")[0], own: readings.filter(({round}) => round === 1).slice(0, 4)},
    ...trials.map(({exchanges, grid, condition}) => ({
      id: exchanges.split(" ")[1],
      own: readings.filter((row) => row.experiment === grid && row.condition === condition),
    })),
  ];
  const input = JSON.stringify(reads.map(({id}) => stored.find(({key}) => key.startsWith(id)).request.messages));
  const direct = JSON.parse(
    execFileSync(python, [join(import.meta.dirname, "forward_pass.py"), weights], {input}).toString(),
  );
  const gaps = reads.flatMap(({own}, read) =>
    own.map(({probability}, option) => Math.abs(probability - direct[read][option])),
  );
  console.log(`${reads.length} readings; the largest gap is ${Math.max(...gaps).toFixed(4)}.`);
  expect(gaps).toHaveLength(36);
  expect(Math.max(...gaps)).toBeLessThan(0.01);
});
