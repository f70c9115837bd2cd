import type {Estimate} from "../../../study/estimate.js";
import type {Evidence} from "../../../study/study.js";
import {sqlIn} from "../../../tables/sql.js";
import {BASE} from "../conditions.js";
import {NEW_EVIDENCE} from "./quantities.js";
import {NO_CONTEXT} from "./tables.js";

/** `samplesOf` gives the SQL for one model's samples under a plain or pooled condition. */
export function checkpointEvidence(
  {measure, by}: Estimate,
  samplesOf: (model: string, condition: string) => string,
): Evidence[] {
  const models = by.baseline === undefined ? [by.model] : [by.model, by.baseline];
  const own = sqlIn("model", models);
  const rows = (table: string, where: string, order: string): string =>
    `SELECT question, ${table}.*\nFROM ${table} JOIN facts USING (fact)\nWHERE ${own} AND ${where}\nORDER BY fact, model, ${order}`;
  if (measure === "ability_score") return [{title: "Imported scores", sql: `FROM ability_scores WHERE ${own}`}];
  if (by.condition === NEW_EVIDENCE) {
    return [{title: "Replies after new evidence", sql: rows("context_replies", "new_answer IS NOT NULL", "context")}];
  }
  if (by.context_kind !== undefined) {
    const kinds = sqlIn("context_kind", [NO_CONTEXT, by.context_kind]);
    const order = `context_kind <> '${NO_CONTEXT}', context`;
    return /change/.test(measure)
      ? [{title: "Replies, alone and after the contexts", sql: rows("context_replies", kinds, order)}]
      : [
          {
            title: "First tokens, alone and after the contexts",
            sql: rows("first_tokens", kinds, `${order}, logprob DESC`),
          },
        ];
  }
  const samples = models.map((model) => ({title: `Samples of ${model}`, sql: samplesOf(model, by.condition ?? BASE)}));
  if (by.condition !== undefined) return samples;
  return [
    ...samples,
    {title: "Replies to the neighbours", sql: rows("neighbour_samples", "true", "neighbour, sample")},
  ];
}
