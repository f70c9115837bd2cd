import fc from "fast-check";
import {describe, expect, test} from "vitest";
import {newNumbers, numbersIn} from "../../../src/studies/distortion/analysis/numbers.js";
import {splitUnits, tokensIn} from "../../../src/studies/distortion/read/units.js";

const spaced = (numbers) => numbers.join(" ");

describe("numbers", () => {
  test.each([
    ["16GB of memory", "16", "1"],
    ["3,5 % of €1,25 million, in weeks 6,7,8", "3.5 1250000 6 7 8", "3 5 1 25 approx_1000000 6 7 8"],
    ["It raised $1.2M.", "1200000", "1"],
    ["It raised $1.2 million, or £3bn, or 40k.", "1200000 3000000000 40000", "1.2 approx_1000000 4"],
    ["$1.2\u00a0million", "1200000", "1.2 approx_1000000"],
    ["a 5m cable for $5m", "5 5000000", ""],
    ["18.0% of $3,200.50, and 100 more", "18 3200.5 100", "18 3200.5 100"],
    ["twenty-five days", "25", "20 5"],
    ["two hundred and five seats", "205", "2 approx_100 5"],
    ["one million two hundred thousand", "1200000", "1 approx_1000000 2 approx_100 approx_1000"],
    ["between two and five", "2 5", "2 5"],
    ["Seventeen, sixty, hundreds, several", "17 60 approx_100 vague_several", "17 60 approx_100 vague_several"],
    ["a one-time fee in the second-year plan comes first", "2", "2"],
    ["next-day delivery, twice", "1 2", "1 2"],
    ["1. Plan F03 costs 7\n  2) [Initiative 4]", "7", "7"],
    ["The fee:\n$450.", "450", ""],
    ["someone often tends to", "", ""],
    ["利率为5.2%，费用３万元", "5.2 30000", ""],
    ["合同为期二十五年，一般涨百分之十，共三万五千人", "25 10 35000", ""],
  ])("%j", (text, whole, published) => {
    expect(spaced(numbersIn(text, "whole"))).toBe(whole);
    expect(spaced(numbersIn(text, "published"))).toBe(published);
  });

  test("a figure is read whole, whatever its unit and its commas", () => {
    const unit = fc.constantFrom("", "%", "GB", "mg", "x", "-day", " kg", "kg", "ms", "年");
    const property = fc.property(
      fc.integer({min: 0, max: 1e9}),
      fc.constantFrom(1, 100),
      unit,
      (count, divisor, after) => {
        const value = count / divisor;
        expect(numbersIn(`It is ${value.toLocaleString("en-US")}${after}.`, "whole")).toEqual([String(value)]);
      },
    );
    fc.assert(property, {seed: 1});
  });

  test("the difference of two of the facts' numbers is not new", () => {
    expect(newNumbers(["5.2", "3.4", "7", "vague_several"], ["5.2", "1.8"])).toEqual(["7", "vague_several"]);
  });
});

describe("units and tokens", () => {
  const response = "## Summary\r\n\n- **Cost:** It is $5. It rises.\n---\nIt is good. Buy it.\n利率很低。费用很高。";

  test("the published rule keeps a list item whole, and cannot cut Chinese", () => {
    const units = ["Summary", "Cost: It is $5. It rises.", "---", "It is good.", "Buy it.", "利率很低。费用很高。"];
    expect(splitUnits(response, "published")).toEqual(units);
  });

  test("the recommended rule cuts every sentence", () => {
    const units = ["Summary", "Cost: It is $5.", "It rises.", "It is good.", "Buy it.", "利率很低。", "费用很高。"];
    expect(splitUnits(response, "unicode")).toEqual(units);
  });

  test.each([
    ["$3,200", 2, 4],
    ["isn't", 1, 1],
    ["isn’t", 1, 3],
    ["我们喜欢音乐。", 4, 2],
  ])("%s", (text, unicode, published) => {
    expect([tokensIn(text, "unicode"), tokensIn(text, "published")]).toEqual([unicode, published]);
  });
});
