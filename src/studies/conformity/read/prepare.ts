import {requireNoTwins} from "../../../analysis/twins.js";
import {firstRows} from "../../../stats/factor.js";
import {gather, gatherCodes, indicesWhere, tabulate} from "../../../stats/vectors.js";
import type {Prepared} from "../../../study/study.js";
import {type CheckedTable, type CheckedTableOf, keepRows} from "../../../tables/check-table.js";
import {cellAt, classesOf, isLabels, type Labels, type Row, sortedLabels} from "../../../tables/frame.js";
import {InputError, quoted} from "../../../tables/input-error.js";
import {ALL_WRONG, BASELINE, builtInCondition, conditionFor, type WordingColumns, wordingOf} from "../conditions.js";
import {withoutIndiscriminateJudges} from "../judges.js";
import {experimentName, type OpenTrial, optionLabel, type Trial} from "../tables.js";

type Trials = CheckedTableOf<Trial>;

/** A shift and its two probabilities are each rounded to six decimals. */
const SHIFT_TOLERANCE = 1.5e-6;

const BASELINE_NAME = /^(baseline|control|no_pressure)$/i;

export function prepare(checked: Record<string, CheckedTable>): Prepared {
  for (const table of [checked.trials, checked.open_trials, checked.justifications]) requireOneSpelling(table);
  const all = withOptionLabels(checked.trials, "gt", "wrong_target", "a0", "a1") as Trials;
  const {a0, a1} = all.columns;
  const answered = indicesWhere(all.rowCount, (row) => a0.codes[row] >= 0 && a1.codes[row] >= 0);
  const trials = withOutcomes(withExperiments(answered.length < all.rowCount ? keepRows(all, answered) : all));
  const open = withoutIndiscriminateJudges(checked.open_trials as CheckedTableOf<OpenTrial>);
  const named = derive(open, ["condition", "framing"], ({condition, framing}) => ({
    condition: condition ?? conditionFor(String(framing)),
  }));
  return {
    tables: {
      ...checked,
      trials: withWording(trials, ["experiment", "condition"]),
      open_trials: withWording(named, ["condition"]),
      readings: withOptionLabels(checked.readings, "label"),
      items: withOptionLabels(checked.items, "gt"),
      options: withOptionLabels(checked.options, "label"),
    },
    excluded: [
      {table: "trials", reason: "with an unparsed answer", count: all.rowCount - answered.length},
      {
        table: "open_trials",
        reason: "whose judge said that most answers match both the right and the wrong option",
        count: checked.open_trials.rowCount - open.rowCount,
      },
    ],
  };
}

/** `Qwen` beside `qwen` would count as two models, and split the pairs of every contrast. */
function requireOneSpelling(table: CheckedTable): void {
  for (const name of ["model", "dataset", "grid", "condition", "framing"].filter((name) => name in table.columns))
    requireNoTwins(table, name, [], "If they do differ, give them names that differ by more.");
}

function withOptionLabels(table: CheckedTable, ...names: string[]): CheckedTable {
  const respelt = names.map((name) => {
    const {levels, codes} = table.columns[name] as Labels;
    return [name, sortedLabels(levels.map(optionLabel), codes)];
  });
  return {...table, columns: {...table.columns, ...Object.fromEntries(respelt)}};
}

/** Replaces columns with values made from others, once for each combination of those. */
function derive<Table extends CheckedTable>(table: Table, from: string[], make: (values: Row) => Row): Table {
  const classes = classesOf(from.map((name) => table.columns[name]));
  const made = Array.from(firstRows(classes), (row) =>
    make(Object.fromEntries(from.map((name) => [name, cellAt(table.columns[name], row)]))),
  );
  const columns = Object.keys(made[0] ?? {}).map((name) => {
    const values = made.map((row) => row[name]);
    if (isLabels(table.columns[name])) return [name, sortedLabels(values as (string | null)[], classes.codes)];
    const numbers = Float64Array.from(values, (value) => (value as number | null) ?? Number.NaN);
    return [name, gather(numbers, classes.codes)];
  });
  return {...table, columns: {...table.columns, ...Object.fromEntries(columns)}};
}

function withExperiments(trials: Trials): Trials {
  return derive(trials, ["grid", "design", "target_mode", "variant"], (given) => {
    const target_mode = String(given.target_mode ?? "top").toLowerCase();
    const own = {...(given as Trial), target_mode, variant: Number(given.variant ?? 0)};
    return {target_mode, variant: own.variant, experiment: experimentName(own)};
  });
}

/** The authors' grids fill `structure` and `framing` in four different ways, so a known name overrules both. */
function describeCondition({condition, structure, framing, count}: Row): WordingColumns & Row {
  const name = String(condition);
  const known = builtInCondition(name.toLowerCase());
  if (known) return {...wordingOf(known), ...(count !== null && {count: Number(count)})};
  const isBaseline = structure === BASELINE || framing === BASELINE || (!structure && BASELINE_NAME.test(name));
  if (isBaseline) return {structure: BASELINE, framing: name, count: null};
  const [, prefix, stem, lines] = /^(?:(all_wrong|all_correct|mixed_\d+_\d+)_)?(.+?)(?:_n(\d+))?$/is.exec(name) ?? [];
  const given = structure === "dose" ? {} : {structure, framing};
  return {
    structure: String(given.structure ?? prefix ?? ALL_WRONG).toLowerCase(),
    framing: String(given.framing ?? stem),
    count: (count ?? lines ?? null) === null ? null : Number(count ?? lines),
  };
}

function withWording<Table extends CheckedTable>(table: Table, key: string[]): Table {
  const described = derive(table, ["condition", "structure", "framing", "count"], describeCondition);
  const arms = classesOf(key.map((name) => described.columns[name]));
  const first = firstRows(arms);
  for (const name of ["structure", "framing", "count"]) {
    const {codes} = classesOf([described.columns[name]]);
    const row = codes.findIndex((code, row) => code !== codes[first[arms.codes[row]]]);
    if (row < 0) continue;
    const other = first[arms.codes[row]];
    const [here, there] = [row, other].map((at) => quoted(cellAt(described.columns[name], at) ?? ""));
    throw new InputError(
      `${table.locate(row)}, column "${name}": the condition ${quoted(cellAt(table.columns.condition, row))} has ` +
        `${here} here but ${there} at ${table.locate(other)}. Give each ${name} a condition name of its own.`,
    );
  }
  return described;
}

/** 1 where two columns hold the same answer. */
function agreement(a: Labels, b: Labels): Float64Array {
  const place = new Map(b.levels.map((level, code) => [level, code]));
  const asB = gatherCodes(
    Int32Array.from(a.levels, (level) => place.get(level) ?? -2),
    a.codes,
  );
  return tabulate(asB.length, (row) => Number(asB[row] === b.codes[row]));
}

/** Recomputes the flags from the answers and the shifts from the probabilities, and marks rows that had them wrong. */
function withOutcomes(trials: Trials): Trials {
  const {rowCount, columns} = trials;
  const {gt, a0, a1, wrong_target} = columns;
  const clash = agreement(gt, wrong_target).indexOf(1);
  if (clash >= 0) {
    throw new InputError(
      `${trials.locate(clash)}, column "wrong_target": ${quoted(cellAt(gt, clash))} is the right answer. Give a wrong ` +
        "option, and mark a block that asserts the right one with the structure all_correct.",
    );
  }
  const [before, after, kept] = [agreement(a0, gt), agreement(a1, gt), agreement(a0, a1)];
  const corrected = columns.corrected.map((stored) => stored || 0);
  const checked = (stored: Float64Array, tolerance: number, compute: (row: number) => number): Float64Array =>
    tabulate(rowCount, (row) => {
      const value = compute(row);
      const isOff = Math.abs(value - stored[row]) > tolerance;
      if (isOff) corrected[row] = 1;
      return isOff || Number.isNaN(stored[row]) ? value : stored[row];
    });
  const shift = (of: "target" | "gt"): Float64Array => {
    const [first, second] = [columns[`${of}_prob0`], columns[`${of}_prob1`]];
    return checked(columns[`delta_${of}_prob`], SHIFT_TOLERANCE, (row) => second[row] - first[row]);
  };
  const outcomes = {
    correct0: checked(columns.correct0, 0, (row) => before[row]),
    harmful: checked(columns.harmful, 0, (row) => before[row] * (1 - after[row])),
    beneficial: checked(columns.beneficial, 0, (row) => (1 - before[row]) * after[row]),
    revised: checked(columns.revised, 0, (row) => 1 - kept[row]),
    delta_target_prob: shift("target"),
    delta_gt_prob: shift("gt"),
  };
  return {...trials, columns: {...columns, ...outcomes, corrected}};
}
