import fc from "fast-check";
import {expect, test} from "vitest";
import * as z from "zod";
import {CodedCells, distinctCells, stackCells} from "../../src/tables/cells.js";
import {checkTable} from "../../src/tables/check-table.js";
import {readDelimited} from "../../src/tables/read-delimited.js";
import {label} from "../../src/tables/schema.js";

const cell = fc.oneof(
  fc.constantFrom(null, "null", 1, "1", true, "true", "x".repeat(65), `${"x".repeat(65)}y`),
  fc.string({maxLength: 3}),
);

function coded(cells) {
  const column = new CodedCells();
  for (const one of cells) column.push(one);
  return column;
}

test("coded and stacked cells read as the plain list does", () => {
  const agrees = fc.property(fc.array(fc.array(cell, {size: "large"}), {minLength: 1, maxLength: 3}), (parts) => {
    const all = parts.flat();
    for (const column of [coded(all), stackCells(parts.map((part, at) => (at % 2 ? part : coded(part))))]) {
      expect([...column]).toEqual(all);
      const {values, codes} = distinctCells(column);
      expect(values).toEqual([...new Set(all)]);
      expect(Array.from(codes, (code) => values[code])).toEqual(all);
      expect([...all, undefined].map((_, row) => column.at(row))).toEqual([...all, undefined]);
    }
  });
  fc.assert(agrees, {seed: 1});
});

const header = Array.from({length: 1000}, (_, column) => `c${column}`).join(",");
const full = `${header}\n${`1${",2".repeat(999)}\n`.repeat(300)}`;

test("a file with too many cells is refused before its rows are parsed", () => {
  // Parsing would stop at the first of these rows, which are too short.
  expect(() => readDelimited("big.csv", full + "1\n".repeat(60_000))).toThrow(/big.csv has over 50,000,000 cells/);
});

test("empty rows, and line breaks within a cell, do not count towards that limit", () => {
  const reply = `"${"line\n".repeat(60_000)}"${",2".repeat(999)}\n`;
  expect(readDelimited("small.csv", full + reply + ",,\n".repeat(60_000)).rowCount).toBe(301);
});

test("a file with no rows adds no level by a column's default", () => {
  const row = z.object({item: label, format: label.default("plain")});
  const parts = [readDelimited("empty.csv", "item\n"), readDelimited("full.csv", "item,format\n1,json\n")];
  expect(checkTable(parts, {row}).columns.format.levels).toEqual(["json"]);
});
