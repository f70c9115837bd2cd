import {sqlValue} from "../../tables/sql.js";
import {NO_CHANGE} from "./inference.js";
import type {CompareSettings} from "./settings.js";

export const CHANGES = {
  changed: `abs(difference) > ${NO_CHANGE}`,
  higher: `difference > ${NO_CHANGE}`,
  lower: `difference < -${NO_CHANGE}`,
  all: "true",
};

export type Change = keyof typeof CHANGES;

/** The paired items, largest change first. Of an item's repeats, each arm shows a reply that goes the way of the change. */
export function pairsSql({baseline = "", treatment = ""}: CompareSettings, change: Change): string {
  return `WITH cells AS (
  SELECT arm, task, item, min("group") AS "group", avg(score) AS score, count(*) AS samples, first(input) AS input,
    first(target) AS target, arg_min(reply, score) AS worst, arg_max(reply, score) AS best
  FROM samples WHERE score IS NOT NULL AND arm IN (${sqlValue(baseline)}, ${sqlValue(treatment)})
  GROUP BY arm, task, item
), pairs AS (
  SELECT a.task, a.item, coalesce(a."group", b."group") AS "group",
    a.score AS baseline_score, b.score AS treatment_score, b.score - a.score AS difference,
    a.samples AS baseline_samples, b.samples AS treatment_samples,
    a.input AS baseline_input, b.input AS treatment_input, coalesce(a.target, b.target) AS target,
    CASE WHEN b.score > a.score THEN a.worst ELSE a.best END AS baseline_reply,
    CASE WHEN b.score < a.score THEN b.worst ELSE b.best END AS treatment_reply
  FROM cells a JOIN cells b ON a.item = b.item AND a.task IS NOT DISTINCT FROM b.task
  WHERE a.arm = ${sqlValue(baseline)} AND b.arm = ${sqlValue(treatment)}
)
FROM pairs WHERE ${CHANGES[change]} ORDER BY abs(difference) DESC, task, TRY_CAST(item AS DOUBLE), item`;
}
