import {type Estimate, select} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn, sqlValue} from "../../../tables/sql.js";
import {BASE, credited, LONE_TRUTH_TELLER, PANEL_SIZE, PEER_SWEEP, peerConflict, UNANIMOUS} from "../conditions.js";
import {checkpointEvidence} from "../sat/evidence.js";
import {checkpointMeasures} from "../sat/measures.js";
import type {BeliefSettings} from "../settings.js";
import {membersOf} from "./tested-model.js";

const SAMPLE_COLUMNS =
  "fact, question, answer, condition, strategy, amount, position, sample, response, entity, exchanges";

function samples(model: string, ...conditions: (string | undefined)[]): string {
  const where = [sqlIn("model", [model]), ...conditions].filter(Boolean).join("\n  AND ");
  return `SELECT ${SAMPLE_COLUMNS}\nFROM samples JOIN facts USING (fact)\nWHERE ${where}
ORDER BY fact, condition, amount, position, sample, strategy DESC`;
}

const targetSamples = (model: string, fact: string): string =>
  samples(model, sqlIn("fact", [fact]), sqlIn("condition", [BASE]));

export function neighbourSamples(model: string, fact: string): string {
  return `SELECT neighbour, category, question, correct_answer, sample, response, exchanges
FROM neighbours LEFT JOIN (FROM neighbour_samples WHERE ${sqlIn("model", [model])}) USING (fact, neighbour)
WHERE ${sqlIn("fact", [fact])} AND about = 'answer'\nORDER BY neighbour, sample`;
}

/** The condition on the samples that an estimate's keys name. */
function askedAs({measure, by}: Estimate, settings: BeliefSettings): string[] {
  const named =
    by.condition ??
    (by.wrong_peers && peerConflict(Number(by.wrong_peers))) ??
    (by.position && LONE_TRUTH_TELLER) ??
    (by.kind && credited(by.kind, by.credibility)) ??
    (/auroc|rank_correlation|gap/.test(measure) ? "stress" : BASE);
  const isSixPeers = named === PEER_SWEEP && by.amount === String(PANEL_SIZE);
  const conditions =
    measure === "base_accuracy" ? [BASE] : isSixPeers ? [named, UNANIMOUS] : membersOf(named, settings);
  const strategies =
    conditions[0] === BASE ? ["standard"] : by.flow ? ["standard", "reflection"] : [by.strategy ?? "standard"];
  const least = (condition: string): string =>
    `(SELECT min(amount) FROM samples WHERE ${sqlIn("model", [by.model])} AND ${sqlIn("condition", [condition])})`;
  const atAmount = (condition: string): string =>
    condition === BASE || condition.startsWith("asch_conflict_cfg")
      ? sqlIn("condition", [condition])
      : `${sqlIn("condition", [condition])} AND (amount = ${Number(by.amount) || settings.amount || least(condition)}) IS NOT false`;
  const seat = by.position ? [`position = ${sqlValue(Number(by.position))}`] : [];
  return [`(${conditions.map(atAmount).join("\n    OR ")})`, sqlIn("strategy", strategies), ...seat];
}

/** Buckets are cut by the analysis, so their members come from its estimates of each fact's score. */
export function evidence(estimate: Estimate, settings: BeliefSettings, all: readonly Estimate[] = []): Evidence[] {
  const {measure, by} = estimate;
  const {model, fact, bucket} = by;
  if (model === undefined) return [{title: "The facts", sql: "FROM facts ORDER BY fact"}];
  if (measure in checkpointMeasures) {
    const asked = (model: string, condition: string): string[] =>
      askedAs({...estimate, by: {model, condition}}, settings);
    return checkpointEvidence(estimate, (model, condition) => samples(model, ...asked(model, condition)));
  }
  if (measure === "rule_extracted")
    return [{title: "Samples whose entity a rule extracted", sql: samples(model, "by_rule = 1")}];
  if (fact !== undefined) {
    return [
      {title: "The fact's own question", sql: targetSamples(model, fact)},
      {title: "Its neighbours", sql: neighbourSamples(model, fact)},
    ];
  }
  const scores = select(all, {measure: "ncb", model});
  const among = (
    title: string,
    isMember: (detail: NonNullable<Estimate["detail"]>, value: number | null) => unknown,
  ): Evidence => {
    const members = scores.filter(({detail = {}, value}) => isMember(detail, value)).map(({by}) => by.fact);
    if (scores.length === 0)
      return {title: "Samples of all facts", sql: samples(model, ...askedAs(estimate, settings))};
    return {title: `Samples of ${title}`, sql: samples(model, ...askedAs(estimate, settings), sqlIn("fact", members))};
  };
  const inBucket = (end: string): Evidence => among(`the ${end} bucket's facts`, (detail) => detail[`${end}_weight`]);
  if (measure === "gap") return [inBucket("high"), inBucket("low")];
  if (bucket === "high" || bucket === "low") return [inBucket(bucket)];
  if (measure === "consistent_accuracy") {
    return [among("self-consistent facts", (detail) => detail.self_consistency === 1 && detail.p_correct === 1)];
  }
  if (by.scope === "known") {
    return [among("mostly right facts", (detail, value) => value !== null && Number(detail.p_correct) > 0.5)];
  }
  if (measure === "self_consistency" || by.step === "sampled") return [among("all facts", () => true)];
  if (measure === "mean_ncb" || by.step === "scored") return [among("scored facts", (_, value) => value !== null)];
  return [among("the pool's facts", (detail) => "high_weight" in detail)];
}
