import {errorCodeIn} from "../../../analysis/scales.js";
import {indicesWhere, sumBy, tabulate} from "../../../stats/vectors.js";
import type {Exclusion} from "../../../study/estimate.js";
import type {Prepared} from "../../../study/study.js";
import {
  type CheckedTable,
  type CheckedTableOf,
  describeKey,
  keepRows,
  requireConstant,
  sortByKey,
} from "../../../tables/check-table.js";
import {type Labels, sortedLabels} from "../../../tables/frame.js";
import {InputError, listed, quoted} from "../../../tables/input-error.js";
import {keyRuns} from "../../../tables/key-runs.js";
import type {RatingsSettings} from "../settings.js";
import {type HumanRating, type ModelScore, QUESTIONS, tables} from "../tables.js";

type Scored = CheckedTableOf<{base: number; focal: number}>;
type TableName = keyof typeof tables;

export function prepare(checked: Record<string, CheckedTable>, settings: RatingsSettings): Prepared {
  const scores = withGroups(checked.model_scores as CheckedTableOf<ModelScore>);
  const ratings = withFlagsByParticipant(checked.human_ratings as CheckedTableOf<HumanRating>);
  requireConstant(scores, "item", "group");
  requireConstant(scores, "group", "fold");
  requireConstant(scores, "model", "family");
  requireJoinedIds(scores, ratings);
  const scale = settings.scale ?? refuseToGuessScale([scores, ratings], settings.missing);
  const excluded: Exclusion[] = [];
  const clean = <Table extends Scored>(name: TableName, table: Table): Table => {
    const leaveOut = (reason: string, count: number): void => void excluded.push({table: name, reason, count});
    const answered = dropUnanswered(table, settings.missing, leaveOut);
    requireOnScale(name, answered, scale);
    return resolveRepeats(name, answered, settings.repeats, leaveOut);
  };
  const cleaned = {model_scores: clean("model_scores", scores), human_ratings: clean("human_ratings", ratings)};
  return {tables: {...checked, ...cleaned, human_ratings: anonymised(cleaned.human_ratings)}, excluded};
}

/** Without a `group` column, each item is its own group. */
function withGroups(scores: CheckedTableOf<ModelScore>): CheckedTableOf<ModelScore> {
  const {group, item} = scores.columns;
  const codes = group.codes.map((code, row) => (code < 0 ? group.levels.length + item.codes[row] : code));
  return {...scores, columns: {...scores.columns, group: sortedLabels([...group.levels, ...item.levels], codes)}};
}

/** Any 1 flags the participant, even on a row that is then left out. */
function withFlagsByParticipant(ratings: CheckedTableOf<HumanRating>): CheckedTableOf<HumanRating> {
  const {participant, flagged} = ratings.columns;
  const ones = flagged.map((value) => Number(value === 1));
  const flags = sumBy(participant.codes, participant.levels.length, ones);
  const byRow = tabulate(ratings.rowCount, (row) => Number(flags[participant.codes[row]] > 0));
  return {...ratings, columns: {...ratings.columns, flagged: byRow}};
}

/** Ranks sort as the ids did, so the analysis is the same and no id reaches the site. */
function anonymised(ratings: CheckedTableOf<HumanRating>): CheckedTableOf<HumanRating> {
  const {levels, codes} = ratings.columns.participant;
  const width = String(levels.length).length;
  const participant: Labels = {levels: levels.map((_, rank) => String(rank + 1).padStart(width, "0")), codes};
  return {...ratings, columns: {...ratings.columns, participant}};
}

/** Ids that nearly match, as 01 and 1 do, would leave those items' ratings out. */
function requireJoinedIds(scores: CheckedTableOf<ModelScore>, ratings: CheckedTableOf<HumanRating>): void {
  const [scored, rated] = [scores, ratings].map(({columns}) => columns.item.levels);
  const [known, used] = [new Set(scored), new Set(rated)];
  const plain = (id: string): string => id.toLowerCase().replace(/\s+|(?<!\d)0+(?=\d)|\.0+$/g, "");
  const unrated = new Map(scored.flatMap((id) => (used.has(id) ? [] : [[plain(id), id]])));
  const strangers = rated.filter((id) => !known.has(id));
  const near = strangers.filter((id) => unrated.has(plain(id)));
  if (near.length === 0 && (strangers.length < rated.length || rated.length === 0 || scored.length === 0)) return;
  const sides = near.length > 0 ? [near, near.map((id) => unrated.get(plain(id)) as string)] : [rated, scored];
  const [theirs, ours] = sides.map((ids) => listed(ids.map(quoted), 3));
  throw new InputError(
    `The items' ids do not match: ${ratings.source} has ${theirs}, and ${scores.source} has ${ours}. Write each id alike in both, ` +
      "or choose other columns as `item`.",
  );
}

function refuseToGuessScale(scored: readonly Scored[], missing: readonly number[]): never {
  const all = scored.flatMap(({columns}) => [...new Set(columns.base), ...new Set(columns.focal)]);
  let values = Float64Array.from(all)
    .filter((score) => !Number.isNaN(score) && !missing.includes(score))
    .sort();
  if (values.length === 0) throw new InputError(`${scored[0].source} has no scores. Fill its base and focal columns.`);
  const codes: number[] = [];
  for (let code = errorCodeIn(values); code !== undefined; code = errorCodeIn(values)) {
    codes.push(code);
    values = values.filter((score) => score !== code);
  }
  const [lo, hi] = [values[0], values[values.length - 1]];
  const coded = ` They also hold ${codes.join(" and ")}. If that means no answer, list it in the setting \`missing\` (\`--set missing=${codes}\`).`;
  throw new InputError(
    `The scale is not set, and a guess would change the results. The scores in ${scored[0].source} and beside it run from ${lo} to ${hi}. ` +
      `Give the ends that raters were offered in the setting \`scale\` (\`--set scale=${lo},${hi}\`, or \`scale: [${lo}, ${hi}]\` under ` +
      `\`settings:\` in recount.yaml).${codes.length > 0 ? coded : ""}`,
  );
}

type LeaveOut = (reason: string, count: number) => void;

function dropUnanswered<Table extends Scored>(table: Table, missing: readonly number[], leaveOut: LeaveOut): Table {
  const {base, focal} = table.columns;
  const isBlank = (row: number): boolean => Number.isNaN(base[row] + focal[row]);
  const isCoded = (row: number): boolean => missing.includes(base[row]) || missing.includes(focal[row]);
  const kept = indicesWhere(table.rowCount, (row) => !isBlank(row) && !isCoded(row));
  const blanks = indicesWhere(table.rowCount, isBlank).length;
  leaveOut("with a blank score", blanks);
  leaveOut("with a score coded as missing", table.rowCount - kept.length - blanks);
  return kept.length < table.rowCount ? keepRows(table, kept) : table;
}

function requireOnScale(name: TableName, table: Scored, [lo, hi]: readonly [number, number]): void {
  for (const question of QUESTIONS) {
    const scores = table.columns[question];
    const [row, ...others] = indicesWhere(table.rowCount, (row) => scores[row] < lo || scores[row] > hi);
    if (row === undefined) continue;
    throw new InputError(
      `${table.locate(row)}, column "${question}": ${scores[row]} is off the scale of ${lo} to ${hi}` +
        `${others.length > 0 ? `, as are ${others.length} more scores` : ""} ` +
        `(${describeKey(table, tables[name].key.slice(0, 3), row)}). Correct it or the setting \`scale\`; or, if it ` +
        `means no answer, list it in the setting \`missing\` (\`--set missing=${scores[row]}\`).`,
    );
  }
}

function resolveRepeats<Table extends Scored>(
  name: TableName,
  table: Table,
  repeats: RatingsSettings["repeats"],
  leaveOut: LeaveOut,
): Table {
  const {key} = tables[name];
  if (repeats === "error") {
    const samples = name === "model_scores" ? ", number repeated answers in a `sample` column," : "";
    return sortByKey(table, key, `Remove one${samples} or set \`repeats\` to first, last or mean.`);
  }
  const {order, starts} = keyRuns(table, key);
  const runs = starts.slice(1).map((end, run) => order.subarray(starts[run], end));
  const kept = keepRows(
    table,
    Int32Array.from(runs, (rows) => rows[repeats === "last" ? rows.length - 1 : 0]),
  );
  leaveOut(
    repeats === "mean" ? "averaged into a row with the same key" : "repeating a key",
    order.length - runs.length,
  );
  for (const question of repeats === "mean" ? QUESTIONS : []) {
    runs.forEach((rows, run) => {
      // Sorted, so that the sum's rounding does not depend on the order of the rows.
      const scores = Array.from(rows, (row) => table.columns[question][row]).sort((a, b) => a - b);
      kept.columns[question][run] = scores.reduce((total, score) => total + score) / scores.length;
    });
  }
  return kept;
}
