import type {Design} from "../../analysis/design.js";
import {NO_CHANGE} from "../../stats/leave-out.js";
import {sqlIn, sqlValue} from "../../tables/sql.js";
import type {CompareSettings} from "./settings.js";

const ROUNDING = `${NO_CHANGE} * abs(baseline_score)`;

export const CHANGES = {
  changed: `abs(difference) > ${ROUNDING}`,
  higher: `difference > ${ROUNDING}`,
  lower: `-difference > ${ROUNDING}`,
  all: "true",
};

export type Change = keyof typeof CHANGES;

/** The two arms' answers under the chosen metric, in one task or in all. */
export function answersSql(
  {outcomes}: Design,
  {baseline = "", treatment = "", metric = ""}: CompareSettings,
  task?: string,
): string {
  const conditions = [sqlIn("arm", [baseline, treatment]), outcomes[metric]?.among, task && sqlIn("task", [task])];
  return `FROM samples WHERE ${conditions.filter(Boolean).join(" AND ")}`;
}

/** The paired items of those answers, largest change first. */
export function pairsSql(answers: string, {baseline = "", treatment = ""}: CompareSettings, change: Change): string {
  const side = (arm: string): string => `avg(score) FILTER (WHERE arm = ${sqlValue(arm)})`;
  return `FROM (
  SELECT task, item, min("group") AS "group", ${side(baseline)} AS baseline_score, ${side(treatment)} AS treatment_score,
    treatment_score - baseline_score AS difference
  ${answers} GROUP BY task, item
) WHERE difference IS NOT NULL AND ${CHANGES[change]} ORDER BY abs(difference) DESC, task, TRY_CAST(item AS DOUBLE), item`;
}

/** Every repeat that the two arms have of these pairs. */
export function repeatsSql(answers: string, pairs: string): string {
  return `SELECT answers.* FROM (${answers}) answers JOIN (${pairs}) pairs ON answers.item = pairs.item AND answers.task IS NOT DISTINCT FROM pairs.task
ORDER BY answers.task, TRY_CAST(answers.item AS DOUBLE), answers.item, arm, TRY_CAST(sample AS DOUBLE), sample`;
}
