import {type Factor, firstRows} from "../stats/factor.js";
import {indicesWhere} from "../stats/vectors.js";
import {formatCount, plural} from "../study/format.js";
import {type Cells, distinctCells} from "../tables/cells.js";
import {type CheckedTable, describeKey, findHeader} from "../tables/check-table.js";
import {classesOf, isLabels, type Labels} from "../tables/frame.js";
import {InputError, listed, quoted} from "../tables/input-error.js";
import type {RawTable} from "../tables/raw-table.js";
import {sqlName} from "../tables/sql.js";
import {type Design, declaredLevels, designError, groupingColumns} from "./design.js";
import {areShares, errorCodeIn, scaleGroups, spansOf, spanText} from "./scales.js";
import {requireDistinctItems} from "./trials.js";
import {plain, requireNoTwinItems, requireNoTwins} from "./twins.js";

/** What to do about each mistake, in the words of the study that found it. */
export interface Remedies {
  collided(header: string): string;
  twins(column: string): string;
  shuffled(header: string): string;
  errorCode(outcome: string, code: number): string;
}

const IN_A_DESIGN: Remedies = {
  collided: (header) =>
    `Add ${quoted(header)} to the design's \`item\` or, if each item is tried at its levels, to \`factors\`.`,
  twins: (column) => `If they do differ, list both under \`levels: {${column}: […]}\` in the design.`,
  shuffled: (header) => `Make ${quoted(header)} the design's \`item\`, or give each question one id in every run.`,
  errorCode: (outcome, code) =>
    `If it means no score, list it in the codes under \`missing\` (give the outcome ${outcome} \`missing: [${code}]\` in recount.yaml). ` +
    "If it is a real score, set `missing` to none.",
};

/** Stops at rows that would give a wrong result with no sign of it. `raw` has the same rows as `trials`. */
export function requireSoundRows(design: Design, trials: CheckedTable, raw: RawTable, remedies = IN_A_DESIGN): void {
  for (const column of groupingColumns(design)) {
    const declared = declaredLevels(design, column).map(([level]) => level);
    requireNoTwins(trials, column, declared, remedies.twins(column));
    requireNoTotalRow(trials, column, declared);
  }
  requireNoTwinItems(design, trials);
  requireDistinctTruths(design, trials);
  requireSpelledAsInData(design, trials);
  requireDistinctItems(design, trials, raw, remedies.collided);
  requireUnshuffled(design, trials, raw, remedies);
  for (const [name, {value, missing, range, among, unit = "share"}] of Object.entries(design.outcomes)) {
    const [, scores] = Object.entries(trials.columns).find(([column]) => sqlName(column) === value) ?? [];
    if (!scores || isLabels(scores) || range || missing) continue;
    const code = errorCodeIn(scores);
    if (code !== undefined) {
      throw new InputError(
        `${trials.locate(scores.indexOf(code))}: the score ${code} stands apart from all the others, as a code for an error would. ` +
          `It is in ${plural(scores.filter((score) => score === code).length, "row")}. ${remedies.errorCode(name, code)}`,
      );
    }
    // Values with a unit, such as tokens, are on one scale however far apart they lie.
    if (!among && unit === "share") requireOneScale(design, name, scores, trials);
  }
}

/** `table` is the trials, or a file of people's labels. */
export function requireDistinctTruths({found, outcomes}: Design, table: CheckedTable): void {
  for (const column of Object.keys(table.columns).filter((name) => found?.columns[name] === "label")) {
    if (Object.values(outcomes).some(({truth}) => truth?.includes(sqlName(column))))
      requireNoTwins(table, column, [], "Each spelling would count as a different label.");
  }
}

/** `human = 'refusal'` would be false in every row of a file that says "Refusal". */
function requireSpelledAsInData({outcomes}: Design, trials: CheckedTable): void {
  for (const [name, {value, among, truth}] of Object.entries(outcomes)) {
    for (const [, column, word] of [value, among, truth]
      .join("\n")
      .matchAll(/"([^"]+)"\s*(?:==?|!=|<>)\s*'([^']+)'/g)) {
      const cells = trials.columns[column];
      if (!cells || !isLabels(cells) || cells.levels.includes(word)) continue;
      const twin = cells.levels.find((level) => level.length < 2 * word.length + 10 && plain(level) === plain(word));
      if (twin !== undefined)
        throw designError(
          ["outcomes", name],
          `no row has the ${column} ${quoted(word)}, but some have ${quoted(twin)}. Spell it as the data do`,
        );
    }
  }
}

/** A spreadsheet's row of totals would become one more model, with a single very high score. */
function requireNoTotalRow(trials: CheckedTable, column: string, declared: string[]): void {
  const {levels, codes} = trials.columns[column] as Labels;
  const code = levels.findIndex((level) => /^(grand )?totals?:?$/i.test(level) && !declared.includes(level));
  const row = code < 0 ? -1 : codes.indexOf(code);
  if (row < 0 || row !== codes.lastIndexOf(code)) return;
  throw new InputError(
    `${trials.locate(row)} is the only row whose ${column} is ${quoted(levels[code])}, so it seems to add up the others. ` +
      `Remove it or, if it is a real ${column}, give it another name.`,
  );
}

/**
 * Rows whose text belongs to another item in another cell, each with the first row that has that text. Prompts that
 * differ by condition, and two items that share a text, give none.
 */
export function movedRows(items: Factor, cells: Factor, texts: Cells): [row: number, first: number][] {
  const {values, codes} = distinctCells(texts);
  if (2 * values.length < items.count) return [];
  const firstOfText = firstRows({codes, count: values.length});
  const firstOf = (row: number): number => firstOfText[codes[row]];
  const shared = indicesWhere(
    codes.length,
    (row) => Boolean(values[codes[row]]) && items.codes[firstOf(row)] !== items.codes[row],
  );
  if (shared.length === 0) return [];
  const place = (cellRow: number, itemRow: number): number => cells.codes[cellRow] * items.count + items.codes[itemRow];
  const textAt = new Map(Array.from(codes, (code, row) => [place(row, row), code]));
  const moved = shared.filter((row) => (textAt.get(place(firstOf(row), row)) ?? codes[row]) !== codes[row]);
  return Array.from(moved, (row) => [row, firstOf(row)]);
}

function requireUnshuffled({item, factors}: Design, trials: CheckedTable, raw: RawTable, remedies: Remedies): void {
  const headers = ["input", "question", "prompt"].flatMap((name) => findHeader(raw, name) ?? []);
  for (const header of headers.filter((one) => !item.some((name) => findHeader(raw, name) === one))) {
    const texts = raw.columns.get(header) as Cells;
    const [items, cells] = [item, factors].map((names) =>
      classesOf(names.map((name) => trials.columns[name] as Labels)),
    );
    // Two tasks may ask the same question, so only a move within one counts.
    const tasks = item.slice(0, -1).map((name) => (trials.columns[name] as Labels).codes);
    const moved = movedRows(items, cells, texts).filter(([row, first]) => tasks.every((of) => of[row] === of[first]));
    if (moved.length === 0) continue;
    const [here, there] = moved[0].map((row) => `${describeKey(trials, item, row)} at ${trials.locate(row)}`);
    throw new InputError(
      `The ${header} ${quoted(texts.at(moved[0][0]))} is ${there}, but ${here}. The ids seem to be positions in a shuffled data set, ` +
        `and would pair different questions in ${formatCount(moved.length)} of the rows. ${remedies.shuffled(header)}`,
    );
  }
}

/** Shares or marks out of five have, beside marks out of ten, no meaningful mean. Nor has a share a meaningful difference from a percentage. */
function requireOneScale(
  {item, factors, breakdowns}: Design,
  name: string,
  scores: Float64Array,
  trials: CheckedTable,
): void {
  // Tasks are often only part of the item.
  for (const column of [
    ...breakdowns,
    ...item.slice(0, -1).filter((name) => /^(task|dataset|benchmark)$/i.test(name)),
  ]) {
    const groups = scaleGroups(scores, trials.columns[column] as Labels);
    const [lower, higher] = groups.slice(groups.findIndex((group) => areShares(group) || group.hasLowerTop));
    if (!higher) continue;
    throw new InputError(
      `The outcome ${name} runs from ${spanText(lower)} for the ${column} ${listed(lower.levels, 3)}, but from ${spanText(higher)} for ` +
        `${listed(higher.levels, 3)}. Make one outcome for each scale, with \`among\`. If they are one scale, give its \`range\` or \`unit\`.`,
    );
  }
  for (const column of factors) {
    const spans = spansOf(scores, trials.columns[column] as Labels);
    const shares = spans.find((span) => areShares(span) && span.least < span.most);
    const percentages = spans.find(({least, most}) => least >= 0 && most > 50 && most <= 100);
    if (!shares || !percentages) continue;
    throw new InputError(
      `The ${name} of the ${column} ${quoted(shares.levels[0])} runs from ${spanText(shares)}, but that of ${quoted(percentages.levels[0])} ` +
        `from ${spanText(percentages)}, as if one held shares and the other percentages. Put them on one scale.`,
    );
  }
}
