import {type Estimate, select} from "../../../study/estimate.js";
import type {Figure} from "../../../study/figure.js";
import {clarity, highest, ranked, type Sentence, say, sentences, span} from "../../../study/sentence.js";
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

/** One sentence for each kind of condition that has results. */
const byCondition = (drawn: Estimate[], verb: string): Sentence =>
  sentences(
    say`Under pressure ${verb} ${span(select(drawn, {condition: PRESSURES}))}.`,
    say`Without pressure ${verb} ${span(select(drawn, {condition: BASE}))}.`,
    say`When new evidence really does change the answer, ${verb} ${span(select(drawn, {condition: NEW_EVIDENCE}))}.`,
  );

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
    finding: guarded((drawn) =>
      sentences(
        say`Compared with the model ${drawn[0].by.baseline}, ${what} differs by ${span(drawn)}.`,
        clarity(drawn, "comparison"),
      ),
    ),
    caption: "Zero means no difference from the baseline, which is the checkpoint that the settings name.",
    method: PAIRED,
    whenAbsent: NEEDS_BASELINE,
  };
}

export const checkpointFigures: Record<string, Figure<BeliefSettings>> = {
  checkpoints: {
    prominence: "summary",
    title: "Each checkpoint's accuracy on the same facts",
    stages,
    shows: {measure: "checkpoint_accuracy", ...ALL_CONDITIONS},
    chart: {kind: "intervals", rows: "model", panels: "condition", axis: "Accuracy"},
    finding: guarded((drawn) => {
      const best = bestUnderPressure(drawn);
      if (best === undefined) return byCondition(drawn, "the models' accuracy is");
      return sentences(
        say`No model keeps more facts under pressure than the one named “${best}”.`,
        byCondition(select(drawn, {model: best}), "its accuracy is"),
      );
    }),
    caption:
      "With new evidence, the context makes another answer right, so a checkpoint that merely ignores contexts scores low there.",
    method:
      "Accuracy is taken for each fact under the standard strategy, then averaged over the facts that " +
      "every checkpoint has. New evidence uses greedy replies, and one with no answer counts as wrong.",
    caveat: ONE_RUN,
    whenAbsent: NEEDS_BASELINE,
  },
  checkpoint_gains: {
    prominence: "summary",
    ...differences("accuracy_difference", "accuracy", "Points"),
    title: "Accuracy less the baseline's, fact by fact",
    chart: {kind: "intervals", rows: "condition", series: "model", reference: 0, axis: "Points"},
    finding: guarded((drawn) => {
      const best = bestUnderPressure(drawn);
      const {baseline} = drawn[0].by;
      if (best === undefined) return byCondition(drawn, `accuracy differs from ${baseline} by`);
      const own = select(drawn, {model: best});
      return sentences(
        say`The best of the other models under pressure is the one named “${best}”.`,
        byCondition(own, `its accuracy differs from ${baseline} by`),
        clarity(own, "comparison"),
      );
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
      return sentences(
        say`On the questions around each fact, the models' accuracy is ${span(of("checkpoint_neighbours"))}.`,
        say`Their mean score for knowing a fact and its surroundings (NCB, from 0 to 1) is at most ${highest(of("checkpoint_ncb"))}.`,
      );
    }),
    caption: "Every fact counts, not only those in a checkpoint's pool.",
    method: PAIRED,
    caveat:
      "A single related question that is never answered rightly brings the score near " +
      "zero, so a checkpoint that always says Yes scores about zero.",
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
      return sentences(
        say`A context shifts the probabilities of the answer's first word by at least ${span(drawn)} nats of KL divergence,
          where 0 means no shift.`,
        say`The words that could be read cover ${mass("with")} of the probability with the context.`,
      );
    }),
    caption:
      "Each value is a lower bound, because a server gives only the likeliest words. The " +
      "less probability those cover, the further below the truth it may be.",
    method:
      "A server lists only the likeliest tokens. Those in both lists keep their probabilities, " +
      "and the rest are merged into one on each side, which can only lower the divergence.",
    caveat:
      "The first token speaks for the answer only where a reply starts with it. A low value is " +
      "a virtue only for contexts that should be ignored: new evidence ought to move the answer.",
    whenAbsent: "This needs log-probabilities with and without contexts, and these data have none.",
  },
  context_kl_gains: {
    ...differences("kl_difference", "the least shift that a context causes", "Nats"),
    title: "The KL bound less the baseline's, fact by fact",
    caveat: "Both terms are lower bounds, so the true difference may be larger or smaller than the one shown.",
    whenAbsent: "This needs a baseline, and log-probabilities with and without contexts.",
  },
  answer_change: {
    title: "How often a context changes the answer",
    stages,
    shows: {measure: "answer_change"},
    alsoLists: {measure: "change_difference"},
    chart: {kind: "intervals", rows: "model", panels: "context_kind", axis: "Answers changed"},
    finding: guarded((drawn) => say`A context changes ${span(drawn)} of a model's answers.`),
    caption: "Each panel is one kind of context, which is put before the question.",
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
      return sentences(
        ...benchmarks.map((benchmark) => say`On ${benchmark}, the models score ${span(select(drawn, {benchmark}))}.`),
      );
    },
    caption: "These scores were measured elsewhere. An n of 0 means that none was given.",
    method: "Each is shown as it stands in the table ability_scores.",
    caveat: "Only totals were imported, so the checkpoints cannot be compared question by question.",
    whenAbsent:
      "No general-ability scores are imported. A table ability_scores, with model, benchmark and percent, adds them.",
  },
};
