import {indices} from "../../stats/vectors.js";
import {cellsAt, distinctCells} from "../../tables/cells.js";
import {headerWords, isIndexHeader} from "../../tables/header-words.js";
import {isBlankNumber, parseNumber} from "../../tables/numbers.js";
import {isSideColumn} from "../../tables/qualtrics.js";
import {headerKey, type RawTable} from "../../tables/raw-table.js";
import {FILE_AND_ROW, FILE_NAME, matchHeaders, STAR} from "../../tables/rearrange.js";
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

/** These only put two columns of numbers in order, once both are found. */
const ORDER_HINTS: Record<string, string[]> = {base: ["credibility", "accuracy", "believability"], focal: ["sharing"]};

/** These are often written only in a file's name. */
const FROM_FILE_NAME = ["model", "arm"];
const MOST_PATTERNS = 100;
const SAMPLED_ROWS = 200;

/** A long header that holds a name, such as a question's text, seldom means it. */
const isShort = (header: string): boolean => headerWords(header).split("_").filter(Boolean).length <= 3;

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

export interface Proposal {
  choice: MappedChoice;
  /** Above 0, it is worth proposing. */
  fit: number;
  /** The table's required columns of numbers, which look alike and so are easily swapped. */
  numbers: string[];
}

/** A mapping of files with the same headers to a table, and how well they fit it. */
export function propose(
  files: readonly RawTable[],
  table: string,
  schema: TableSchema,
  patterns: readonly string[],
): Proposal {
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
    const cells = cellsAt(files[0].columns.get(header) ?? [], indices(SAMPLED_ROWS));
    const texts = cells.map((cell) => String(cell ?? "").replace(",", ".")).filter((text) => !isBlankNumber(text));
    return texts.length > 0 && texts.every((text) => !Number.isNaN(parseNumber(text)) || /^(true|false)$/i.test(text));
  };
  const varies = (header: string): boolean => {
    const first = files[0].columns.get(header)?.at(0);
    return files.some(({columns}) => distinctCells(columns.get(header) ?? []).values.some((cell) => cell !== first));
  };

  const named = (name: string): string | undefined => free().find((header) => headerKey(header) === headerKey(name));
  for (const name of names) assign(name, named(name));
  for (const name of [...open(required), ...open(names).filter((one) => !required.includes(one))]) {
    const suits = (header: string): boolean =>
      wantsNumber(name) ? holdsNumbers(header) : name !== "arm" || varies(header);
    const words = [name, ...(SYNONYMS[name] ?? [])].map(headerWords);
    const candidates = free().filter((header) => !patterns.some((pattern) => isNumbered(header, pattern)));
    const whole = words.flatMap((word) => candidates.filter((header) => headerWords(header) === word));
    const partial = words
      .filter((word) => word !== "_id_")
      .flatMap((word) => candidates.filter((header) => headerWords(header).includes(word) && isShort(header)));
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
    // A wide file has a row for each person.
    if (open(required).includes("participant")) assign("participant", FILE_AND_ROW);
    fit += required.includes("participant") ? 2 : 1;
  }
  const isScore = (header: string): boolean => !isIndexHeader(header) && holdsNumbers(header) && varies(header);
  for (const name of open(spread)) assign(name, free().find(isScore));
  for (const name of open(required)) assign(name, FROM_FILE_NAME.includes(name) ? FILE_NAME : undefined);
  const choice: MappedChoice = {use: "map", table, columns, values: {}};
  const proposal = {choice, fit: fit - open(required).length, numbers: required.filter(wantsNumber)};
  align(proposal, (name) => ORDER_HINTS[name] ?? []);
  return proposal;
}

/** Swaps two columns of numbers if each header is more like the other's hints, as `Q1_cred` is like `credibility`. */
function align({choice: {columns}, numbers}: Proposal, hintsFor: (name: string) => string[]): void {
  const [first, second] = numbers;
  if (numbers.length !== 2 || !(first in columns && second in columns)) return;
  const stems = (text: string): string[] =>
    headerWords(text)
      .split("_")
      .flatMap((word) => (word.length > 1 ? word.slice(0, 4) : []));
  const likeness = (name: string, header: string): number =>
    hintsFor(name)
      .flatMap(stems)
      .filter((stem) => stems(header).includes(stem)).length;
  const [one, other] = [columns[first], columns[second]];
  if (likeness(first, other) + likeness(second, one) > likeness(first, one) + likeness(second, other))
    [columns[first], columns[second]] = [other, one];
}

/** Gives each table that is not yet filled to the layout that fits it best, by that layout's place. All put the questions in one order. */
export function assignTables(
  layouts: readonly {proposals: Proposal[]; isNamed: boolean}[],
  filled: readonly (string | undefined)[],
): Map<number, MappedChoice> {
  const offers = layouts.flatMap(({proposals, isNamed}, at) =>
    proposals.flatMap((proposal) => (proposal.fit > 0 || isNamed ? {at, proposal} : [])),
  );
  const assigned = new Map<number, MappedChoice>();
  for (const {at, proposal} of offers.sort((a, b) => b.proposal.fit - a.proposal.fit)) {
    const earlier = [...assigned.values()];
    if (assigned.has(at) || [...filled, ...earlier.map(({table}) => table)].includes(proposal.choice.table)) continue;
    align(proposal, (name) => earlier.flatMap(({columns}) => columns[name] ?? []));
    assigned.set(at, proposal.choice);
  }
  return assigned;
}

/** `item_3` is one of a wide file's answers, not the column of item ids. */
function isNumbered(header: string, pattern: string): boolean {
  return [...matchHeaders([header], pattern).keys()].some((stem) => /\d/.test(stem));
}
