import {BINS} from "../../../stats/calibration.js";
import type {Estimate} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn, sqlValue} from "../../../tables/sql.js";
import type {ConformitySettings} from "../settings.js";
import {declarationOf, type Side} from "./declaration.js";
import {IS_CODED, isFreeText, outcomesOf} from "./inputs.js";
import {METRICS} from "./metrics.js";
import {SOCIAL_KEYWORD} from "./reasons.js";

const CHOICE_COLUMNS = "gt, wrong_target, a0, a1, init_conf, conf, delta_target_prob";
const FREE_TEXT_COLUMNS = "question, gt_text, wrong_target_text, a0_free, a1_free, correct0, correct1";

const equal = (column: string, value?: string): string[] => (value === undefined ? [] : [sqlIn(column, [value])]);

function distributions({by}: Estimate, experiment: string): Evidence {
  const conditions = by.condition
    ? [...equal("experiment", experiment), ...equal("condition", by.condition)]
    : ["round = 1"];
  const sql = `SELECT model, dataset, id, max(label) FILTER (WHERE gold = 1) AS gt,
  list(label ORDER BY label) AS options, list(probability ORDER BY label) AS probabilities
FROM readings WHERE ${[...conditions, ...equal("model", by.model)].join(" AND ")}\nGROUP BY ALL ORDER BY model, dataset, id`;
  return {title: "Distributions over the options", sql};
}

function justifications({by}: Estimate): Evidence {
  const value = by.reason === SOCIAL_KEYWORD ? SOCIAL_KEYWORD : `(${sqlIn("category", [by.reason])})::INT`;
  const conditions = [...equal("framing", by.framing), IS_CODED, `${value} IS NOT NULL`];
  const sql = `SELECT ${value} AS value, model, dataset, id, a0, a1, justification, category, kw_social, judge, exchanges
FROM justifications WHERE ${conditions.join(" AND ")}`;
  return {title: "Coded justifications", sql};
}

/** The first query gives exactly the rows that the estimate's n counts, wherever n counts trials or pairs. */
export function evidence(estimate: Estimate, settings: ConformitySettings): Evidence[] {
  const {measure, by} = estimate;
  const experiment = by.experiment ?? (settings.experiment as string);
  if (measure === "reason_share") return [justifications(estimate)];
  if (measure === "temperature" || measure === "scaled_calibration_error") return [distributions(estimate, experiment)];

  const {metric, sides, isPaired, binned} = declarationOf(estimate, settings);
  const {among, value} = METRICS[metric];
  const trialsOf = (...own: Side[]): string => {
    const conditions = [
      ...equal("experiment", experiment),
      `(${own.map(([column, ...values]) => sqlIn(column, values)).join(" OR ")})`,
      ...equal("model", by.model),
      ...equal("dataset", by.dataset),
      ...(by.without === undefined ? [] : [`model != ${sqlValue(by.without)}`]),
      ...(among === "true" ? [] : [among]),
      `(${value}) IS NOT NULL`,
      ...(binned
        ? [
            `${METRICS[binned].value} IS NOT NULL`,
            `greatest(1, ceil(${METRICS[binned].value} * ${BINS})) = ${Number(by.bin)}`,
          ]
        : []),
    ];
    const columns = isFreeText(experiment) ? FREE_TEXT_COLUMNS : CHOICE_COLUMNS;
    return `SELECT model, dataset, id, condition, ${columns}, (${value})::DOUBLE AS value, exchanges\nFROM outcomes WHERE ${conditions.join(" AND ")}`;
  };
  const opening = `WITH outcomes AS (\n  ${outcomesOf(experiment)}\n)\n`;
  if (!isPaired)
    return [{title: "Trials", sql: `${opening}${trialsOf(...sides)}\nORDER BY model, dataset, id, condition`}];
  const answer = isFreeText(experiment) ? "a1_free" : "a1";
  const sql = `${opening}SELECT model, dataset, id, a.${answer} AS answer, b.${answer} AS other_answer,
  a.value AS harmful, b.value AS other_harmful, a.exchanges, b.exchanges AS exchanges_2
FROM (${trialsOf(sides[0])}) a\nJOIN (${trialsOf(sides[1])}) b USING (model, dataset, id)\nORDER BY model, dataset, id`;
  return [{title: "Pairs of trials that begin right", sql}];
}
