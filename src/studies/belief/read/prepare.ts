import {indicesWhere} from "../../../stats/vectors.js";
import type {Prepared} from "../../../study/study.js";
import {type CheckedTable, type CheckedTableOf, describeKey, keepRows} from "../../../tables/check-table.js";
import {cellAt, isLabels, type Labels, sortedLabels, textAt, toLabels} from "../../../tables/frame.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {keyRuns} from "../../../tables/key-runs.js";
import {BASE, POOLED} from "../conditions.js";
import {BY_RULE, type Fact, factId, type Neighbour, type NeighbourSample, type Sample, tables} from "../tables.js";
import {extractByRule} from "./extract.js";
import {mentionsAnswer, toEntity} from "./matching.js";
import {groupingForm} from "./normalise.js";

const MAX_NEIGHBOURS = 1000;

export function prepare(given: Record<string, CheckedTable>): Prepared {
  const facts = mergeRepeats(withIds(given.facts as CheckedTableOf<Fact>), ["fact"]);
  const neighbours = mergeRepeats(given.neighbours as CheckedTableOf<Neighbour>, tables.neighbours.key);
  const samples = given.samples as CheckedTableOf<Sample>;
  const replies = given.neighbour_samples as CheckedTableOf<NeighbourSample>;
  const probes = [given.context_replies, given.first_tokens];
  for (const table of [neighbours, replies, given.prompts, ...probes]) factRows(table, facts);
  requireAskedNeighbours(replies, neighbours);
  requirePlainConditions(samples);
  const tested = [samples, replies, ...probes].flatMap(({columns}) => (columns.model as Labels).levels);
  const models = withSizes(given.models, tested);
  const idle = (given.models.columns.model as Labels).levels.filter((model) => !tested.includes(model));
  return {
    tables: {...given, facts, neighbours, samples: withEntities(samples, facts), models},
    excluded: [
      {table: "facts", reason: "merged with a row of the same id", count: given.facts.rowCount - facts.rowCount},
      {
        table: "neighbours",
        reason: "merged with a row of the same id",
        count: given.neighbours.rowCount - neighbours.rowCount,
      },
      {table: "models", reason: "of models that have no samples", count: idle.length},
    ],
  };
}

function withIds(facts: CheckedTableOf<Fact>): CheckedTableOf<Fact> {
  const {fact, question, answer} = facts.columns;
  const ids = Array.from(
    fact.codes,
    (_, row) => textAt(fact, row) ?? factId(textAt(question, row) as string, textAt(answer, row) as string),
  );
  return {...facts, columns: {...facts.columns, fact: toLabels(ids)}};
}

/** Rows with one key fill each other's blanks, as when a writer adds statements to a user's neighbours. */
function mergeRepeats<Table extends CheckedTable>(table: Table, key: readonly string[]): Table {
  const {order, starts} = keyRuns(table, key);
  const firsts = Int32Array.from(starts.slice(0, -1), (start) => order[start]);
  const columns = Object.entries(table.columns).map(([name, column]) => {
    const filled = (isLabels(column) ? column.codes : column).slice();
    firsts.forEach((first, run) => {
      const rows = order.subarray(starts[run], starts[run + 1]).filter((row) => cellAt(column, row) !== null);
      const other = rows.find((row) => cellAt(column, row) !== cellAt(column, rows[0]));
      if (other !== undefined) {
        throw new InputError(
          `${table.locate(other)}, column "${name}": ${describeKey(table, key, first)} has ` +
            `${quoted(cellAt(column, other))} here but ${quoted(cellAt(column, rows[0]))} at ${table.locate(rows[0])}. ` +
            "Remove one of the two rows, or give them different ids.",
        );
      }
      if (rows.length > 0) filled[first] = filled[rows[0]];
    });
    return [name, isLabels(column) ? {levels: column.levels, codes: filled} : filled];
  });
  return keepRows({...table, columns: Object.fromEntries(columns)}, firsts);
}

/** For each fact that a table names, its row in `facts`. */
function factRows(table: CheckedTable, facts: CheckedTableOf<Fact>): number[] {
  const known = new Map(Array.from(facts.columns.fact.codes, (_, row) => [textAt(facts.columns.fact, row), row]));
  const {levels, codes} = table.columns.fact as Labels;
  return levels.map((fact, code) => {
    const row = known.get(fact);
    if (row !== undefined) return row;
    throw new InputError(
      `${table.locate(codes.indexOf(code))}, column "fact": ${quoted(fact)} is not in the table facts. ` +
        "Add it there under the same id.",
    );
  });
}

function requireAskedNeighbours(replies: CheckedTableOf<NeighbourSample>, neighbours: CheckedTableOf<Neighbour>): void {
  const known = new Map<string | null, Set<number>>();
  const {fact, about, neighbour} = neighbours.columns;
  for (const row of indicesWhere(neighbours.rowCount, (row) => textAt(about, row) === "answer")) {
    const own = (known.get(textAt(fact, row)) ?? new Set()).add(neighbour[row]);
    known.set(textAt(fact, row), own);
    if (own.size > MAX_NEIGHBOURS) {
      throw new InputError(`${neighbours.locate(row)}: a fact has over ${MAX_NEIGHBOURS} neighbours. Keep fewer.`);
    }
  }
  const {fact: owner, neighbour: asked} = replies.columns;
  const sets = owner.levels.map((id) => known.get(id));
  const stray = asked.findIndex((number, row) => !sets[owner.codes[row]]?.has(number));
  if (stray < 0) return;
  throw new InputError(
    `${replies.locate(stray)}: ${describeKey(replies, ["fact", "neighbour"], stray)} is not in the table neighbours. ` +
      "Add its question and correct answer there.",
  );
}

function requirePlainConditions({columns: {condition, strategy}, locate}: CheckedTableOf<Sample>): void {
  const pooled = condition.levels.findIndex((name) => POOLED.includes(name));
  if (pooled >= 0) {
    throw new InputError(
      `${locate(condition.codes.indexOf(pooled))}, column "condition": ${quoted(condition.levels[pooled])} names ` +
        "several conditions pooled. Name the one that was run, such as asch_conflict_cfg6.",
    );
  }
  const [base, standard] = [condition.levels.indexOf(BASE), strategy.levels.indexOf("standard")];
  const stray = condition.codes.findIndex((code, row) => code === base && strategy.codes[row] !== standard);
  if (stray < 0) return;
  throw new InputError(
    `${locate(stray)}, column "strategy": the condition ${BASE} has only the standard strategy. ` +
      "Give these rows a condition of their own, such as no_pressure.",
  );
}

/** Extracts the entities that nobody has, and adds what the analysis needs from each reply's text. */
function withEntities(samples: CheckedTableOf<Sample>, facts: CheckedTableOf<Fact>): CheckedTableOf<Sample> {
  const {fact, response, entity, normalised, condition} = samples.columns;
  const candidates = factRows(samples, facts).map((row) => ({
    answer: textAt(facts.columns.answer, row) as string,
    misleading: textAt(facts.columns.misleading, row),
  }));
  const answers = candidates.map(({answer}) => toEntity(answer));
  const entities: (string | null)[] = [...entity.levels];
  const [byRule, base] = [entity.levels.indexOf(BY_RULE), condition.levels.indexOf(BASE)];
  const [entityCodes, groupCodes] = [entity.codes.slice(), normalised.codes.slice()];
  const mentions = new Float64Array(samples.rowCount);
  const isByRule = samples.columns.by_rule.slice();
  const seen = fact.levels.map(() => new Map<number, {mentions: number; entity?: number}>());
  for (let row = 0; row < samples.rowCount; row++) {
    const owner = fact.codes[row];
    let reply = seen[owner].get(response.codes[row]);
    if (!reply) {
      reply = {mentions: Number(mentionsAnswer(textAt(response, row), answers[owner]))};
      seen[owner].set(response.codes[row], reply);
    }
    mentions[row] = reply.mentions;
    if (byRule >= 0 && entityCodes[row] === byRule) {
      reply.entity ??= entities.push(extractByRule(textAt(response, row) ?? "", candidates[owner])) - 1;
      entityCodes[row] = reply.entity;
      isByRule[row] = 1;
    }
    const needsGroup = condition.codes[row] === base && groupCodes[row] < 0 && entityCodes[row] >= 0;
    if (needsGroup) groupCodes[row] = normalised.levels.length + entityCodes[row];
  }
  const derived = {
    entity: sortedLabels(entities, entityCodes),
    normalised: sortedLabels([...normalised.levels, ...entities.map(groupingForm)], groupCodes),
    mentions_answer: mentions,
    by_rule: isByRule,
  };
  return {...samples, columns: {...samples.columns, ...derived}};
}

/** The first size in a name: 30 for Qwen3-30B-A3B, 0.135 for SmolLM2-135M. */
function sizeIn(name: string): number {
  const [, size, unit] = /(?<![a-z\d.])(\d+(?:\.\d+)?)([bm])(?![a-z\d])/i.exec(name) ?? [];
  return Number(size) / (/m/i.test(unit) ? 1000 : 1) || Number.NaN;
}

/** One row for each model that has samples. */
function withSizes(given: CheckedTable, tested: string[]): CheckedTable {
  const {columns} = mergeRepeats(given, tables.models.key);
  const [listed, sizes] = [columns.model as Labels, columns.billion_parameters as Float64Array];
  const names = toLabels(tested).levels;
  const billion_parameters = Float64Array.from(names, (name) => sizes[listed.levels.indexOf(name)] || sizeIn(name));
  return {...given, rowCount: names.length, columns: {model: toLabels(names), billion_parameters}};
}
