import {type Cells, distinctCells} from "./cells.js";
import {isBlankNumber, parseNumber, withDecimalPoints} from "./numbers.js";
import type {Cell} from "./raw-table.js";

/** A column must keep to one of these, because P is a pass beside F, and partly correct beside C and I. */
const VOCABULARIES = [
  {true: 1, t: 1, yes: 1, y: 1, false: 0, f: 0, no: 0, n: 0},
  {c: 1, correct: 1, right: 1, p: 0.5, partial: 0.5, i: 0, incorrect: 0, wrong: 0, n: 0},
  {p: 1, pass: 1, passed: 1, success: 1, f: 0, fail: 0, failed: 0, failure: 0},
  {win: 1, won: 1, tie: 0.5, draw: 0.5, loss: 0, lose: 0, lost: 0},
].map((words) => new Map<string, number>(Object.entries(words)));

const PERCENT = /\s*%\s*$/;

const isBlank = (cell: Cell): boolean => isBlankNumber(String(cell ?? ""));

/** Whether every value has a per cent sign. Beside 85%, a bare 0.4 or 40 could be on either scale. */
export function arePercentages(column: Cells): boolean {
  const cells = distinctCells(column).values;
  return cells.every((cell) => isBlank(cell) || PERCENT.test(String(cell))) && !cells.every(isBlank);
}

/** A column's distinct scores, with words and percentages as numbers from 0 to 1. What is neither stays as it is. */
export function withScoresAsNumbers(cells: readonly Cell[]): readonly Cell[] {
  if (arePercentages(cells)) {
    const bare = cells.map((cell) => String(cell ?? "").replace(PERCENT, ""));
    const numbers = (withDecimalPoints(bare) ?? bare).map(parseNumber);
    return cells.map((cell, at) => (Number.isNaN(numbers[at]) ? cell : numbers[at] / 100));
  }
  const wordOf = (cell: Cell): string => String(cell).trim().toLowerCase();
  const words = new Set(cells.flatMap((cell) => (typeof cell === "number" ? [] : wordOf(cell))));
  const known = VOCABULARIES.map((values) => [...values.keys()].filter((word) => words.has(word)));
  const best = known.reduce((most, own, at) => (own.length > known[most].length ? at : most), 0);
  if (known[best].join() === "p") return cells;
  return cells.map((cell) => (typeof cell === "number" ? cell : (VOCABULARIES[best].get(wordOf(cell)) ?? cell)));
}

/** A column's distinct scores as numbers, with NaN for blanks, or undefined if any is neither or all are blank. */
export function readScores(cells: readonly Cell[]): number[] | undefined {
  if (cells.some((cell) => typeof cell === "string" && cell.length > 40)) return undefined;
  const texts = withScoresAsNumbers(cells).map((cell) => String(cell ?? ""));
  const numbers = (withDecimalPoints(texts) ?? texts).map(parseNumber);
  const isRead = numbers.every((number, at) => !Number.isNaN(number) || isBlankNumber(texts[at]));
  return isRead && !numbers.every(Number.isNaN) ? numbers : undefined;
}
