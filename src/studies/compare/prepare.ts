import type {Design} from "../../analysis/design.js";
import {fitLevels} from "../../analysis/fit.js";
import {type Remedies, requireSoundRows} from "../../analysis/row-checks.js";
import {firstRows} from "../../stats/factor.js";
import {gatherCodes} from "../../stats/vectors.js";
import type {Prepared} from "../../study/study.js";
import {type ColumnMap, describeKey, findHeader, sortByKey} from "../../tables/check-table.js";
import {classesOf, type Labels, sortedLabels} from "../../tables/frame.js";
import {InputError, listed, quoted} from "../../tables/input-error.js";
import {isLog} from "../../tables/logs/log-table.js";
import type {RawTable} from "../../tables/raw-table.js";
import {STAR, withColumnNames} from "../../tables/rearrange.js";
import {arePercentages} from "../../tables/score-words.js";
import {sqlName} from "../../tables/sql.js";
import {withArms} from "./arms.js";
import {type CompareDesign, designOf, ITEM} from "./design.js";
import type {CompareSettings} from "./settings.js";
import {type Samples, tables} from "./tables.js";

const REMEDIES: Remedies = {
  collided: (header) =>
    `Map \`task\` to the column ${quoted(header)} or, if that names what is compared, map \`arm\` to it.`,
  twins: (column) =>
    `If they do differ, ${column === "arm" ? "name them as the baseline and the treatment" : "rename one"}.`,
  shuffled: (header) => `Map \`item\` to the column ${quoted(header)}, or give each question one id in every run.`,
  errorCode: (_, code) =>
    `If it means no score, list it in the setting \`missing\` (\`--set missing=${code}\`). If it is a real score, set \`missing\` to none.`,
};

const NOT_LABELS: Record<string, string> = {score: "number", input: "text", target: "text", reply: "text"};

const REPEATED =
  "If ids start again in each data set, map `task` to the column that names the data set. " +
  "If these are two answers to one question, map `sample` to the column that numbers them. " +
  "If another column names what is compared, analyse the files as an experiment, which reads every column.";

/** Gives each file its metric and its arms. A score that is mapped from another column is named after that column. */
export function adapt(files: RawTable[], map: ColumnMap = {}): RawTable[] {
  const mapped = map.score?.includes(STAR) || map.score === "score" ? undefined : map.score?.replace(/^scores\./, "");
  const measured = files.map((file) => {
    const metrics = mapped ? new Array(file.rowCount).fill(mapped) : isLog(file) && file.columns.get("scorer");
    if (!metrics || findHeader(file, "metric") !== undefined) return file;
    return {...file, columns: new Map(file.columns).set("metric", metrics).set("scorer", metrics)};
  });
  if ("arm" in map) return measured;
  return withArms(measured.map((file) => withColumnNames(file, map))).map(({columns}, at) => {
    const arms = columns.get("arm");
    return arms ? {...measured[at], columns: new Map(measured[at].columns).set("arm", arms)} : measured[at];
  });
}

/** Checks the samples, and reads their design from them. `raw` has the same rows. */
export function prepare(checked: Samples, raw: RawTable, {missing, baseline, treatment}: CompareSettings): Prepared {
  const codes = Array.isArray(missing) ? missing : [];
  const score = checked.columns.score.map((value) => (codes.includes(value) ? Number.NaN : value));
  const samples = {
    ...checked,
    columns: {...checked.columns, score, group: groupsOfItems(checked), metric: metricsOfTasks(checked)},
  };
  requireComparable(samples);
  const typed = typedDesign(samples, raw, missing);
  const pair = [baseline, treatment].flatMap((arm) => arm ?? []);
  requireSoundRows({...typed, levels: {arm: pair}}, samples, raw, REMEDIES);
  const design: CompareDesign = {
    ...fitLevels(typed, (column) => (samples.columns[column as "arm"] as Labels).levels),
    mismatched: countMismatched(samples),
  };
  return {tables: {samples: sortByKey(samples, tables.samples.key, REPEATED)}, excluded: [], design};
}

/** The design as the experiment has it once its columns are found. Scores from 0 to 1 bound their intervals. */
function typedDesign(samples: Samples, raw: RawTable, missing: CompareSettings["missing"]): Design {
  const design = designOf(samples);
  const {score} = samples.columns;
  const isBounded = score.every((value) => !(value < 0 || value > 1)) && score.some((value) => value > 0 && value < 1);
  const isPercent = arePercentages(raw.columns.get(findHeader(raw, "score") as string) ?? []);
  const outcomes = Object.entries(design.outcomes).map(([name, outcome]) => {
    const bounds = isPercent ? {unit: "share"} : !outcome.among && {range: [0, 1]};
    return [name, {...outcome, value: sqlName("score"), missing, ...(isBounded && bounds)}];
  });
  const kinds = Object.keys(tables.samples.row.shape).map((name) => [name, NOT_LABELS[name] ?? "label"]);
  return {...design, outcomes: Object.fromEntries(outcomes), found: {columns: Object.fromEntries(kinds), levels: {}}};
}

/** The first label that each class of rows has, in every one of its rows that has none. */
function filledWithin(keys: readonly Labels[], {levels, codes}: Labels): Labels {
  const classes = classesOf(keys);
  const known = new Int32Array(classes.count).fill(-1);
  for (let row = codes.length - 1; row >= 0; row--) if (codes[row] >= 0) known[classes.codes[row]] = codes[row];
  return sortedLabels(
    levels,
    codes.map((code, row) => (code < 0 ? known[classes.codes[row]] : code)),
  );
}

/** A sample that failed may not say how it would have been scored. */
function metricsOfTasks({columns: {task, metric}}: Samples): Labels {
  const {levels, codes} = filledWithin([task], metric);
  return sortedLabels(
    ["score", ...levels],
    codes.map((code) => code + 1),
  );
}

function groupsOfItems(samples: Samples): Labels {
  const {task, item, group} = samples.columns;
  if (group.levels.length === 0) return group;
  const groups = filledWithin([task, item], group);
  const items = classesOf([task, item]);
  const first = gatherCodes(firstRows(items), items.codes);
  const row = groups.codes.findIndex((code, at) => code !== groups.codes[first[at]]);
  if (row < 0) return groups;
  throw new InputError(
    `${samples.locate(row)} and ${samples.locate(first[row])} put ${describeKey(samples, ITEM, row)} in ` +
      "different groups. A group is a set of items; if the column names what is compared, map it as `arm`.",
  );
}

/** Some item must have a score in two arms. */
function requireComparable(samples: Samples): void {
  const {source, rowCount, columns} = samples;
  const {arm, task, item, score} = columns;
  if (arm.levels.length < 2) {
    const found = arm.levels.length === 0 ? "no rows" : `only the arm ${quoted(arm.levels[0])}`;
    throw new InputError(`${source} has ${found}. Add a second run, or map \`arm\` to the column that differs.`);
  }
  const items = classesOf([task, item]);
  const armOfItem = new Int32Array(items.count).fill(-1);
  const examples = new Map<number, number>();
  for (let row = 0; row < rowCount; row++) {
    if (Number.isNaN(score[row])) continue;
    if (![-1, arm.codes[row]].includes(armOfItem[items.codes[row]])) return;
    armOfItem[items.codes[row]] = arm.codes[row];
    if (!examples.has(arm.codes[row])) examples.set(arm.codes[row], row);
  }
  if (examples.size < 2) {
    const unscored = arm.levels.filter((_, code) => !examples.has(code)).map(quoted);
    throw new InputError(
      `In ${source}, no row of ${listed(unscored, 3)} has a score. Map \`score\` to the column that holds the scores.`,
    );
  }
  const sides = [...examples]
    .slice(0, 2)
    .map(([code, row]) => `${quoted(arm.levels[code])} has ${describeKey(samples, ITEM, row)}`);
  throw new InputError(
    `No item has a score in two arms. For example, ${sides.join(", and ")}. Give an item the same task and id in each.`,
  );
}

function countMismatched({columns: {task, item, input, target}}: Samples): number {
  if (input.levels.length === 0 || target.levels.length === 0) return 0;
  const items = classesOf([task, item]);
  const first = gatherCodes(firstRows(items), items.codes);
  const differs = ({codes}: Labels, row: number): boolean =>
    codes[row] !== codes[first[row]] && Math.min(codes[row], codes[first[row]]) >= 0;
  return new Set(items.codes.filter((_, row) => differs(input, row) && differs(target, row))).size;
}
