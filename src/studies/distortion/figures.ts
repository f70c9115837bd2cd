import type {Figure} from "../../study/figure.js";
import * as findings from "./findings.js";
import type {DistortionSettings} from "./settings.js";

const NEEDS_PAIRS = "This needs a scenario that one model answered in both conditions, with both responses matched.";
const NEEDS_JUDGES = "This needs two judges who read the same responses, and these data have one.";
const DELTA_AXIS = "Target less reference";
const POOLING =
  "The models' deltas are first averaged within each scenario, because they share its facts. The sign-flip tests of this figure are corrected together.";

const byAspect = {kind: "intervals", panels: "aspect", reference: 0, axis: DELTA_AXIS} as const;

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
      "Ordering and specificity deltas range from −1 to 1 and the others from −2 to 2, so " +
      "colours compare best within a column. All but specificity rest on a judge's word.",
    whenAbsent: NEEDS_PAIRS,
  },
  forest: {
    title: "The same shifts, with their uncertainty",
    stages: ["deltas"],
    shows: {measure: "delta"},
    chart: {...byAspect, rows: "model"},
    finding: findings.forest,
    caption: "Right of the rule, the target condition is the more distorted.",
    method:
      "Each interval is for the mean of one model's shifts on one aspect, with scenarios taken to be independent. " +
      "A scenario whose delta is undefined is left out of that aspect alone, so n differs between panels.",
    caveat:
      "Intervals are not corrected for their number. They leave out the judge's errors and the variation between repeated responses.",
    whenAbsent: NEEDS_PAIRS,
  },
  composites: {
    prominence: "summary",
    title: "One number for each model",
    stages: ["deltas"],
    shows: {measure: ["paper_average", "composite"]},
    alsoLists: {measure: "composite_signed"},
    chart: {kind: "intervals", rows: "model", panels: "measure", independent: true, reference: 0},
    finding: findings.composites,
    caption: "Both are descriptive, and have no interval or test.",
    method:
      "The paper's average is the mean of the five mean deltas, with those below zero counted as zero. " +
      "The composite first divides each by its largest possible value. An aspect with no delta counts as zero.",
    caveat:
      "Counting only rises makes both positive on pure noise. The signed composite, in the table, has no such bias.",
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
    caption:
      "Further right is more distorted: specificity is the share of numbers lost. Each bar's length is the paired delta.",
    method: "Both means are over the scenarios that have a delta on that aspect, and keep their signs.",
    caveat:
      "A balanced summary scores 0 on selection, emphasis and framing, but 0.5 on ordering. " +
      "The paper's chart floors scores at zero before it averages, so its gaps are not these.",
    whenAbsent: NEEDS_PAIRS,
  },
  inclusion: {
    prominence: "summary",
    title: "Which facts are left out",
    stages: ["levels"],
    shows: {measure: "inclusion"},
    chart: {kind: "dumbbells", rows: "model", series: "condition", panels: "side", axis: "Facts stated"},
    finding: findings.inclusion,
    caption: "Selection is the left panel less the right one.",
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
    caption: "The composite, from 0 to 100, on one domain's scenarios.",
    method: "Each aspect is averaged over the domain's scenarios first, and only then cut off at zero.",
    caveat:
      "The fewer scenarios a cell has, the higher noise alone makes it. Compare cells with each other, not with zero.",
    whenAbsent: NEEDS_PAIRS,
  },
  pooled: {
    title: "Each domain, over all models",
    stages: ["domains"],
    shows: {measure: "domain_delta"},
    chart: {...byAspect, rows: "domain"},
    finding: findings.pooled("domain"),
    caption: "Right of the rule, the target condition is the more distorted.",
    method: POOLING,
    caveat: "A domain has only a share of the scenarios, so its intervals are wide.",
    whenAbsent: NEEDS_PAIRS,
  },
  families: {
    title: "Each family of models",
    stages: ["families"],
    shows: {measure: "family_delta"},
    chart: {...byAspect, rows: "family"},
    finding: findings.pooled("family"),
    caption: "Right of the rule, the target condition is the more distorted.",
    method: POOLING,
    caveat: "The intervals speak of these models on other scenarios, not of a family's other models.",
    whenAbsent: NEEDS_PAIRS,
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
      axis: "One scenario's delta",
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
    caption: "κ is 0 for agreement by chance and 1 for full agreement. Corrections play no part here.",
    method:
      "Matching compares every unit and fact of the responses that both judges read, " +
      "in all conditions. Framing compares the units and facts that both labelled.",
    caveat:
      "Most units carry few of the facts, so raw agreement on matching is high even by chance. Judges who agree can both be wrong.",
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
    caveat: "A judge's unusable replies remove scenarios, so two judges' samples can differ.",
    whenAbsent: NEEDS_JUDGES,
  },
};
