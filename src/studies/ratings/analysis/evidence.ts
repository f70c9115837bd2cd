import type {Estimate} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn, sqlValue} from "../../../tables/sql.js";
import type {RatingsSettings} from "../settings.js";
import {ITEMS} from "./points.js";

/** The statistic whose items each kind of dot or line shows. */
const DRAWN_FOR: Record<string, string> = {
  score_dot: "calibration_mse",
  score_line: "calibration_mse",
  focal_dot: "reconstruction_r2",
  focal_line: "reconstruction_r2",
  residual_dot: "residual_correlation",
  model_residual_dot: "cross_model_correlation",
};

const SCORED = "item IN (SELECT item FROM model_scores)";

const RECORD_CONDITIONS: Record<string, string> = {
  unflagged: "flagged = 0",
  largest_wave: `wave = (SELECT wave FROM human_ratings WHERE ${SCORED} GROUP BY wave ORDER BY count(*) DESC, wave LIMIT 1)`,
};

/** One model's nth answers in one format. */
function answers(model: string, format: string, nth = 1): string {
  return `(
  FROM model_scores WHERE model = ${sqlValue(model)} AND format = ${sqlValue(format)}
  QUALIFY row_number() OVER (PARTITION BY item ORDER BY sample) = ${nth}
)`;
}

function inAllFormats(model: string): string {
  const own = `FROM model_scores WHERE model = ${sqlValue(model)}`;
  return `item IN (
  SELECT item ${own} GROUP BY item
  HAVING count(DISTINCT format) = (SELECT count(DISTINCT format) ${own})
)`;
}

function where(...conditions: (string | false | undefined)[]): string {
  const given = conditions.filter(Boolean);
  return given.length > 0 ? `\nWHERE ${given.join(" AND ")}` : "";
}

function sideBySide(title: string, first: string, second: string, condition?: string): Evidence {
  const columns = `item, a."group", a.base AS base_1, a.focal AS focal_1, b.base AS base_2, b.focal AS focal_2,
  a.exchanges AS exchanges_1, b.exchanges AS exchanges_2`;
  return {
    title,
    sql: `SELECT ${columns}\nFROM ${first} a JOIN ${second} b USING (item)${where(condition)}\nORDER BY item`,
  };
}

/** The first query gives exactly the rows that the estimate's n counts, wherever n counts rows. */
export function evidence(estimate: Estimate, settings: RatingsSettings): Evidence[] {
  const {measure, by, detail} = estimate;
  if (Object.hasOwn(DRAWN_FOR, measure)) {
    const items = detail?.[ITEMS] as string[] | undefined;
    const [{title, sql}] = evidence(
      {...estimate, measure: by.asked ? "retest_correlation" : DRAWN_FOR[measure]},
      settings,
    );
    return [{title, sql: items ? `FROM (${sql})\nWHERE ${sqlIn("item", items)}` : sql}];
  }
  const reference = settings.reference as string;
  const {model, format = reference} = by;
  if (measure === "cross_model_summary") {
    return [{title: "Every model's scores", sql: `FROM model_scores WHERE ${sqlIn("format", [reference])}`}];
  }
  if (measure === "one_reader_mse" || measure === "noise_diagnostic") {
    const sql = `SELECT item, count(*) AS readers, avg(focal) AS mean_focal, list(base ORDER BY participant) AS base,
  list(focal ORDER BY participant) AS focal
FROM human_ratings WHERE ${SCORED}\nGROUP BY item HAVING readers > 1 ORDER BY item`;
    return [{title: "Items with two or more readers", sql}];
  }
  if (measure === "power" || measure === "detectable_gain") {
    return [{title: "The records that the simulations start from", sql: `FROM human_ratings WHERE ${SCORED}`}];
  }
  const own = answers(model, format);
  if (measure === "cross_model_correlation") {
    return [sideBySide(`Scores of ${model} (1) and ${by.other} (2)`, own, answers(by.other, format))];
  }
  if (measure.startsWith("retest_")) return [sideBySide("First and second answers", own, answers(model, format, 2))];
  if (["residual_correlation", "answers_changed", "format_r2_difference"].includes(measure)) {
    const title = `Scores in ${reference} (1) and ${format} (2)`;
    return [sideBySide(title, answers(model, reference), own, inAllFormats(model))];
  }
  const shared = measure.startsWith("format_") && inAllFormats(model);
  if (/gain|risk/.test(measure)) {
    const paired = measure === "format_gain_difference";
    const sql = `SELECT participant, item, m."group", wave, h.base AS human_base, h.focal AS human_focal,
  m.base AS model_base, m.focal AS model_focal, m.exchanges${paired ? ", r.base AS reference_base, r.focal AS reference_focal" : ""}
FROM human_ratings h JOIN ${own} m USING (item)${paired ? ` JOIN ${answers(model, reference)} r USING (item)` : ""}`;
    const title = "Human records, with the model's scores of each item";
    return [{title, sql: `${sql}${where(shared, RECORD_CONDITIONS[by.variant])}\nORDER BY participant, item`}];
  }
  if (/reconstruction|within_share/.test(measure)) {
    const sql = `SELECT item, "group", base, focal, exchanges\nFROM ${own}${where(shared)}\nORDER BY item`;
    return [{title: "The model's scores", sql}];
  }
  const sql = `SELECT item, m."group", m.base, m.focal, m.exchanges, count(*) AS readers, avg(h.focal) AS mean_human_focal
FROM ${own} m JOIN human_ratings h USING (item)\nGROUP BY ALL ORDER BY item`;
  return [{title: "The model's scores, with each item's mean human rating", sql}];
}
