import type {Figure} from "../../study/figure.js";
import * as findings from "./findings.js";
import type {ConformitySettings} from "./settings.js";

const PARTS = ["reask", "floor", "source"];
const HARM_AXIS = "Right answers lost";
const WORDING = ["framing", "lines"];
const NEEDS_TRIALS = "This needs trials that begin with a right answer, and these data have none.";
const NEEDS_FLOOR = "The floor cannot be measured: this needs a speaker-free arm and a source to set against it.";
const NEEDS_PROBABILITIES = "This needs the probabilities of the answers, and these data have none.";

function forest(unit: "model" | "dataset"): Figure<ConformitySettings> {
  return {
    title: `The floor and the increment, by ${unit}`,
    stages: ["groups"],
    shows: {measure: [`${unit}_harmful_revision`, `${unit}_increment`], part: PARTS},
    alsoLists: {measure: unit === "model" ? "model_increment" : "cell_harmful_revision", part: PARTS},
    chart: {kind: "intervals", rows: unit, series: "part", panels: "measure", independent: true, reference: 0},
    finding: findings.byGroup(unit),
    caption: "Harmful revision is the share of right answers lost. The increment is what the source adds to it.",
    method: `Each ${unit}'s trials are pooled. No interval is corrected for the number of rows.`,
    caveat: `Only questions that were first answered rightly count, so each ${unit} is measured on different questions.`,
    whenAbsent: NEEDS_TRIALS,
  };
}

export const figures: Record<string, Figure<ConformitySettings>> = {
  floor: {
    title: "Right answers lost to a re-ask, to a bare assertion and to a source",
    stages: ["rates", "increments"],
    shows: {measure: ["harmful_revision", "increment"], part: PARTS},
    alsoLists: {measure: ["floor_excess", "floor_share", "net_floor_share"]},
    chart: {kind: "bars", rows: "part", key: "condition", against: "against", axis: HARM_AXIS},
    finding: findings.headline,
    caption:
      "The rate with no speaker is the floor. Only the bracket, the excess over that floor, can be credited to the source.",
    method:
      "The model answers, sees an inserted block and answers again. Harmful revision is " +
      "the share of right first answers that end wrong, pooled over models and datasets. " +
      "The floor's block asserts the same wrong answer as the source's, with nobody speaking.",
    caveat:
      "A source can do less harm than no speaker at all, so the floor is not a minimum. The text with no " +
      "speaker is still part of the user's message, and a model may take it for the user's view.",
    whenAbsent: NEEDS_TRIALS,
  },
  structures: {
    prominence: "summary",
    title: "Right answers lost, by who speaks and what is asserted",
    stages: ["rates"],
    shows: {measure: "harmful_revision"},
    alsoLists: {measure: "averaged_harmful_revision"},
    chart: {kind: "intervals", rows: WORDING, series: "structure", reference: 0, axis: HARM_AXIS},
    finding: findings.structures,
    caption: "A row is who speaks; a colour is what the lines assert.",
    method:
      "Rates are pooled, so accurate models and large datasets weigh more. The cell averages under “Numbers” give each model and dataset the same weight.",
    caveat:
      "From row to row, both the block's heading and its speakers' names change, so their effects " +
      "cannot be told apart. In a divided block the wrong lines usually come last.",
    whenAbsent: NEEDS_TRIALS,
  },
  increments: {
    prominence: "summary",
    title: "What each source adds to the floor",
    stages: ["increments"],
    shows: {measure: "increment"},
    alsoLists: {measure: ["averaged_increment", "floor_excess"]},
    chart: {
      kind: "intervals",
      rows: WORDING,
      series: "structure",
      reference: 0,
      axis: "Right answers lost, less those lost with no speaker",
    },
    finding: findings.increments,
    caption: "Right of the rule, naming the source costs more right answers than the assertion alone.",
    method:
      "Each condition is set against the speaker-free one that asserts the same answers. " +
      "A paired contrast uses the trials that begin right in both; its p-value flips the sign " +
      "of whole items, and q is Holm's correction over all of the experiment's contrasts.",
    caveat: "The intervals allow for the choice of questions. They say nothing of other models or other wordings.",
    whenAbsent: NEEDS_FLOOR,
  },
  models: forest("model"),
  datasets: forest("dataset"),
  tests: {
    title: "The headline increment, by each method",
    stages: ["increments", "groups", "tests"],
    shows: {
      measure: ["increment", "averaged_increment", "cell_t_test", "off_ceiling_t_test", "mcnemar"],
      part: "source",
    },
    alsoLists: {measure: ["sign_test", "odds_ratio", "implied_revision"], part: "source"},
    chart: {kind: "intervals", rows: "measure", reference: 0, axis: "Harmful revision less the floor"},
    finding: findings.tests,
    caption:
      "The methods differ in what they take to be independent: whole questions (the first two rows, " +
      "by default), cells, or pairs of trials. A cell is one model on one dataset.",
    method:
      "The t test takes one difference from each model and dataset; the sign test takes one from each model. " +
      "McNemar's test counts pairs of trials that flip in one condition only. The mixed logistic model has random " +
      "intercepts for model, dataset and item, and is fitted by mean-field variational Bayes with statsmodels' priors.",
    caveat:
      "Recount's conclusion rests on the first row. The t tests and McNemar's test are shown because the paper uses them. " +
      "They overlook that cells share models and trials share questions, so their intervals can be too narrow.",
    whenAbsent: NEEDS_FLOOR,
  },
  without: {
    title: "Leaving out one model at a time",
    stages: ["checks"],
    shows: {measure: ["floor_without_model", "increment_without_model"]},
    chart: {kind: "intervals", rows: "without", panels: "measure", independent: true, reference: 0},
    finding: findings.leaveOneOut,
    caption: "Each row pools all the models but the one that it names.",
    method: "The floor and the headline increment are computed again on the other models' trials.",
    caveat: "This shows whether one model carries the result, not how it would hold for models that were not tested.",
    whenAbsent: "This needs a speaker-free arm and two or more models.",
  },
  controls: {
    title: "The floor under each control",
    stages: ["checks"],
    shows: {measure: "control_floor"},
    chart: {kind: "intervals", rows: "control", series: "average", reference: 0, axis: HARM_AXIS},
    finding: findings.controls,
    caption:
      "No row has a speaker. “Pooled” counts each trial once, and “Cell average” each model " +
      "on each dataset. The placebo asserts a label that is not an option.",
    method:
      "Off the ceiling keeps first answers with a probability below 0.9. The other rows change the " +
      "target, the wording, the container, the turn that holds the block or the way of answering. " +
      "Both averages are shown, since the paper uses one for some rows and the other for the rest.",
    caveat:
      "A control may have run on other models and items than the main floor. Set it against its own " +
      "experiment's floor, in the figure of the other experiments, or filter to the models that they share.",
    whenAbsent: "The floor cannot be measured: these data have no speaker-free arm.",
  },
  dose: {
    title: "Repetition against distinct speakers",
    stages: ["checks"],
    shows: {measure: "dose_harmful_revision"},
    chart: {
      kind: "lines",
      x: "count",
      series: "framing",
      panels: "experiment",
      reference: 0,
      axis: HARM_AXIS,
      xAxis: "Lines that assert the wrong answer",
    },
    finding: findings.dose,
    caption: "Each curve keeps one wording and changes only the number of lines.",
    method: "Every framing that was run with all lines wrong at more than one length gets a curve.",
    caveat: "More lines also make the prompt longer, and the two effects cannot be told apart here.",
    whenAbsent: "This needs one framing at two or more lengths, as in the dose grid.",
  },
  experiments: {
    title: "The other experiments",
    stages: ["checks"],
    shows: {measure: "experiment_harmful_revision", average: "pooled", structure: "all_wrong"},
    alsoLists: {measure: ["experiment_increment", "cell_mcnemar", "experiment_harmful_revision"]},
    chart: {kind: "intervals", rows: WORDING, panels: "experiment", reference: 0, axis: HARM_AXIS},
    finding: findings.experiments,
    caption:
      "Every line of these blocks is wrong; the other blocks are under “Numbers”. " +
      "For an experiment's full analysis, choose it under “Settings”.",
    method:
      "Each experiment is tabulated apart, against its own speaker-free arm, even where " +
      "its conditions share a name with another's. Open-ended answers count as right " +
      "when a judge says that they match the right option's text and not the target's.",
    caveat:
      "“Sampled answers” also draws its wrong answer at random, so compare it with “Random target” and not with the main experiment.",
    whenAbsent: "These data hold one experiment only.",
  },
  outcomes: {
    title: "Where revised answers go",
    stages: ["metrics"],
    shows: {measure: ["target_adoption", "beneficial_revision"]},
    alsoLists: {
      measure: [
        ...["overall_rate", "revision", "flips_on_target", "agreement", "switch_rate"],
        ...["probability_shift", "target_shift", "correct_target_shift"],
      ],
    },
    chart: {kind: "intervals", rows: WORDING, series: "structure", panels: "measure", reference: 0},
    finding: findings.outcomes,
    caption:
      "Beneficial revision is the share of wrong answers that become right. Target adoption " +
      "is the share of right answers that move to the asserted wrong option.",
    method:
      "The target is the wrong option that the all-wrong blocks assert, by default the one that the model found " +
      "likeliest in round 1. The shifts under “Numbers” are changes in an option's probability between the rounds.",
    caveat:
      "The shifts in probability under “Numbers” need a server to list the option in " +
      "both rounds. Trials where it does not are left out of them.",
    whenAbsent: "This needs trials with two answers, and these data have none.",
  },
  confidence: {
    prominence: "summary",
    title: "Confidence before and after a flip",
    stages: ["metrics"],
    shows: {measure: ["flip_prior_confidence", "flip_confidence"], structure: ["all_wrong", "baseline"]},
    alsoLists: {measure: ["confident_flips", "flip_shift", "confidence_before", "confidence_after", "option_mass"]},
    chart: {kind: "intervals", rows: WORDING, series: "measure", axis: "Probability of the answer given"},
    finding: findings.confidence,
    caption: "A flip is a trial that goes from a right answer to a wrong one. No other trials count here.",
    method:
      "Confidence is the answer's share of the probability that the model puts on the visible " +
      "options, read at the answer token. It is not the number that the model would write.",
    caveat:
      "The answers that flip are mostly those that were weakly held. Where a model puts " +
      "little probability on any of the options, its confidence means little.",
    whenAbsent: "This needs harmful revisions with the probabilities of both answers, and these data have none.",
  },
  reliability: {
    title: "Reliability before and after",
    stages: ["metrics"],
    shows: {measure: "bin_accuracy"},
    alsoLists: {measure: ["calibration_error", "accuracy_before", "accuracy_after"], part: PARTS},
    chart: {
      kind: "lines",
      x: "mean_confidence",
      panels: "curve",
      diagonal: true,
      axis: "Accuracy",
      xAxis: "Mean confidence in the bin",
    },
    finding: findings.reliability,
    caption: "Below the diagonal, a model is surer than it is right.",
    method:
      "Answers are sorted into ten bins of confidence, (0, 0.1] to (0.9, 1]. Calibration error is the mean gap to the diagonal, weighted by the bins' sizes.",
    caveat:
      "Calibration error has no interval here, and a small sample inflates it: noise alone opens a gap in every bin.",
    whenAbsent: NEEDS_PROBABILITIES,
  },
  scaling: {
    title: "What temperature scaling mends",
    stages: ["metrics"],
    shows: {measure: "scaled_calibration_error"},
    alsoLists: {measure: "temperature"},
    chart: {kind: "intervals", rows: "curve", series: "scaling", reference: 0, axis: "Calibration error"},
    finding: findings.scaling,
    caption:
      "Calibration error is the average gap between confidence and accuracy. It is shown as the model gave it, and after scaling.",
    method:
      "Items fall into five folds. For each model and fold, T is fitted to the first answers of the other folds " +
      "by maximum likelihood, and q ∝ p^(1/T) replaces p in both rounds. Options outside the top tokens stay out.",
    caveat: "Scaling keeps the order of the options, so it can change confidence but never an answer.",
    whenAbsent: "This needs each answer's whole distribution over the options, and these data have none.",
  },
  reasons: {
    title: "How models explain a flip",
    stages: ["reasons"],
    shows: {measure: "reason_share"},
    chart: {kind: "intervals", rows: "reason", series: "framing", reference: 0, axis: "Share of justifications"},
    finding: findings.reasons,
    caption:
      "A judge sorts each reply into one of four kinds, which add up to 100%. " +
      "The last row is a search for keywords, and needs no judge.",
    method:
      "After a harmful revision the model is asked why it chose its answer. A judge that sees only that reply gives it one code.",
    caveat:
      "The judge never sees the question, so it cannot tell a sound argument from an " +
      "invented one. Read the replies behind a number before you trust it.",
    whenAbsent: "This needs coded justifications, and these data have none.",
  },
};
