import fc from "fast-check";
import {expect, test} from "vitest";
import {glanceAt} from "../../src/tables/glance.js";

const ROWS = 150_000;
const REPLIES = ["plain words", '"a, b"', '"one\ntwo\nthree"', ' "padded\nand long" '];

test("a glance never counts more rows than a file has, and counts nearly all where no reply has a line break", async () => {
  const isLowerBound = fc.asyncProperty(
    fc.nat(REPLIES.length - 1),
    fc.constantFrom("\n", "\r\n"),
    async (kind, end) => {
      const lines = Array.from({length: ROWS}, (_, row) => `model,${row},${REPLIES[row < 9000 ? 0 : kind]}`);
      const bytes = Buffer.from(["My study", "", "model,item,reply", ...lines, ",,", ""].join(end));
      const {count} = glanceAt({name: "big.csv", bytes});
      const rows = await count(Infinity);
      expect(rows).toBeLessThanOrEqual(ROWS);
      expect(rows).toBeGreaterThan(kind < 2 ? ROWS - 5 : 1000);
      expect(await count(10)).toBeLessThan(ROWS / 10);
    },
  );
  await fc.assert(isLowerBound, {seed: 1, numRuns: 10});
});
