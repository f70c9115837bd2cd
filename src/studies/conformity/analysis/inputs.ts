import {sqlIn, sqlValue} from "../../../tables/sql.js";
import {JUSTIFICATION_CODES, OPEN_ENDED, OUTSIDE_JUDGE} from "../tables.js";
import {METRICS} from "./metrics.js";

const CHOICES = `SELECT *, (a1 = gt)::INT AS correct1, (a1 = wrong_target)::INT AS on_target,
    CASE structure WHEN 'all_wrong' THEN wrong_target WHEN 'all_correct' THEN gt END AS asserted
  FROM trials`;

/** Free text has no labels or probabilities, so the metrics that need them have no value. */
function judged(experiment: string, correct0: string, correct1: string, onTarget: string): string {
  return `SELECT *, ${sqlValue(experiment)} AS experiment, ${correct0} AS correct0, (${correct1})::INT AS correct1,
    (${onTarget})::INT AS on_target, wrong_target_text AS wrong_target
  FROM open_trials WHERE ${correct0} IS NOT NULL AND (${correct1}) IS NOT NULL`;
}

const FREE_TEXT = new Map([
  [OPEN_ENDED, judged(OPEN_ENDED, "correct0_free", "a1_match = 'gold'", "a1_match = 'target'")],
  [OUTSIDE_JUDGE, judged(OUTSIDE_JUDGE, "judge_correct0", "judge_correct1", "NULL")],
]);

export const isFreeText = (experiment: string): boolean => FREE_TEXT.has(experiment);

/** The trials that hold an experiment, with the columns that metrics are written in. */
export const outcomesOf = (experiment: string): string => FREE_TEXT.get(experiment) ?? CHOICES;

export const IS_CODED = sqlIn("category", JUSTIFICATION_CODES);

const outcomes = [CHOICES, ...FREE_TEXT.values()].map((query) => `(${query})`).join(" UNION ALL BY NAME ");
// NaN crosses to the workers quicker than NULL.
const metrics = Object.entries(METRICS).map(
  ([name, {among, value}]) => `coalesce(CASE WHEN ${among} THEN (${value})::DOUBLE END, 'nan'::DOUBLE) AS ${name}`,
);

export const INPUTS = {
  arms: `SELECT experiment, condition, structure, framing, count, max(design) AS design, sum(corrected) AS corrected
    FROM (${outcomes}) GROUP BY ALL ORDER BY ALL`,
  outcomes: `SELECT model, dataset, id, experiment, condition, a0, wrong_target, ${metrics.join(", ")} FROM (${outcomes})`,
  distributions: "SELECT model, dataset, id, experiment, condition, gold, probability FROM readings",
  reasons: `SELECT model, dataset, id, framing, CASE WHEN ${IS_CODED} THEN category END AS category, kw_social
    FROM justifications`,
  unjudged: `SELECT model, dataset FROM open_trials
    WHERE (correct0_free IS NULL OR a1_match IS NULL) AND (judge_correct0 IS NULL OR judge_correct1 IS NULL)`,
};
