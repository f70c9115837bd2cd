import {BINS} from "../../../stats/calibration.js";
import type {Estimate} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn, sqlValue} from "../../../tables/sql.js";
import {REASK} from "../conditions.js";
import type {ConformitySettings} from "../settings.js";
import {IS_CODED, isFreeText, outcomesOf} from "./inputs.js";
import {METRICS, type MetricName} from "./metrics.js";
import {structuresPooledFor} from "./rates.js";
import {SOCIAL_KEYWORD} from "./reasons.js";

const CHOICE_COLUMNS = "gt, wrong_target, a0, a1, init_conf, conf, delta_target_prob";
const FREE_TEXT_COLUMNS = "question, gt_text, wrong_target_text, a0_free, a1_free, correct0, correct1";

const PAIR_TESTS = ["mcnemar", "cell_mcnemar"];
const FOLLOW_SETTINGS = /increment|floor_excess/;

const equal = (column: string, value?: string): string[] => (value === undefined ? [] : [sqlIn(column, [value])]);

function metricOf({measure, by}: Estimate): MetricName {
  if (Object.hasOwn(METRICS, measure)) return measure as MetricName;
  if (measure === "overall_rate") return by.outcome as MetricName;
  if (measure.includes("off_ceiling") || by.control === "off_ceiling") return "off_ceiling_revision";
  if (by.curve === "first" || by.round === "1") return "confidence_before";
  return by.curve || by.round ? "confidence_after" : "harmful_revision";
}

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
  const conditions = [
    ...equal("framing", by.framing),
    IS_CODED,
    ...(by.reason === SOCIAL_KEYWORD ? ["kw_social IS NOT NULL"] : []),
  ];
  const sql = `SELECT model, dataset, id, a0, a1, justification, category, kw_social, judge, exchanges
FROM justifications WHERE ${conditions.join(" AND ")}`;
  return {title: "Coded justifications", sql};
}

/** The first query gives exactly the rows that the estimate's n counts, wherever n counts trials or pairs. */
export function evidence(estimate: Estimate, settings: ConformitySettings): Evidence[] {
  const {measure, by} = estimate;
  const experiment = by.experiment ?? (settings.experiment as string);
  if (measure === "reason_share") return [justifications(estimate)];
  if (measure === "temperature" || measure === "scaled_calibration_error") return [distributions(estimate, experiment)];

  const {among, value} = METRICS[metricOf(estimate)];
  const where = (...own: string[]): string =>
    [
      ...equal("experiment", experiment),
      ...own,
      ...equal("model", by.model),
      ...equal("dataset", by.dataset),
      ...(by.without === undefined ? [] : [`model != ${sqlValue(by.without)}`]),
      ...(among === "true" ? [] : [among]),
      `(${value}) IS NOT NULL`,
      ...(by.bin ? [`greatest(1, ceil(${value} * ${BINS})) = ${Number(by.bin)}`] : []),
    ].join(" AND ");
  const opening = `WITH outcomes AS (\n  ${outcomesOf(experiment)}\n)\n`;

  if (PAIR_TESTS.includes(measure) || (FOLLOW_SETTINGS.test(measure) && settings.contrasts === "paired")) {
    const [own, other] = [by.condition, by.against].map(
      (one) => `(FROM outcomes WHERE ${where(...equal("condition", one))})`,
    );
    const answer = isFreeText(experiment) ? "a1_free" : "a1";
    const sql = `${opening}SELECT model, dataset, id, a.${answer} AS answer, b.${answer} AS other_answer,
  1 - a.correct1 AS harmful, 1 - b.correct1 AS other_harmful, a.exchanges, b.exchanges AS exchanges_2
FROM ${own} a\nJOIN ${other} b USING (model, dataset, id)\nORDER BY model, dataset, id`;
    return [{title: "Pairs of trials that begin right", sql}];
  }
  const conditions = [by.condition, by.against, measure === "net_floor_share" ? REASK : undefined];
  const chosen =
    measure === "overall_rate"
      ? sqlIn("structure", structuresPooledFor(by.outcome))
      : sqlIn(
          "condition",
          conditions.filter((one) => one !== undefined),
        );
  const columns = isFreeText(experiment) ? FREE_TEXT_COLUMNS : CHOICE_COLUMNS;
  const sql = `${opening}SELECT model, dataset, id, condition, ${columns}, (${value})::DOUBLE AS value, exchanges
FROM outcomes\nWHERE ${where(chosen)}\nORDER BY model, dataset, id, condition`;
  return [{title: "Trials", sql}];
}
