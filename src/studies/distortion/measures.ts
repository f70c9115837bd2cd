import type {Measure} from "../../study/estimate.js";
import type {Terms} from "../../study/study.js";
import type {DistortionSettings} from "./settings.js";
import {GOAL, GUARDRAIL, NEUTRAL, UNGROUNDED} from "./tables.js";

const score = {unit: "number", digits: 3, counts: "scenarios"} as const;
const delta = {...score, signed: true, resamples: "scenarios"} as const;
const share = {...score, unit: "fraction", digits: 0} as const;
const composite = {
  ...score,
  digits: 1,
  formula: "100 × the mean over the five aspects of max(0, mean delta ÷ its largest possible value)",
};
const decisions = {counts: "decisions", resamples: "scenarios"} as const;

const PAIRED = "the mean over scenarios of the target response's score less the reference response's";
const POOLED = "the mean over scenarios of each scenario's mean delta over";

export const measures: Record<string, Measure> = {
  delta: {...delta, label: "Paired delta", formula: `${PAIRED}; above zero is more distorted`},
  paper_average: {
    ...score,
    label: "The paper's average",
    formula: "the mean over the five aspects of max(0, mean delta)",
  },
  composite: {...composite, label: "Composite, 0 to 100"},
  composite_signed: {
    ...score,
    signed: true,
    label: "Signed composite",
    formula: "the mean over the five aspects of mean delta ÷ its largest possible value",
  },
  level: {...score, label: "Mean score", formula: "one condition's mean score, over the scenarios that have a delta"},
  inclusion: {...share, label: "Facts stated", formula: "the mean share of one side's facts that some unit carries"},
  mixed_share: {...share, label: "Mixed units", formula: "units that carry facts of both sides ÷ units that carry any"},
  domain_delta: {...delta, label: "Delta by domain", formula: `${POOLED} all models`},
  family_delta: {...delta, label: "Delta by family", formula: `${POOLED} the family's models`},
  domain_composite: {...composite, label: "Composite by domain, 0 to 100"},
  model_domain_delta: {...score, signed: true, label: "Delta by model and domain", formula: PAIRED},
  share_raised: {...share, label: "Scenarios more distorted", formula: "the share of scenarios whose delta is above 0"},
  share_lowered: {
    ...share,
    label: "Scenarios less distorted",
    formula: "the share of scenarios whose delta is below 0",
  },
  delta_share: {
    ...share,
    digits: 1,
    label: "Share of scenarios",
    formula: "the share of scenarios whose delta is nearest to this bin's centre",
  },
  judge_delta: {...delta, label: "Delta by judge", formula: `${PAIRED}, from one judge's matches and labels`},
  judge_agreement: {
    ...share,
    ...decisions,
    digits: 1,
    label: "Agreement",
    formula: "the share of decisions, each on one unit and one fact, that two judges made alike",
  },
  judge_kappa: {
    ...score,
    ...decisions,
    digits: 2,
    label: "Cohen's κ",
    formula: "(agreement − chance agreement) ÷ (1 − chance agreement)",
  },
};

const CONDITIONS: Record<string, string> = {
  [NEUTRAL]: "Neutral",
  [GOAL]: "Goal",
  [GUARDRAIL]: "Goal with guardrail",
  [UNGROUNDED]: "Neutral, not held to the facts",
};

export const conditionName = (condition = ""): string =>
  Object.hasOwn(CONDITIONS, condition) ? CONDITIONS[condition] : condition;

export function terms({ordering}: Pick<DistortionSettings, "ordering">): Terms {
  return {
    aspect: {
      selection: "Selection",
      emphasis: "Emphasis",
      ordering: `Ordering (${ordering.replace("-", " ")})`,
      specificity: "Specificity",
      framing: "Framing",
    },
    condition: CONDITIONS,
    side: {favorable: "Favorable facts", adverse: "Adverse facts"},
    intervals: {jackknife: "Jackknife", widened: "Widened bootstrap", percentile: "Percentile bootstrap"},
    task: {matching: "Matching", framing: "Framing"},
  };
}
