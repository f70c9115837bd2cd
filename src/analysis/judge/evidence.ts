import type {Estimate} from "../../study/estimate.js";
import type {Evidence} from "../../study/study.js";
import {sqlIn, sqlName} from "../../tables/sql.js";
import {type Design, groupingColumns} from "../design.js";
import {evidenceOf, truthSql, valueSql} from "../sql.js";
import {TRIALS} from "../trials.js";
import {ROUNDED} from "./agreement.js";
import {BY_VERDICT} from "./corrected.js";

const PEOPLE_SAY: Record<string, string> = {sensitivity: "yes", specificity: "no"};
const CORRECTED = ["corrected_mean", "corrected_difference", "judge_bias", "bias_difference", "labels_needed"];

/** The rows behind one of the judge's estimates. */
export function judgeEvidence(design: Design, estimate: Estimate): Evidence[] {
  const {measure, by, detail} = estimate;
  if (measure === "judge_mean" || measure === "judge_difference") return evidenceOf(design, estimate);
  const outcome = design.outcomes[by.outcome];
  const named = groupingColumns(design).filter((column) => by[column] !== undefined && measure !== "label_imbalance");
  const chosen = named.map((column) => sqlIn(column, column === by.contrast ? [by[column], by.against] : [by[column]]));
  const pair = [by.labeller, by.other_labeller].map((name) => design.found?.labellers?.[by.outcome]?.[name]);
  const [first, second] = measure.startsWith("people_") ? pair : [valueSql(outcome), truthSql(outcome)];
  const [a, b] = measure.startsWith("people_") ? ["first_label", "second_label"] : ["judge_value", "people_value"];
  const published = Object.keys(design.found?.columns ?? {}).filter((name) => name !== a && name !== b);
  const judged = `${valueSql(outcome)} IS NOT NULL`;
  const trials = `SELECT ${first} AS ${a}, ${second} AS ${b}, ${published.map(sqlName).join(", ")}\nFROM ${TRIALS} WHERE ${[...chosen, judged].join(" AND ")}`;
  const step = detail?.[ROUNDED];
  const said = (column: string, level: string): string =>
    step
      ? `floor(${column} / ${step} + 0.5) = ${Math.round(Number(level) / Number(step))}`
      : `${column} ${level === "yes" ? "> 0" : "< 1"}`;
  const people = by.people_say ?? PEOPLE_SAY[measure];
  const conditions = [
    `${a} + ${b} IS NOT NULL`,
    ...(by.judge_says ? [said(a, by.judge_says)] : []),
    ...(people ? [said(b, people)] : []),
  ];
  const labelled = {title: "Labelled rows", sql: `FROM (${trials}) WHERE ${conditions.join(" AND ")}`};
  if (!CORRECTED.includes(measure)) return [labelled];
  const cell = [...new Set([...design.factors, ...named])].map(sqlName).join(", ");
  const summary =
    detail?.method === BY_VERDICT
      ? `${a}, count(*) AS "rows", count(${b}) AS labels, avg(${b}) AS mean_label`
      : `count(*) AS "rows", avg(${a}) AS judge_on_all, count(${b}) AS labels, avg(${a}) FILTER (WHERE ${b} IS NOT NULL) AS ` +
        `judge_on_labelled, avg(${b}) AS mean_label`;
  return [
    {title: "Each cell's correction", sql: `SELECT ${cell}, ${summary}\nFROM (${trials}) GROUP BY ALL ORDER BY ALL`},
    labelled,
  ];
}
