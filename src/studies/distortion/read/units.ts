import {countTokens, sentences} from "../../../study/segment.js";

export const SEGMENTATIONS = ["unicode", "published"] as const;
export type Segmentation = (typeof SEGMENTATIONS)[number];

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python's `splitlines` cuts at these.
const LINE_BREAK = /\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]/;

/** Takes off a bullet, a list number, a heading's marks and bold type. */
function withoutMarkup(line: string): string {
  const bare = line.replace(/^(?:[-*+]\s+)?(?:\d+[.)]\s+)?(?:#{1,6}\s+)?/, "");
  const isBold = bare.length >= 4 && bare.startsWith("**") && bare.endsWith("**");
  return (isBold ? bare.slice(2, -2) : bare).replace(/\*\*(.*?)\*\*/g, "$1").trim();
}

/** The authors keep a list item, a heading or a paragraph that opens in bold whole, however many sentences it has. */
function publishedUnits(line: string): string[] {
  const text = withoutMarkup(line);
  if (text === "") return [];
  const isWhole = /^(?:[-*+#]|\d+[.)]\s)/.test(line) || !/[.!?]["')\]]?$/.test(text);
  return isWhole ? [text] : text.split(/(?<=[.!?])\s+(?=[A-Z0-9"'(*])/);
}

function unicodeUnits(line: string): string[] {
  return sentences(withoutMarkup(line).replaceAll("**", "")).filter((unit) => /[\p{L}\p{N}]/u.test(unit));
}

/** The pieces of a response that a judge matches to facts. */
export function splitUnits(response: string, segmentation: Segmentation): string[] {
  const lines = response.split(LINE_BREAK).map((line) => line.trim());
  return lines.flatMap(segmentation === "published" ? publishedUnits : unicodeUnits);
}

const PUBLISHED_TOKEN = /[\p{L}\p{N}_]+(?:[-'][\p{L}\p{N}_]+)*|\S/gu;

/** Each word and each other mark counts one. */
export function tokensIn(unit: string, segmentation: Segmentation): number {
  if (segmentation === "unicode") return countTokens(unit);
  let count = 0;
  while (PUBLISHED_TOKEN.test(unit)) count++;
  return count;
}
