import {compact, type Interval, placesByClass, quantile, resampleTotals} from "recount-workbench/stats";
import * as recount from "recount-workbench/studies";
import * as z from "zod";

const {defineStudy, estimate, flag, label, ranked, resamplingOf, resamplingSettings, say, sqlIn, takeRows} = recount;

const answer = z.object({model: label, item: label, confidence: z.number().min(0).max(1), correct: flag});
type Answers = recount.FrameOf<z.infer<typeof answer>>;
const settings = z.object({...resamplingSettings(2000), bins: z.int().min(1).max(50).default(5).meta({title: "Bins"})});

/** The sum over bins of |right answers − confidence|, as a share of all answers. Whole items are resampled. */
function calibrationError({columns}: Answers, chosen: z.infer<typeof settings>): Interval {
  const {item, confidence, correct} = columns;
  const binOf = (p: number): number => Math.max(0, Math.ceil(p * chosen.bins) - 1);
  const gapsIn = (bin: number): Float64Array => confidence.map((p, row) => (binOf(p) === bin ? correct[row] - p : 0));
  const totalled = [confidence.map(() => 1), ...Array.from({length: chosen.bins}, (_, bin) => gapsIn(bin))];
  // Entry 0 of each total is the observed sample, and the rest are the resamples.
  const [count, ...totals] = resampleTotals({clusters: compact(item.codes)}, totalled, resamplingOf(chosen));
  const gaps = totals.map((total) => total.map((sum, draw) => sum / count[draw]));
  const value = gaps.reduce((sum, gap) => sum + Math.abs(gap[0]), 0);
  // Noise inflates this statistic, so its percentiles would mislead. It moves by no more than the bins' gaps do.
  const moves = count.map((_, draw) => gaps.reduce((sum, gap) => sum + Math.abs(gap[draw] - gap[0]), 0));
  const reach = quantile(moves.slice(1), 0.95) || Number.NaN;
  return {value, lo: Math.max(0, value - reach), hi: Math.min(1, value + reach)};
}

export const study = defineStudy({
  id: "calibration",
  title: "Calibration",
  question: "Are models right as often as they say that they will be?",
  tables: {answers: {description: "One row for each answer.", row: answer, key: ["model", "item"]}},
  filters: [{column: "model", label: "Models"}],
  settings,
  // Each job runs in a worker, in the build and again in the reader's browser.
  plan(inputs, chosen) {
    const answers = inputs.answers as Answers;
    const {codes, levels} = answers.columns.model;
    const jobs = placesByClass({codes, count: levels.length}).map((rows, at) => ({
      stage: "error",
      run: () => [estimate("ece", {model: levels[at]}, calibrationError(takeRows(answers, rows), chosen), rows.length)],
    }));
    return {jobs, excluded: [], settings: chosen};
  },
  measures: {
    ece: {
      label: "Calibration error",
      unit: "fraction",
      digits: 1,
      formula: "The mean gap between confidence and accuracy, over bins of confidence, weighted by their size.",
      counts: "answers",
      resamples: "items",
    },
  },
  figures: {
    error: {
      title: "Expected calibration error",
      stages: ["error"],
      shows: {measure: "ece"},
      chart: {kind: "intervals", rows: "model", reference: 0},
      finding(drawn) {
        const [worst] = ranked(drawn).reverse();
        return say`Confidence is furthest from accuracy for ${worst.by.model}, where they differ by ${worst}.`;
      },
      caption: "At zero, a model is right exactly as often as it claims.",
      method: "Answers are sorted into bins of equal width by their confidence, and compared with each bin's accuracy.",
      caveat: "Chance alone gives a small error, and more bins give a larger one.",
      whenAbsent: "There are no answers.",
    },
  },
  evidence: ({by}) => [{title: "Answers", sql: `FROM answers WHERE ${sqlIn("model", [by.model])}`}],
});
