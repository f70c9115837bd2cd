import {indicesWhere} from "../../../stats/vectors.js";
import type {Exclusion} from "../../../study/estimate.js";
import type {Prepared} from "../../../study/study.js";
import {
  type CheckedTable,
  type CheckedTableOf,
  describeKey,
  keepRows,
  requireConstant,
} from "../../../tables/check-table.js";
import {cellAt, type Labels, toLabels} from "../../../tables/frame.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {type MatchRow, RESPONSE_KEY, type ResponseRow} from "../tables.js";

/** Ordering compares every two facts of a scenario, and the reader lists them all under each unit. */
const MAX_FACTS = 200;

const FAMILIES = {OpenAI: /(^|\/)gpt[-_ ]?\d/i, DeepSeek: /deepseek/i, Llama: /llama/i, Qwen: /qwen/i};

/** The paper's grouping, for a model whose rows name no family. */
const familyOf = (model: string): string =>
  Object.entries(FAMILIES).find(([, pattern]) => pattern.test(model))?.[0] ?? "Other";

function keysOf({rowCount, columns}: CheckedTable, key: string[]): string[] {
  const named = key.map((name) => columns[name]);
  return Array.from({length: rowCount}, (_, row) => named.map((column) => cellAt(column, row)).join("\0"));
}

function requireScenarios(table: CheckedTable, holder: CheckedTable, remedy: string): void {
  const {levels, codes} = table.columns.scenario as Labels;
  const known = new Set((holder.columns.scenario as Labels).levels);
  const code = levels.findIndex((scenario) => !known.has(scenario));
  if (code < 0) return;
  const place = `${table.locate(codes.indexOf(code))}, column "scenario"`;
  throw new InputError(`${place}: ${holder.source} has no scenario ${quoted(levels[code])}. ${remedy}`);
}

function requireFewFacts(facts: CheckedTable): void {
  const {levels, codes} = facts.columns.scenario as Labels;
  const counts = new Int32Array(levels.length);
  const row = codes.findIndex((code) => ++counts[code] > MAX_FACTS);
  if (row < 0) return;
  throw new InputError(
    `${facts.locate(row)}: ${quoted(levels[codes[row]])} has over ${MAX_FACTS} facts. Split the scenario.`,
  );
}

function withFamilies(responses: CheckedTableOf<ResponseRow>): CheckedTable {
  const {model, family} = responses.columns;
  const usual = model.levels.map(familyOf);
  const named = new Map(
    Array.from(family.codes).flatMap((code, row) => (code < 0 ? [] : [[model.codes[row], code] as const])),
  );
  const filled = Array.from(
    model.codes,
    (own, row) => family.levels[family.codes[row]] ?? family.levels[named.get(own) as number] ?? usual[own],
  );
  const table = {...responses, columns: {...responses.columns, family: toLabels(filled)}};
  requireConstant(table, "model", "family");
  return table;
}

/** A judge's reading of a response stands or falls as a whole: without some of its rows, it would show omissions. */
function currentReadings(matches: CheckedTableOf<MatchRow>, units: CheckedTable): (row: number) => boolean {
  const texts = new Map(
    keysOf(units, [...RESPONSE_KEY, "unit"]).map((key, row) => [key, cellAt(units.columns.text, row)]),
  );
  const readings = keysOf(matches, ["judge", ...RESPONSE_KEY]);
  const stale = new Set<string>();
  keysOf(matches, [...RESPONSE_KEY, "unit"]).forEach((key, row) => {
    const {fact, text} = matches.columns;
    const expected = cellAt(text, row);
    if (expected !== null && expected !== texts.get(key)) stale.add(readings[row]);
    if (expected !== null || fact.codes[row] < 0 || texts.has(key)) return;
    const unit = describeKey(matches, [...RESPONSE_KEY, "unit"], row);
    throw new InputError(
      `${matches.locate(row)}, column "unit": the table units has no row for ${unit}. Add it, or correct the match.`,
    );
  });
  return (row) => !stale.has(readings[row]);
}

export function prepare(given: Record<string, CheckedTable>): Prepared {
  requireScenarios(given.facts, given.scenarios, "Add the scenario, or correct its id.");
  requireScenarios(given.responses, given.facts, "Add the scenario's facts, or correct its id.");
  requireFewFacts(given.facts);
  const tables: Record<string, CheckedTable> = {
    ...given,
    responses: withFamilies(given.responses as CheckedTableOf<ResponseRow>),
  };
  const excluded: Exclusion[] = [];
  const keep = (table: string, reason: string, isKept: (row: number) => boolean): void => {
    const rows = indicesWhere(tables[table].rowCount, isKept);
    const count = tables[table].rowCount - rows.length;
    excluded.push({table, reason, count});
    if (count > 0) tables[table] = keepRows(tables[table], rows);
  };
  const responses = new Set(keysOf(given.responses, RESPONSE_KEY));
  for (const table of ["units", "matches", "labels", "corrections"]) {
    const keys = keysOf(tables[table], RESPONSE_KEY);
    keep(table, "of a response that is not there", (row) => responses.has(keys[row]));
  }
  keep(
    "matches",
    "of a response that has since changed",
    currentReadings(tables.matches as CheckedTableOf<MatchRow>, tables.units),
  );
  return {tables, excluded};
}
