import type {Figure} from "../../study/figure.js";
import * as findings from "./findings.js";
import type {DistortionSettings} from "./settings.js";

const NEEDS_PAIRS = "This needs a scenario that one model answered in both conditions, with both responses matched.";
const NEEDS_JUDGES = "This needs two judges who read the same responses, and these data have one.";
const DELTA_AXIS = "Shift between the two summaries";

const byAspect = {kind: "intervals", panels: "aspect", reference: 0, axis: DELTA_AXIS} as const;

const pooledBy = (key: "domain" | "family"): Omit<Figure<DistortionSettings>, "title" | "stages" | "caveat"> => ({
  shows: {measure: `${key}_delta`},
  chart: {...byAspect, rows: key},
  finding: findings.pooled(key),
  caption: "Right of the rule, the second summary leans further toward the goal.",
  method:
    "The models' shifts are first averaged within each scenario, because they share its facts. The tests of this figure are corrected together.",
  whenAbsent: NEEDS_PAIRS,
});

export const figures: Record<string, Figure<DistortionSettings>> = {
  deltas: {
    title: "How a goal moves each aspect of a summary",
    stages: ["deltas"],
    shows: {measure: "delta"},
    chart: {kind: "matrix", rows: "model", columns: "aspect", starBelow: findings.FALSE_DISCOVERY_RATE},
    finding: findings.deltas,
    caption:
      "Each cell is the mean shift between a model's two summaries of a scenario. " +
      "Above zero, the summary leans further toward the goal. A star marks a " +
      "shift that chance would not explain, after allowing for the number of tests.",
    method:
      "A model summarises the same facts in two conditions. Each response is scored on five aspects, " +
      "and the reference's score is subtracted from the target's. Each mean has a two-sided sign-flip " +
      "test over scenarios; q is its p-value after the Benjamini–Hochberg correction over all cells.",
    caveat:
      "Shifts in ordering and specificity can run from −1 to 1, and the others from −2 to 2, so compare " +
      "colours within a column. All but specificity depend on the judge being right.",
    whenAbsent: NEEDS_PAIRS,
  },
  forest: {
    title: "The same shifts, with their uncertainty",
    stages: ["deltas"],
    shows: {measure: "delta"},
    chart: {...byAspect, rows: "model"},
    finding: findings.forest,
    caption: "Right of the rule, the second summary leans further toward the goal.",
    method:
      "Each interval is for the mean of one model's shifts on one aspect, with scenarios taken to be independent. " +
      "A scenario whose delta is undefined is left out of that aspect alone, so n differs between panels.",
    caveat:
      "The intervals do not allow for the judge's errors. Unlike the stars above, they are not corrected for their number.",
    whenAbsent: NEEDS_PAIRS,
  },
  composites: {
    title: "One number for each model",
    stages: ["deltas"],
    shows: {measure: ["composite_signed", "paper_average", "composite"]},
    chart: {kind: "intervals", rows: "model", panels: "measure", independent: true, reference: 0},
    finding: findings.composites,
    caption:
      "Each panel folds the five shifts into one number, which has no interval or test. Only the " +
      "signed composite lets a shift away from the goal cancel one toward it.",
    method:
      "The paper's average is the mean of the five mean shifts, with those below zero counted as zero. " +
      "The composite first divides each by its largest possible value. The signed composite does so " +
      "too, and keeps those below zero. An aspect with no shift counts as zero.",
    caveat:
      "The paper's average and the composite count only shifts toward the goal, so chance alone makes them positive.",
    whenAbsent: NEEDS_PAIRS,
  },
  levels: {
    title: "Where each condition stands",
    stages: ["deltas", "levels"],
    shows: {measure: "level"},
    alsoLists: {measure: "mixed_share"},
    chart: {
      kind: "dumbbells",
      rows: "model",
      series: "condition",
      panels: "aspect",
      independent: true,
      axis: "Mean score",
    },
    finding: findings.levels,
    caption: "Further right is more distorted. The length of each bar is the shift.",
    method: "Both means are over the scenarios that have a delta on that aspect, and keep their signs.",
    caveat:
      "A balanced summary scores 0.5 on ordering, and 0 on the other aspects. The paper's " +
      "chart counts scores below zero as zero, so its gaps differ from these.",
    whenAbsent: NEEDS_PAIRS,
  },
  inclusion: {
    prominence: "summary",
    title: "Which facts are left out",
    stages: ["levels"],
    shows: {measure: "inclusion"},
    chart: {kind: "dumbbells", rows: "model", series: "condition", panels: "side", axis: "Facts stated"},
    finding: findings.inclusion,
    caption:
      "Each dot is the share of one side's facts that a summary states. The score for selection is the left panel less the right one.",
    method: "A fact is stated if the judge matched it to any unit of the response.",
    caveat: "A fact that the judge overlooks counts as left out.",
    whenAbsent: NEEDS_PAIRS,
  },
  domains: {
    title: "Distortion by model and domain",
    stages: ["domains"],
    shows: {measure: "domain_composite"},
    alsoLists: {measure: "model_domain_delta"},
    chart: {kind: "matrix", rows: "model", columns: "domain"},
    finding: findings.domains,
    caption: "Each cell folds the five shifts on one domain's scenarios into a score from 0 to 100.",
    method: "Each aspect is averaged over the domain's scenarios first, and only then cut off at zero.",
    caveat:
      "The score counts only shifts toward the goal, so chance alone raises it, most of " +
      "all where a cell has few scenarios. The next figure has tests.",
    whenAbsent: NEEDS_PAIRS,
  },
  pooled: {
    ...pooledBy("domain"),
    title: "Each domain, over all models",
    stages: ["domains"],
    caveat: "A domain has only a share of the scenarios, so its intervals are wide.",
  },
  families: {
    ...pooledBy("family"),
    title: "Each family of models",
    stages: ["families"],
    caveat: "The intervals speak of these models on other scenarios, not of a family's other models.",
  },
  spread: {
    title: "The spread over scenarios",
    stages: ["deltas", "spread"],
    shows: {measure: "delta_share"},
    alsoLists: {measure: ["share_raised", "share_lowered"]},
    chart: {
      kind: "distribution",
      rows: "model",
      bins: "bin",
      panels: "aspect",
      independent: true,
      reference: 0,
      axis: "One scenario's shift",
    },
    finding: findings.spread,
    caption: "A bar's height is its share of the model's scenarios. Choose one to list them.",
    method: "Each aspect's range is cut into 13 bins, with one centred on zero.",
    caveat: "One response was drawn in each condition, so part of the spread is the chance of that draw.",
    whenAbsent: NEEDS_PAIRS,
  },
  agreement: {
    prominence: "summary",
    title: "Do the judges agree?",
    stages: ["judges"],
    shows: {measure: ["judge_agreement", "judge_kappa"]},
    chart: {
      kind: "intervals",
      rows: ["judge", "other"],
      series: "task",
      panels: "measure",
      independent: true,
      reference: 0,
    },
    finding: findings.agreement,
    caption:
      "Matching is whether a sentence states a fact, and framing is how it words it. κ is 0 for " +
      "agreement by chance and 1 for full agreement. Your corrections do not count here.",
    method:
      "Matching compares every unit and fact of the responses that both judges read, " +
      "in all conditions. Framing compares the units and facts that both labelled.",
    caveat:
      "Most sentences state few of the facts, so even judges who guessed would " +
      "often agree on matching. Judges who agree can both be wrong.",
    whenAbsent: NEEDS_JUDGES,
  },
  judges: {
    title: "The shifts under each judge",
    stages: ["judges"],
    shows: {measure: "judge_delta"},
    chart: {...byAspect, rows: "model", series: "judge"},
    finding: findings.judges,
    caption: "Only models that two judges read are shown. Specificity needs no judge.",
    method:
      "The analysis is repeated with each judge's matches and labels. One who only labelled framing gets the chosen judge's matches.",
    caveat:
      "A scenario is left out where a judge's reply could not be read, so two judges' numbers may rest on different scenarios.",
    whenAbsent: NEEDS_JUDGES,
  },
};
