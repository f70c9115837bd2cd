import fc from "fast-check";
import {expect, test} from "vitest";
import {glanceAt} from "../../src/tables/glance.js";

const ROWS = 150_000;
const REPLIES = ["plain words", '"a, b"', '"one\ntwo\nthree"', ' "padded\nand long" '];

test("a glance never counts more rows than a file has, and counts nearly all", async () => {
  const isLowerBound = fc.asyncProperty(
    fc.nat(REPLIES.length - 1),
    fc.constantFrom("\n", "\r\n"),
    async (kind, end) => {
      const lines = Array.from({length: ROWS}, (_, row) => `model,${row},${REPLIES[row < 9000 ? 0 : kind]}`);
      const bytes = Buffer.from(["My study", "", "model,item,reply", ...lines, ",,", ""].join(end));
      const {count} = glanceAt({name: "big.csv", bytes});
      const rows = await count(Infinity);
      expect(rows).toBeLessThanOrEqual(ROWS);
      expect(rows).toBeGreaterThan(ROWS - 5);
      expect(await count(10)).toBeLessThan(ROWS / 10);
    },
  );
  await fc.assert(isLowerBound, {seed: 1, numRuns: 10});
});

test("a stray quote before replies with line breaks adds no rows", async () => {
  const lines = Array.from({length: ROWS}, (_, row) => `model,${row},${row === 9000 ? '5" disk' : REPLIES[2]}`);
  const {count} = glanceAt({name: "big.csv", bytes: Buffer.from(["model,item,reply", ...lines].join("\n"))});
  expect(await count(Infinity)).toBeLessThanOrEqual(ROWS);
});

test("JSON Lines are counted without their empty lines", async () => {
  const lines = Array.from({length: ROWS}, (_, item) => `${JSON.stringify({item, reply: "one\n{two"})}\r\n\r\n`);
  expect(await glanceAt({name: "big.jsonl", bytes: Buffer.from(lines.join(""))}).count(Infinity)).toBe(ROWS);
});
