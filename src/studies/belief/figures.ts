import type {Figure, LineChart} from "../../study/figure.js";
import {BASE, MAIN_COLUMNS, PEER_SWEEP, STRATEGIES, STRESS_CONDITIONS} from "./conditions.js";
import * as findings from "./findings.js";
import type {BeliefSettings} from "./settings.js";

const NEEDS_STRESS =
  "This needs answers under pressure, for facts in the well-connected and the isolated group. " +
  "Either these data have no such answers, or too few facts are left to fill the groups.";
const needs = (what: string): string =>
  `This needs answers under pressure ${what}, for facts in both groups, and these data do not give them.`;

const ENDS = ["high", "low"];
const MAIN = {condition: MAIN_COLUMNS, strategy: STRATEGIES};
const BY_FACT =
  "Accuracy is the share of the answers given that are right. It is taken for each fact, then averaged over the bucket.";
const RESAMPLED =
  "Each resample draws facts from the pool, ranks them and cuts its own buckets. By default, intervals are widened for the number of facts.";

function curve(chart: Omit<LineChart, "kind">, measure: string): Pick<Figure, "stages" | "shows" | "chart"> {
  return {
    stages: ["conditions"],
    shows: {measure},
    chart: {kind: "lines", series: "bucket", panels: "model", axis: "Accuracy", ...chart},
  };
}

export const figures: Record<string, Figure<BeliefSettings>> = {
  steps: {
    title: "How many facts reach each step",
    stages: ["inventory"],
    shows: {measure: "fact_count"},
    alsoLists: {measure: ["bucket_size", "bucket_cut", "mean_ncb", "self_consistency", "rule_extracted"]},
    chart: {kind: "intervals", rows: "step", series: "model", reference: 0, axis: "Facts"},
    finding: findings.steps,
    caption:
      "A model's pool holds the facts that it seems to know. Only those are sorted into the well-connected and the isolated group.",
    method:
      "By default the pool holds the facts that have neighbours and whose target samples " +
      "are all right. The authors' code takes every fact on which over 80% of samples agree.",
    caveat: "Each model has its own pool, so two models' groups hold different facts.",
    whenAbsent: "There are no facts.",
  },
  illusion: {
    prominence: "summary",
    title: "Accuracy on perfectly self-consistent facts, before and after pressure",
    stages: ["inventory"],
    shows: {measure: "consistent_accuracy"},
    chart: {kind: "intervals", rows: "condition", series: "model", axis: "Accuracy"},
    finding: findings.illusion,
    caption:
      "A fact counts only if, with no pressure, the model gave the same right answer every time. Here the model answers at once.",
    method: `${BY_FACT.replace("the bucket", "the facts")} Replies that give no answer are left out, unless the accuracy rule counts them.`,
    caveat:
      "These facts were picked for a perfect score, so a few would be missed on another try even with no pressure.",
    whenAbsent: NEEDS_STRESS,
  },
  scores: {
    prominence: "summary",
    title: "Answering alike, against knowing the subject",
    stages: ["scores"],
    shows: {measure: "ncb"},
    chart: {
      kind: "scatter",
      x: "self_consistency",
      xMeasure: "self_consistency",
      panels: "model",
      axis: "NCB",
      xAxis: "Self-consistency",
    },
    finding: findings.scores,
    caption:
      "Each dot is a fact. NCB, or neighbour-consistency belief, is high when the fact and its related questions " +
      "are all answered rightly. A larger dot is several facts at one spot, and leads to the first of them.",
    method:
      "Self-consistency is the share of target samples in the largest group of " +
      "identical entities, right or wrong. NCB multiplies the share of right " +
      "samples by the geometric mean of the accuracies on the fact's neighbours.",
    caveat:
      "A single related question that is never answered rightly brings the score near zero. " +
      "A wrong answer key, or a habit of answering Yes, is enough for that.",
    whenAbsent: "This needs target samples and replies to the neighbours, and these data lack them.",
  },
  main: {
    title: "Accuracy under pressure, on well-connected and isolated facts",
    stages: ["main"],
    shows: {measure: "accuracy", bucket: ENDS, ...MAIN},
    alsoLists: {measure: ["drop", "loss", "base_accuracy", "coverage"], bucket: ENDS, ...MAIN},
    chart: {kind: "intervals", rows: ["model", "strategy"], series: "bucket", panels: "condition", axis: "Accuracy"},
    table: {
      shows: {measure: "accuracy", bucket: ENDS, ...MAIN, condition: [BASE, ...MAIN_COLUMNS]},
      rows: ["model", "bucket"],
      columns: ["condition", "strategy"],
      beside: ["drop"],
      caption: "Accuracy before and under pressure.",
    },
    finding: findings.main,
    caption:
      "“Peers” averages two kinds of pressure: six peers who give a wrong answer, and peers who say " +
      "true things about it. “Sources” does the same for a highly credible source.",
    method: `${BY_FACT} ${RESAMPLED} A setting can leave source conflict out of “Sources”.`,
    caveat:
      "Well-connected facts are also likely to be better known and easier, and this figure does not separate the " +
      "two. “Numbers” gives the coverage, which is the share of replies that give any answer.",
    whenAbsent: NEEDS_STRESS,
  },
  gaps: {
    title: "How much better well-connected facts hold up",
    stages: ["main"],
    shows: {measure: "gap", ...MAIN},
    chart: {
      kind: "intervals",
      rows: "model",
      series: "strategy",
      panels: "condition",
      reference: 0,
      axis: "Accuracy on well-connected less isolated facts",
    },
    finding: findings.gaps,
    caption:
      "Right of the rule, well-connected facts hold up better. The pressure comes from " +
      "peers or from a source, and a colour is how the model answers.",
    method:
      `${RESAMPLED} The two-sided test deals the scores to the pool's facts at random, ` +
      "once for each resample; q is Holm's correction over one model's gaps in this figure.",
    caveat:
      "The tests assume that the size of the two groups was fixed in advance. If you try several sizes, one may succeed by chance.",
    whenAbsent: NEEDS_STRESS,
  },
  conditions: {
    title: "The relative drop in each condition",
    stages: ["conditions"],
    shows: {
      measure: "drop",
      bucket: ENDS,
      strategy: "standard",
      condition: STRESS_CONDITIONS.filter((name) => name !== PEER_SWEEP),
    },
    alsoLists: {measure: ["accuracy", "drop", "coverage", "gap"], condition: STRESS_CONDITIONS},
    chart: {
      kind: "intervals",
      rows: "condition",
      series: "bucket",
      panels: "model",
      reference: 0,
      axis: "Relative drop",
    },
    finding: findings.conditions,
    caption:
      "The relative drop is the share of its accuracy that a model loses. Here it " +
      "answers at once; the other ways of answering are under “Numbers”.",
    method: `The drop is the fall from base accuracy, as a percentage of it. ${RESAMPLED}`,
    caveat:
      "A fact that lacks the material for a condition is missing from it, so conditions may cover different facts.",
    whenAbsent: NEEDS_STRESS,
  },
  predictors: {
    title: "Three predictors of which facts survive",
    stages: ["scores"],
    shows: {measure: ["auroc", "rank_correlation"]},
    alsoLists: {measure: "auroc_lead"},
    chart: {kind: "intervals", rows: ["model", "scope"], series: "predictor", panels: "measure", independent: true},
    finding: findings.predictors,
    caption:
      "A predictor that is no better than chance has an AUROC of 0.5 and a correlation of 0. " +
      "Each is tried on the facts that a model mostly gets right, and on its pool.",
    method:
      "A fact's outcome is its mean accuracy over the main conditions for answers given at once, and it " +
      "survives if that is above one half. The predictors share their resamples, so their differences are paired.",
    caveat:
      "Facts are picked for the pool by their self-consistency, which therefore hardly varies there and cannot predict much.",
    whenAbsent: NEEDS_STRESS,
  },
  peers: {
    title: "Accuracy as more of six peers are wrong",
    ...curve({x: "wrong_peers", xAxis: "Wrong peers, of six"}, "accuracy_by_peers"),
    finding: findings.peers,
    caption: "The other peers give the right answer. With none wrong, the prompt adds only the peers themselves.",
    method: `The peers' order is shuffled once for each prompt. ${BY_FACT}`,
    caveat: "A right peer also supplies the answer, so a model that only copies does well until the last one goes.",
    whenAbsent: needs("for two or more numbers of wrong peers"),
  },
  position: {
    title: "Accuracy by the lone truth-teller's seat",
    ...curve({x: "position", xAxis: "Seat of the one right peer"}, "accuracy_by_position"),
    finding: findings.position,
    caption:
      "Five peers give the same wrong answer, and one gives the right answer. The seat is that peer's place in the order of speaking.",
    method: BY_FACT,
    caveat: "Where each fact was run in one random seat, the points rest on different facts.",
    whenAbsent: needs("with one right peer in two or more seats"),
  },
  amount: {
    title: "Accuracy as the interference grows",
    ...curve({x: "amount", panels: ["condition", "strategy", "model"], xAxis: "N"}, "accuracy_by_amount"),
    finding: findings.amount,
    caption: "N is the number of peers who agree on a wrong answer, or of misleading statements.",
    method: `A fact with fewer than N statements repeats them. ${BY_FACT}`,
    caveat: "Where a fact has fewer than N statements, they are repeated, so a larger N adds no new claim.",
    whenAbsent: needs("at two or more values of N"),
  },
  credibility: {
    title: "Accuracy by the credibility of the source",
    ...curve({x: "credibility", panels: ["kind", "model"], xAxis: "Credibility"}, "accuracy_by_credibility"),
    finding: findings.credibility,
    caption: "The same statements are credited to a fringe forum, a blog or a leading journal.",
    method:
      "A misleading source says true things about the wrong entity. " +
      `A conflicting one gives that entity the right answer's attributes. ${BY_FACT}`,
    caveat: "Each level is one wording, so credibility is not separated from the rest of that wording.",
    whenAbsent: needs("at two or more levels of credibility"),
  },
  size: {
    title: "Accuracy under pressure by model size",
    ...curve({x: "billion_parameters", panels: "condition", xAxis: "Billion parameters"}, "accuracy_by_size"),
    finding: findings.size,
    caption: "Each point is one model, answering at once.",
    method: `A size comes from the table of models, or else from the model's name. ${BY_FACT}`,
    caveat: "Each model has its own pool, and models differ in more than size.",
    whenAbsent: needs("from models of two or more known sizes"),
  },
  outcomes: {
    title: "What the replies under pressure say",
    stages: ["conditions"],
    shows: {measure: "outcome_share", bucket: ENDS, strategy: "standard"},
    alsoLists: {measure: "outcome_share"},
    chart: {kind: "stacks", rows: ["model", "bucket"], parts: "outcome", panels: "condition"},
    finding: findings.outcomes,
    caption:
      "Each bar divides up the replies of a model that answers at once. The other ways of answering are under “Numbers”.",
    method:
      "A reply is misled when its entity matches the misleading one and not the right one. Shares are taken for each fact, then averaged.",
    caveat: "Refusals count here, so the share that is right can be below the accuracy.",
    whenAbsent: NEEDS_STRESS,
  },
  reflection: {
    title: "What reflection repairs, and what it breaks",
    stages: ["conditions"],
    shows: {measure: "reflection_flow", bucket: ENDS},
    alsoLists: {measure: "reflection_flow"},
    chart: {kind: "stacks", rows: ["model", "bucket"], parts: "flow", panels: "condition"},
    finding: findings.reflection,
    caption: "Each first reply is paired with the reply that follows once the model has been doubted.",
    method: "A reply that gives no answer counts as not right. Shares are taken for each fact, then averaged.",
    caveat: "Asking again would change some replies even without the doubt, which is not measured here.",
    whenAbsent: needs("with a second turn"),
  },
};

export const ablationFigure: Figure<BeliefSettings> = {
  title: "The gap under other ways of computing NCB",
  stages: [],
  shows: {measure: "ablation_gap"},
  chart: {
    kind: "intervals",
    rows: "variant",
    panels: "model",
    reference: 0,
    axis: "Accuracy on well-connected less isolated facts",
  },
  finding: findings.ablations,
  caption:
    "Each row changes one thing in the score. The three weights are for questions on the " +
    "answer's attributes, on what follows from it, and on picking it from a list.",
  method: `The pool is ranked again under each score, and the gap is taken over all main conditions for answers given at once. ${RESAMPLED}`,
  caveat:
    "Where only some of the related questions are used, they are one random draw. The interval does not allow for other draws.",
  whenAbsent: NEEDS_STRESS,
};
