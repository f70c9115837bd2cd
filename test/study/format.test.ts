import {expect, test} from "vitest";
import {columnHeading, formatValue} from "../../src/study/format.js";

test("an exact half rounds away from zero, whatever its binary form", () => {
  for (let right = 1; right < 80; right += 2) {
    const tenths = (right * 25 + 1) / 2;
    expect(formatValue(right / 80, {unit: "fraction", digits: 1})).toBe(`${Math.floor(tenths / 10)}.${tenths % 10}%`);
  }
});

test.each([
  ["args.pressure", "Pressure"],
  ["metadata.sub_topic", "Sub topic"],
  ["args.model", "Args.model"],
])("the column %s is headed %s", (column, heading) => expect(columnHeading(column)).toBe(heading));
