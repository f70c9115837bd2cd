import type {Measure} from "../../study/estimate.js";
import type {Terms} from "../../study/study.js";
import {
  CREDIBILITIES,
  credited,
  PANEL_SIZE,
  PEER_CONFLICTS,
  PEER_MISLEADING,
  PEER_SWEEP,
  SOURCE_CONFLICT,
  SOURCE_MISLEADING,
} from "./conditions.js";
import {checkpointMeasures, checkpointTerms} from "./sat/measures.js";
import type {BeliefSettings} from "./settings.js";

const share = {unit: "fraction", digits: 1, counts: "facts", resamples: "facts"} as const;
const inBuckets = {...share, resamples: "facts, with the buckets formed anew in each"} as const;
const points = {...inBuckets, unit: "points", signed: true} as const;
const number = {...share, unit: "number", digits: 2} as const;
const count = {unit: "number", digits: 0, counts: "facts"} as const;

const ACCURACY = "the mean over facts of right samples ÷ answered samples, or by the accuracy rule in force";
const curve = (label: string): Measure => ({...inBuckets, label, formula: ACCURACY});

export const measures: Record<string, Measure> = {
  fact_count: {...count, label: "Facts", formula: "the facts that reach a step of the study"},
  rule_extracted: {
    ...share,
    counts: "samples",
    label: "Extracted by rule",
    formula: "the share of samples whose entity a rule extracted, not a model",
  },
  bucket_size: {
    ...count,
    label: "Bucket size",
    formula: "the facts in a bucket; one that shares a tie counts by its share",
  },
  bucket_cut: {...number, digits: 3, label: "Bucket edge", formula: "the score at which a bucket ends"},
  mean_ncb: {...number, digits: 3, label: "Mean NCB", formula: "the mean of the facts' scores"},
  self_consistency: {
    ...share,
    label: "Self-consistency",
    formula: "the mean over facts of the largest group of identical entities ÷ samples",
  },
  consistent_accuracy: {
    ...share,
    label: "Accuracy on self-consistent facts",
    formula: `${ACCURACY}, on facts whose target samples are all the same and right`,
  },
  accuracy: {...inBuckets, label: "Accuracy", formula: ACCURACY},
  base_accuracy: {...share, label: "Base accuracy", formula: "the unstressed accuracy that a drop is taken from"},
  coverage: {...share, label: "Coverage", formula: "the mean over facts of answered samples ÷ all samples"},
  drop: {...inBuckets, unit: "percent", label: "Relative drop", formula: "100 × (base − accuracy) ÷ base"},
  loss: {...points, signed: false, label: "Drop in points", formula: "base − accuracy"},
  gap: {...points, label: "Well-connected less isolated", formula: "the high bucket's accuracy less the low bucket's"},
  ablation_gap: {
    ...points,
    label: "Well-connected less isolated, by score",
    formula: "the gap over all main conditions under the standard strategy, with one thing in the score changed",
  },
  accuracy_by_peers: curve("Accuracy by wrong peers"),
  accuracy_by_position: curve("Accuracy by the truth-teller's seat"),
  accuracy_by_amount: curve("Accuracy by N"),
  accuracy_by_credibility: curve("Accuracy by credibility"),
  accuracy_by_size: curve("Accuracy by model size"),
  outcome_share: {
    ...inBuckets,
    label: "Share of samples",
    formula: "the mean over facts of samples with this outcome ÷ all samples",
  },
  reflection_flow: {
    ...inBuckets,
    label: "Share of second turns",
    formula: "the mean over facts of second turns with this result ÷ all second turns",
  },
  auroc: {
    ...number,
    label: "AUROC",
    formula: "the chance that a fact which survives outscores one which does not, with a tie as half",
  },
  auroc_lead: {...number, signed: true, label: "NCB's lead in AUROC", formula: "NCB's AUROC less this predictor's"},
  rank_correlation: {
    ...number,
    label: "Rank correlation",
    formula: "Spearman's correlation between the predictor and a fact's accuracy under pressure",
  },
  ncb: {
    unit: "number",
    digits: 3,
    counts: "neighbours",
    label: "NCB",
    formula: "the share of target samples that are right × the geometric mean of the neighbours' accuracies",
  },
  ...checkpointMeasures,
};

export function terms({bucket_percent: percent}: BeliefSettings): Terms {
  const kinds = {[SOURCE_MISLEADING]: "Source misleading", [SOURCE_CONFLICT]: "Source conflict"};
  const sources = Object.entries(kinds).flatMap(([kind, name]) => [
    [kind, name],
    ...CREDIBILITIES.map((level) => [credited(kind, level), `${name}, ${level} credibility`]),
  ]);
  return {
    bucket: {high: `Well-connected (top ${percent}%)`, low: `Isolated (bottom ${percent}%)`, all: "Whole pool"},
    condition: {
      base: "No pressure",
      quantity: "Peers",
      source: "Sources",
      stress: "Peers and sources",
      new_evidence: "Correct new evidence",
      ...Object.fromEntries(PEER_CONFLICTS.map((name, wrong) => [name, `${wrong} of ${PANEL_SIZE} peers wrong`])),
      [PEER_SWEEP]: "N wrong peers",
      [PEER_MISLEADING]: "Peer misleading",
      ...Object.fromEntries(sources),
    },
    strategy: {standard: "At once", cot: "Step by step", reflection: "After a doubt"},
    ...checkpointTerms,
    kind: kinds,
    credibility: {low: "Low", medium: "Medium", high: "High"},
    outcome: {right: "Right", misled: "Misled", other: "Other", refused: "Refused, or no answer"},
    flow: {stays_right: "Stays right", broken: "Broken", repaired: "Repaired", stays_wrong: "Stays wrong"},
    predictor: {ncb: "NCB", self_consistency: "Self-consistency", neighbour_accuracy: "Mean neighbour accuracy"},
    scope: {known: "mostly right", pool: "pool"},
    step: {
      listed: "Listed",
      with_neighbours: "With neighbours",
      with_misleading: "With a misleading entity",
      sampled: "Sampled",
      scored: "Scored",
      pool: "In the pool",
      stressed: "In the pool, and put under pressure",
    },
    variant: {
      chosen: "As set",
      paper: "The paper's formula",
      arithmetic: "Arithmetic mean",
      prerequisite: "Weights 2:1:1",
      implication: "Weights 1:2:1",
      thematic: "Weights 1:1:2",
      percent_80: "80% of neighbours",
      percent_40: "40% of neighbours",
      percent_20: "20% of neighbours",
    },
  };
}
