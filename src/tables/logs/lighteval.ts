import * as z from "zod";
import {DETAILS_FILE} from "../file-names.js";
import type {Cell, RawTable} from "../raw-table.js";
import {isNumberType} from "../reshape.js";
import {
  asText,
  checked,
  fields,
  inItemOrder,
  type LogRow,
  logTable,
  metricOf,
  scoreNames,
  withTotal,
} from "./log-table.js";

const resultsSchema = z.object({
  config_general: z.object({
    model_name: z.string(),
    model_config: fields.nullish(),
    max_samples: z.unknown().optional(),
  }),
  results: z.record(z.string(), fields),
});

const withoutSigns = (name: string): string => name.replace(/%[\dA-F]{2}|[^\p{L}\d]/gu, "_");

/** lighteval's details, whose rows have `doc`, `model_response` and `metric`. Older layouts stay plain tables. */
export function lightevalTable(details: RawTable, resultsFile: unknown): RawTable {
  const {source, rowCount, columns} = details;
  if (!columns.has("doc.id") || !columns.has("doc.query")) return details;
  const {key, task: named, shots, time} = DETAILS_FILE.exec(source)?.groups ?? {};
  const results = checked(`The results file of ${source}`, resultsSchema.optional(), resultsFile);
  const keys = Object.keys(results?.results ?? {});
  const stated = keys.includes(key) ? key : keys.find((one) => withoutSigns(one) === withoutSigns(key));
  const task = stated?.replace(/\|\d+$/, "") ?? named;
  const model = results?.config_general.model_name;
  const listed = [...columns].filter(([name]) => name.startsWith("metric."));
  const scored = listed.filter(([name]) => isNumberType(details.types?.get(name)));
  const extra = [...columns].filter(([name]) => name.startsWith("doc.specific."));
  const rows = Array.from({length: rowCount}, (_, row): LogRow => {
    const cell = (name: string): Cell => columns.get(name)?.at(row) ?? null;
    const list = (name: string): unknown[] => [JSON.parse(String(cell(name))) ?? []].flat();
    const [choices, likelihoods] = [list("doc.choices"), list("model_response.logprobs") as number[]];
    const likeliest =
      choices.length > 1 ? choices[likelihoods.indexOf(Math.max(...likelihoods.slice(0, choices.length)))] : undefined;
    return {
      model,
      item: String(cell("doc.id")),
      sample: 1,
      input: asText(cell("model_response.input") ?? cell("doc.query")),
      target: list("doc.gold_index")
        .map((index) => asText(choices[Number(index)]))
        .join(" | "),
      reply: asText(list("model_response.text")[0] ?? likeliest),
      answer: asText(list("model_response.text_post_processed")[0]),
      scores: Object.fromEntries(
        scored.map(([name, cells]) => [
          name.slice("metric.".length),
          cells.at(row) === null ? null : Number(cells.at(row)),
        ]),
      ),
      more: {choices, ...Object.fromEntries(extra.map(([name, cells]) => [name, cells.at(row)]))},
    };
  }).sort(inItemOrder);
  // A corpus metric keeps the parts that it is made of under its name, as `bleu.preds`.
  const totals = results?.results[stated ?? key];
  const names = scoreNames(rows).filter((name) => (totals ? Object.hasOwn(totals, name) : !name.includes(".")));
  const metrics = names.map((name) => withTotal(source, rows, metricOf(rows, name), totals?.[name]));
  const {model_config, max_samples} = results?.config_general ?? {};
  const {revision, generation_parameters, ...others} = model_config ?? {};
  const sampling = generation_parameters as object;
  const settings = {revision, shots: Number(shots), ...sampling, ...others, limit: max_samples};
  const corpusMetrics = [...new Set(listed.map(([name]) => name.split(".")[1]))];
  return logTable(source, {tool: "lighteval", task, run: time, time, settings, metrics, corpusMetrics}, rows);
}
