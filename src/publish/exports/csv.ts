import {csvFormatRows} from "d3-dsv";
import {remarksOn} from "../../study/estimate.js";
import type {Listing} from "./exhibit.js";

/** A spreadsheet would run text that starts with one of these. Where `;` separates cells, each part is a cell. */
export function inert(text: string): string {
  return text.replace(/(?<=^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g, "'");
}

/** For further computation: keys as they are addressed, and numbers unrounded. */
export function toCsv({estimates, source, axis}: Listing): string {
  const keys = [...new Set(estimates.flatMap(({by}) => [...Object.keys(by), ...(axis ? [axis.key] : [])]))];
  const numbers = ["value", "lo", "hi", "n", "p", "q"] as const;
  const isNumber = (text: string): boolean => /^-?\d+(\.\d+)?$/.test(text);
  const rows = estimates.map((one) => [
    ...[
      one.measure,
      ...keys.map((key) => String(one.by[key] ?? (key === axis?.key ? one.detail?.[key] : "") ?? "")),
    ].map((text) => (isNumber(text) ? text : inert(text))),
    ...numbers.map((field) => String(one[field] ?? "")),
    ...[[one.reason, remarksOn(one)].filter(Boolean).join("; "), source].map(inert),
  ]);
  const text = csvFormatRows([["measure", ...keys, ...numbers, "note", "source"], ...rows]);
  // Excel knows UTF-8 only by its byte order mark, which other programs would rather not meet.
  return `${/\P{ASCII}/u.test(text) ? "\uFEFF" : ""}${text}\n`;
}
