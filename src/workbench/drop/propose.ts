import {isBlankNumber, parseNumber} from "../../tables/numbers.js";
import {isSideColumn} from "../../tables/qualtrics.js";
import {headerKey, type RawTable} from "../../tables/raw-table.js";
import {FILE_NAME, matchHeaders, STAR} from "../../tables/rearrange.js";
import {kindOf, requiredColumns, type TableSchema} from "../../tables/schema.js";
import type {MappedChoice} from "./recipe.js";

/** Other names for a column, likeliest first. A proposal is only ever shown, so a wrong guess costs a click. */
const SYNONYMS: Record<string, string[]> = {
  participant: ["prolific_pid", "response_id", "respondent", "rater", "annotator", "worker", "subject", "pid", "user"],
  item: ["doc_id", "question_id", "qid", "stimulus", "article", "story", "headline", "id", "question"],
  model: ["llm", "system", "judge", "engine", "provider"],
  arm: ["model", "condition", "variant", "treatment", "system", "llm", "prompt", "group", "log"],
  score: ["correct", "acc", "accuracy", "pass", "success", "exact_match", "rating", "value"],
  sample: ["epoch", "repeat", "replicate", "rep", "run", "seed"],
  group: ["cluster", "passage", "scenario", "topic"],
  input: ["question", "prompt"],
  reply: ["response", "output", "completion"],
  target: ["gold", "expected", "label"],
  text: ["content", "body", "statement"],
};

/** These are often written only in a file's name. */
const FROM_FILE_NAME = ["model", "arm"];
/** A data frame's index, and what Qualtrics records of a response. */
const NO_ANSWER = /^(column1|Unnamed: 0|index|key1|Status|Finished|Progress|Duration \(in seconds\)|Location\w+)$/;
const MOST_PATTERNS = 100;
const SAMPLED_ROWS = 200;

/** `ResponseId` and `response id` both give `_response_id_`. */
const wordsOf = (header: string): string => `_${headerKey(header.replace(/([a-z])([A-Z])|\./g, "$1_$2"))}_`;

/** A long header that holds a name, such as a question's text, seldom means it. */
const isShort = (header: string): boolean => wordsOf(header).split("_").filter(Boolean).length <= 3;

/** The ways to cover several headers with one star, those that cover most first. */
export function findPatterns(headers: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const header of headers.filter((name) => !name.includes(STAR) && !isSideColumn(name))) {
    const cuts = [...header.matchAll(/[_.:\s]+|(?<=[a-z])(?=\d+$)/gi)];
    const patterns = cuts.flatMap(({index, 0: gap}) => [
      ...(index + gap.length < header.length ? [header.slice(0, index + gap.length) + STAR] : []),
      ...(gap && index > 0 ? [STAR + header.slice(index)] : []),
    ]);
    for (const pattern of patterns) counts.set(pattern, (counts.get(pattern) ?? 0) + 1);
  }
  const several = [...counts].filter(([, count]) => count > 1).sort(([, a], [, b]) => b - a);
  return new Map(several.slice(0, MOST_PATTERNS).map(([pattern]) => [pattern, matchHeaders(headers, pattern).size]));
}

/** A mapping of files with the same headers to a table, and how well they fit it: above 0, it is worth proposing. */
export function propose(
  files: readonly RawTable[],
  table: string,
  schema: TableSchema,
  patterns: readonly string[],
): {choice: MappedChoice; fit: number} {
  const headers = [...new Set(files.flatMap(({columns}) => [...columns.keys()]))];
  const names = Object.keys(schema.row.shape);
  const required = requiredColumns(schema);
  const columns: Record<string, string> = {};
  const free = (): string[] => headers.filter((header) => !Object.values(columns).includes(header));
  const open = (among: string[]): string[] => among.filter((name) => !(name in columns));
  const wantsNumber = (name: string): boolean => kindOf(schema.row.shape[name]) !== "text";
  const assign = (name: string, header: string | undefined): void => {
    if (header !== undefined) columns[name] = header;
  };
  const holdsNumbers = (header: string): boolean => {
    const cells = files[0].columns.get(header)?.slice(0, SAMPLED_ROWS) ?? [];
    const texts = cells.map((cell) => String(cell ?? "").replace(",", ".")).filter((text) => !isBlankNumber(text));
    return texts.length > 0 && texts.every((text) => !Number.isNaN(parseNumber(text)) || /^(true|false)$/i.test(text));
  };
  const varies = (header: string): boolean => {
    const first = files[0].columns.get(header)?.[0];
    return files.some(({columns}) => columns.get(header)?.some((cell) => cell !== first));
  };

  for (const name of names)
    assign(
      name,
      free().find((header) => headerKey(header) === headerKey(name)),
    );
  for (const name of [...open(required), ...open(names).filter((one) => !required.includes(one))]) {
    const suits = (header: string): boolean =>
      wantsNumber(name) ? holdsNumbers(header) : name !== "arm" || varies(header);
    const words = [name, ...(SYNONYMS[name] ?? [])].map(wordsOf);
    const candidates = free().filter((header) => !patterns.some((pattern) => isNumbered(header, pattern)));
    const whole = words.flatMap((word) => candidates.filter((header) => wordsOf(header) === word));
    const partial = words
      .filter((word) => word !== "_id_")
      .flatMap((word) => candidates.filter((header) => wordsOf(header).includes(word) && isShort(header)));
    assign(name, [...whole, ...(required.includes(name) ? partial : [])].find(suits));
  }
  let fit = required.length - open(required).length;

  const spread = open(required).filter(wantsNumber);
  const stem = open(required).findLast((name) => !wantsNumber(name) && schema.key.includes(name));
  const numeric = patterns.filter((pattern) => [...matchHeaders(headers, pattern).values()].every(holdsNumbers));
  const stemsOf = (pattern: string): string => [...matchHeaders(headers, pattern).keys()].sort().join();
  const alike = numeric.map((pattern) => numeric.filter((other) => stemsOf(other) === stemsOf(pattern)));
  const family = alike.find(({length}) => length >= spread.length);
  if (stem && spread.length > 0 && family) {
    for (const [at, name] of spread.entries()) assign(name, family[at]);
    assign(stem, STAR);
    fit++;
  }
  for (const name of open(spread))
    assign(
      name,
      free().find((header) => !NO_ANSWER.test(header) && holdsNumbers(header)),
    );
  for (const name of open(required)) assign(name, FROM_FILE_NAME.includes(name) ? FILE_NAME : undefined);
  return {choice: {use: "map", table, columns, values: {}}, fit: fit - open(required).length};
}

/** `item_3` is one of a wide file's answers, not the column of item ids. */
function isNumbered(header: string, pattern: string): boolean {
  return [...matchHeaders([header], pattern).keys()].some((stem) => /\d/.test(stem));
}
