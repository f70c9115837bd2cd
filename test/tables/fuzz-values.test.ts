import fc from "fast-check";
import {expect, test} from "vitest";
import * as z from "zod";
import {readCount, readPrinted, readStatement, roundsTo, satisfies} from "../../src/publish/claims/printed.js";
import {queryFromView, viewFromQuery} from "../../src/publish/url-state.js";
import {loadStudy, STUDY_IDS} from "../../src/studies/registry.js";
import {formatValue} from "../../src/study/format.js";
import {resolveSettings} from "../../src/study/settings.js";
import {checkTable} from "../../src/tables/check-table.js";
import {parseNumber} from "../../src/tables/numbers.js";
import {fromRecords} from "../../src/tables/raw-table.js";
import {titleOf} from "../../src/workbench/notebook/documents/format.js";

const holds = (...parts) => fc.assert(fc.property(...parts), {seed: 1, numRuns: 300});

function column(cells) {
  const records = cells.map((x) => ({x}));
  return [...checkTable([fromRecords("a", records)], {row: z.object({x: z.number()})}).columns.x];
}

test("a finite double survives being written, and nothing else is a number", () => {
  holds(fc.double({noNaN: true, noDefaultInfinity: true}), (value) => {
    expect(parseNumber(` ${value.toExponential()} `)).toBe(value + 0);
  });
  const others = ["", "1e999", "0x10", "1 2", "--1", "1.2.3", `${"1".repeat(1e6)}x`];
  expect(others.map(parseNumber).filter((value) => !Number.isNaN(value))).toEqual([]);
});

test("a column in any locale is read rightly or refused, also beside cells that hold numbers", () => {
  const value = fc
    .tuple(fc.integer({min: -99_999, max: 99_999}), fc.constantFrom(1, 10, 1000))
    .map(([digits, divisor]) => digits / divisor);
  const cells = fc.array(fc.tuple(value, fc.boolean()), {minLength: 1, maxLength: 4});
  let read = 0;
  holds(cells, fc.constantFrom("en-US", "de-DE", "fr-FR", "sv-SE"), fc.boolean(), (given, locale, hasMinus) => {
    const written = given.map(([value, isText]) =>
      isText ? value.toLocaleString(locale).replace("-", hasMinus ? "−" : "-") : value,
    );
    // With no comma in sight, 1.200 is a decimal.
    fc.pre(locale !== "de-DE" || String(written.filter((cell) => typeof cell === "string").join("")).includes(","));
    let values: number[];
    try {
      values = column(written);
    } catch (error) {
      return void expect(error.name).toBe("InputError");
    }
    read++;
    expect(values).toEqual(given.map(([value]) => value));
  });
  expect(read).toBeGreaterThan(150);
});

test("a printed value matches the value that was printed, and not the next one", () => {
  const unit = fc.constantFrom("number", "fraction", "percent", "points");
  const measure = fc.record({unit, digits: fc.nat(4), signed: fc.boolean()});
  holds(fc.integer(), measure, (millionths, shown) => {
    const value = millionths / 1e6;
    const step = 10 ** -shown.digits / (["fraction", "points"].includes(shown.unit) ? 100 : 1);
    const text = formatValue(value, shown);
    const printed = readPrinted(text);
    expect([-1.01, 0, 1.01].map((steps) => roundsTo(value + steps * step, printed, shown))).toEqual([
      false,
      true,
      false,
    ]);
    expect([-1, 1].map((steps) => satisfies(value + steps * step, readStatement(`< ${text}`), shown))).toEqual([
      true,
      false,
    ]);
  });
});

test("a count or a range of counts is read back", () => {
  holds(fc.nat(), fc.nat(), fc.constantFrom("-", "–", " to "), (least, more, dash) => {
    const most = least + more;
    expect(readCount(least.toLocaleString("en-US") + dash + most)).toEqual({least, most});
  });
});

test("every study's settings survive the address bar", async () => {
  for (const study of await Promise.all(STUDY_IDS.map(loadStudy))) {
    for (const preset of ["recommended", "as-published"]) {
      const given = Object.entries(resolveSettings(study, preset)).filter(([, value]) => value !== undefined);
      const settings = Object.fromEntries(given);
      expect(viewFromQuery(study, queryFromView({settings})).settings).toEqual(settings);
    }
  }
});

test("a heading of a million spaces is no title", () => {
  expect(titleOf([{kind: "md", source: `#${" ".repeat(1e6)}`}])).toBe("Untitled notebook");
});
