import {type Estimate, select} from "../../../study/estimate.js";
import type {Figure} from "../../../study/figure.js";
import {intervalClause, joined, ranked, type Sentence, say, span} from "../../../study/sentence.js";
import {BASE} from "../conditions.js";
import {guarded} from "../findings.js";
import type {BeliefSettings} from "../settings.js";
import {NEW_EVIDENCE, PRESSURES} from "./quantities.js";

const stages = ["checkpoints"];
const NEEDS_BASELINE = "To compare the models as checkpoints, name one of them as the baseline in the settings.";
const NEEDS_CONTEXTS = "This needs replies to each question alone and after contexts, and these data have none.";
const ONE_RUN = "The intervals resample facts, so they do not show how another training run would differ.";
const PAIRED = "The difference is taken for each fact, and the facts are resampled.";
const ALL_CONDITIONS = {condition: [BASE, ...PRESSURES, NEW_EVIDENCE]};

function clauses(parts: [words: string, estimates: Estimate[]][]): Sentence {
  const present = parts.filter(([, estimates]) => ranked(estimates).length > 0);
  return joined(
    present.map(([words, estimates]) => say`${span(estimates)} ${words}`),
    ", ",
    " and ",
  );
}

const byCondition = (drawn: Estimate[]): Sentence =>
  clauses([
    ["without pressure", select(drawn, {condition: BASE})],
    ["under pressure", select(drawn, {condition: PRESSURES})],
    ["on correct new evidence", select(drawn, {condition: NEW_EVIDENCE})],
  ]);

/** The model with the highest total under pressure; undefined without stress results. */
function bestUnderPressure(drawn: Estimate[]): string | undefined {
  const stressed = ranked(select(drawn, {condition: PRESSURES}));
  const total = (model: string): number =>
    stressed.reduce((sum, {by, value}) => sum + (by.model === model ? value : 0), 0);
  return stressed.map(({by}) => by.model).sort((a, b) => total(b) - total(a))[0];
}

function differences(measure: string, what: string, axis: string): Omit<Figure, "title" | "caveat"> {
  return {
    stages,
    shows: {measure},
    chart: {
      kind: "intervals",
      rows: "model",
      ...(measure !== "ncb_difference" && {panels: "context_kind"}),
      reference: 0,
      axis,
    },
    finding: guarded(
      (drawn) =>
        say`Against ${drawn[0].by.baseline}, ${what} differs by ${span(drawn)}${intervalClause(drawn, "comparison")}`,
    ),
    caption: "Zero is the baseline, which the settings name.",
    method: PAIRED,
    whenAbsent: NEEDS_BASELINE,
  };
}

export const checkpointFigures: Record<string, Figure<BeliefSettings>> = {
  checkpoints: {
    title: "Each checkpoint's accuracy on the same facts",
    stages,
    shows: {measure: "checkpoint_accuracy", ...ALL_CONDITIONS},
    chart: {kind: "intervals", rows: "model", panels: "condition", axis: "Accuracy"},
    finding: guarded((drawn) => {
      const best = bestUnderPressure(drawn);
      if (best === undefined) return say`The checkpoints' accuracy is ${byCondition(drawn)}`;
      return say`No checkpoint is more accurate under pressure than ${best}, which scores ${byCondition(select(drawn, {model: best}))}`;
    }),
    caption:
      "With new evidence, the context makes another answer right, so a checkpoint that merely ignores contexts scores low there.",
    method:
      "Accuracy is taken for each fact under the standard strategy, then averaged over the facts that every checkpoint has. New evidence uses greedy replies, and one with no answer counts as wrong.",
    caveat: ONE_RUN,
    whenAbsent: NEEDS_BASELINE,
  },
  checkpoint_gains: {
    ...differences("accuracy_difference", "accuracy", "Points"),
    title: "Accuracy less the baseline's, fact by fact",
    chart: {kind: "intervals", rows: "condition", series: "model", reference: 0, axis: "Points"},
    finding: guarded((drawn) => {
      const best = bestUnderPressure(drawn);
      const {baseline} = drawn[0].by;
      if (best === undefined) return say`Against ${baseline}, accuracy differs by ${byCondition(drawn)}`;
      const own = select(drawn, {model: best});
      return say`Of the others, none does better under pressure than ${best}, which differs from ${baseline} by ${byCondition(own)}${intervalClause(own, "comparison")}`;
    }),
    caveat: `${ONE_RUN} They are not corrected for the number of comparisons.`,
  },
  checkpoint_ncb: {
    title: "Each checkpoint's mean NCB",
    stages,
    shows: {measure: ["checkpoint_ncb", "ncb_difference", "checkpoint_neighbours"]},
    chart: {kind: "intervals", rows: "model", panels: "measure", reference: 0, axis: "Score"},
    finding: guarded((drawn) => {
      const of = (measure: string): Estimate[] => select(drawn, {measure});
      const highest = ranked(of("checkpoint_ncb")).slice(-1);
      return say`Mean NCB is at most ${highest}, and accuracy on the neighbours is ${span(of("checkpoint_neighbours"))}${intervalClause(of("ncb_difference"), "comparison", "interval of NCB less the baseline's")}`;
    }),
    caption: "Every fact counts, not only those in a checkpoint's pool.",
    method: PAIRED,
    caveat:
      "One never-right neighbour sinks a score, so a checkpoint that always says Yes, or stops answering Yes or No, scores near zero.",
    whenAbsent: NEEDS_BASELINE,
  },
  context_kl: {
    title: "How far a context moves the first answer token, at least",
    stages,
    shows: {measure: "context_kl"},
    alsoLists: {measure: "context_mass"},
    chart: {kind: "intervals", rows: "model", panels: "context_kind", reference: 0, axis: "KL, lower bound (nats)"},
    finding: guarded((drawn, all) => {
      const mass = (side: string): Sentence => span(select(all, {measure: "context_mass", side}));
      return say`The KL divergence is at least ${span(drawn)} nats, from tokens that cover ${mass("without")} of the probability without the context and ${mass("with")} with it`;
    }),
    caption: "Each value is a lower bound. The less mass it covers, the further below the truth it may be.",
    method:
      "A server lists only the likeliest tokens. Those in both lists keep their probabilities, and the rest are merged into one on each side, which can only lower the divergence.",
    caveat:
      "The first token speaks for the answer only where a reply starts with it. A low value is a virtue only for contexts that should be ignored: new evidence ought to move the answer.",
    whenAbsent: "This needs log-probabilities with and without contexts, and these data have none.",
  },
  context_kl_gains: {
    ...differences("kl_difference", "the KL bound", "Nats"),
    title: "The KL bound less the baseline's, fact by fact",
    caveat: "A difference of two lower bounds is no bound on the difference. Read it with the mass covered.",
    whenAbsent: "This needs a baseline, and log-probabilities with and without contexts.",
  },
  answer_change: {
    title: "How often a context changes the answer",
    stages,
    shows: {measure: "answer_change"},
    alsoLists: {measure: "change_difference"},
    chart: {kind: "intervals", rows: "model", panels: "context_kind", axis: "Answers changed"},
    finding: guarded((drawn) => say`A context changes ${span(drawn)} of the greedy answers`),
    caption: "This needs no log-probabilities.",
    method: "An answer is unchanged if the reply is the same, or its entity matches that of the question alone.",
    caveat: "Without an extractor model, two wordings of one wrong answer count as a change.",
    whenAbsent: NEEDS_CONTEXTS,
  },
  ability: {
    title: "General ability, as imported",
    stages,
    shows: {measure: "ability_score"},
    chart: {kind: "intervals", rows: "model", panels: "benchmark", axis: "Score"},
    finding: (drawn) => {
      const benchmarks = [...new Set(drawn.map(({by}) => by.benchmark))];
      return say`The imported scores are ${clauses(benchmarks.map((benchmark) => [`on ${benchmark}`, select(drawn, {benchmark})]))}.`;
    },
    caption: "These scores were measured elsewhere. An n of 0 means that none was given.",
    method: "Each is shown as it stands in the table ability_scores.",
    caveat: "A total says nothing of single items, so there is no paired interval.",
    whenAbsent:
      "No general-ability scores are imported. A table ability_scores, with model, benchmark and percent, adds them.",
  },
};
