import type {Measure} from "../../../study/estimate.js";
import type {Terms} from "../../../study/study.js";

const overFacts = {counts: "facts", resamples: "facts"} as const;
const share = {...overFacts, unit: "fraction", digits: 1} as const;
const number = {...overFacts, unit: "number", digits: 3} as const;
const paired = {signed: true, formula: "the mean over facts of this checkpoint's value less the baseline's"} as const;

export const checkpointMeasures: Record<string, Measure> = {
  checkpoint_accuracy: {
    ...share,
    label: "Accuracy",
    formula: "the mean accuracy on the facts that every checkpoint has",
  },
  accuracy_difference: {...share, ...paired, unit: "points", label: "Accuracy less the baseline's"},
  checkpoint_ncb: {...number, label: "Mean NCB", formula: "the mean NCB of the facts that every checkpoint has"},
  ncb_difference: {...number, ...paired, label: "NCB less the baseline's"},
  checkpoint_neighbours: {
    ...number,
    label: "Neighbour accuracy",
    formula: "the mean over facts of their neighbours' mean accuracy",
  },
  context_kl: {
    ...number,
    label: "Context KL, at least (nats)",
    formula:
      "the mean over facts of Σ p ln(p ÷ q) at the first answer token, with p for the question " +
      "alone, q after the context, and all tokens that either list lacks merged into one",
  },
  kl_difference: {...number, ...paired, label: "KL bound less the baseline's (nats)"},
  context_mass: {
    ...share,
    label: "Mass covered",
    formula: "the mean over facts of the probability on tokens in both lists",
  },
  answer_change: {
    ...share,
    label: "Answers changed",
    formula: "the mean over facts of the share of contexts after which the greedy answer differs",
  },
  change_difference: {...share, ...paired, unit: "points", label: "Answers changed less the baseline's"},
  ability_score: {
    unit: "percent",
    digits: 1,
    counts: "items",
    label: "General ability",
    formula: "the score as imported",
  },
};

export const checkpointTerms: Terms = {
  context_kind: {
    general: "General text",
    neighbour: "About the answer",
    misleading: "About a rival",
    update: "New evidence",
  },
  side: {without: "Question alone", with: "After the context"},
};
