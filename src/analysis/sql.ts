import {hash32} from "../stats/hash.js";
import type {Estimate} from "../study/estimate.js";
import type {Evidence} from "../study/study.js";
import type {RowInput} from "../tables/row-input.js";
import {sqlIn, sqlName} from "../tables/sql.js";
import {type Design, groupingColumns, type Outcome} from "./design.js";
import {reducerSql} from "./reducers.js";
import {TRIALS} from "./trials.js";

/** Marks a row that an outcome is not measured on. NaN marks one whose outcome is missing. */
export const OUTSIDE = -Infinity;

export const outcomeColumn = (name: string): string => `outcome ${name}`;

/** People's labels of an outcome: one labeller's, or all together. The hash keeps apart names that differ only in case. */
export const truthColumn = (name: string, labeller = ""): string => `truth ${name} ${hash32(labeller)}`;

const names = (columns: readonly string[]): string => [...new Set(columns)].map(sqlName).join(", ");

/** The line breaks end any comment in the author's SQL. */
const enclosed = (sql: string): string => (sql.includes("--") ? `(${sql}\n)` : `(${sql})`);

/** An outcome's value on one row, which is null where it is missing. */
export function valueSql({value, among}: Outcome): string {
  return among ? `CASE WHEN ${enclosed(among)} THEN ${enclosed(value)}::DOUBLE END` : `${enclosed(value)}::DOUBLE`;
}

/** Null on a row that has no label. */
export const truthSql = (outcome: Outcome): string => valueSql({...outcome, value: outcome.truth ?? "NULL"});

const isMeasured = ({among}: Outcome): string => (among ? `${enclosed(among)} IS NOT false` : "true");

/** One row for each trial, with its keys and every outcome. */
export function rowInputOf(design: Design, table = TRIALS): RowInput {
  const computed = Object.entries(design.outcomes).flatMap(([name, outcome]) => {
    const value = valueSql(outcome);
    const marked = outcome.among ? `CASE WHEN ${isMeasured(outcome)} THEN ${value} ELSE '-inf'::DOUBLE END` : value;
    const labellers = Object.entries(design.found?.labellers?.[name] ?? {});
    const labels = outcome.truth ? [["", truthSql(outcome)], ...labellers] : [];
    return [
      [outcomeColumn(name), marked],
      ...labels.map(([labeller, sql]) => [truthColumn(name, labeller), `(${sql})::DOUBLE`]),
    ];
  });
  const groups = [{key: design.item, others: [...(design.cluster ?? []), ...design.breakdowns]}, {key: design.factors}];
  return {table, groups, computed: Object.fromEntries(computed)};
}

/** The rows behind an estimate: its items, paired where it is a difference, and then the trials that they average. */
export function evidenceOf(design: Design, {measure, by, detail}: Estimate): Evidence[] {
  const outcome = design.outcomes[by.outcome];
  const opposed = Object.entries({[by.contrast]: by.against, [by.across]: by.across_against}).filter(
    ([, level]) => level !== undefined,
  );
  const chosen = groupingColumns(design).flatMap((column) =>
    by[column] === undefined
      ? []
      : sqlIn(column, [by[column], ...opposed.flatMap(([name, level]) => (name === column ? level : []))]),
  );
  const value =
    detail?.[FILLED] === undefined ? valueSql(outcome) : `coalesce(${valueSql(outcome)}, ${Number(detail[FILLED])})`;
  const published = Object.keys(design.found?.columns ?? {}).filter((name) => name.toLowerCase() !== "value");
  const trials = `SELECT ${value} AS value, ${names(published)}\nFROM ${TRIALS} WHERE ${[...chosen, isMeasured(outcome)].join(" AND ")}`;
  const ofTrials = {title: "Trials", sql: trials};
  if (measure === "missing" || measure.startsWith("variance")) return [ofTrials];
  const describing = [...design.item, ...(design.cluster ?? []), ...design.breakdowns];
  const reduced = reducerSql(String(detail?.repeats ?? "mean"));
  const items =
    `SELECT ${names([...describing, ...design.factors])}, ${reduced} AS value, ` +
    `count(value) AS repeats\nFROM (${trials}) GROUP BY ALL HAVING ${reduced} IS NOT NULL`;
  if (!design.factors.includes(by.contrast) || opposed.length === 0)
    return [{title: "Items", sql: `${items} ORDER BY ALL`}, ofTrials];
  const side = (...levels: string[]): string =>
    `max(value) FILTER (WHERE ${opposed.map(([column], at) => sqlIn(column, [levels[at]])).join(" AND ")})`;
  const gap = (across: string): string => `(${side(by[by.contrast], across)} - ${side(by.against, across)})`;
  const [own, other] = by.across
    ? [gap(by[by.across]), gap(by.across_against)]
    : [side(by[by.contrast]), side(by.against)];
  const others = design.factors.filter((factor) => !opposed.some(([column]) => column === factor));
  const pairs =
    `SELECT ${names([...describing, ...others])}, ${own} AS own, ${other} AS ` +
    `against, ${own} - ${other} AS difference\nFROM (${items}) GROUP BY ALL`;
  return [{title: "Paired items", sql: `FROM (${pairs}) WHERE difference IS NOT NULL ORDER BY ALL`}, ofTrials];
}

/** The key of an estimate's detail that holds the value which missing outcomes were given. */
export const FILLED = "missing outcomes count as";
