import {Random} from "../../../stats/random.js";
import {tabulate} from "../../../stats/vectors.js";
import {type Labels, toLabels} from "../../../tables/frame.js";
import {settings} from "../settings.js";
import {DEFAULT_FORMAT} from "../tables.js";
import {plan} from "./plan.js";

const [MODELS, ITEMS, PEOPLE, RATINGS_EACH] = [3, 120, 120, 4];

/** Audits random ratings and discards the result. The engine has then compiled the hot loops when real rows arrive. */
export function warmUp(): void {
  const random = new Random("warm-up");
  const labels = (count: number, of: (row: number) => number | string): Labels =>
    toLabels(Array.from({length: count}, (_, row) => String(of(row)).padStart(3, "0")));
  const scored = (count: number): Record<string, Float64Array> => ({
    base: tabulate(count, () => 1 + random.integer(7)),
    focal: tabulate(count, () => 1 + random.integer(7)),
  });
  const [answers, records] = [MODELS * ITEMS, PEOPLE * RATINGS_EACH];
  const model = labels(answers, (row) => Math.floor(row / ITEMS));
  const model_scores = {
    model,
    family: model,
    format: labels(answers, () => DEFAULT_FORMAT),
    item: labels(answers, (row) => row % ITEMS),
    group: labels(answers, (row) => (row % ITEMS) >> 1),
    fold: tabulate(answers, () => Number.NaN),
    ...scored(answers),
  };
  const human_ratings = {
    participant: labels(records, (row) => Math.floor(row / RATINGS_EACH)),
    item: labels(records, () => random.integer(ITEMS)),
    wave: labels(records, (row) => Number(row > records / 4)),
    flagged: new Float64Array(records),
    ...scored(records),
  };
  const inputs = {
    model_scores: {rowCount: answers, columns: model_scores},
    human_ratings: {rowCount: records, columns: human_ratings},
  };
  for (const job of plan(inputs, settings.parse({scale: [1, 7], resamples: 1000})).jobs) job.run();
}
