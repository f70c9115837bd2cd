import type {Measure} from "../../study/estimate.js";

/** An estimate's own `format` gives the unit and the digits of its outcome. */
const ofItems = {unit: "number", digits: 3, counts: "items", resamples: "clusters of items"} as const;
const ofLabels = {...ofItems, counts: "labelled rows"} as const;
const share = {...ofLabels, unit: "fraction", digits: 1} as const;
const coefficient = {...ofLabels, digits: 2} as const;
const KAPPA =
  "(agreement − chance agreement) ÷ (1 − chance agreement). It is 1 for perfect agreement, and 0 for no more than chance gives.";

export const judgeMeasures: Record<string, Measure> = {
  judge_mean: {
    ...ofItems,
    label: "Judge alone",
    formula: "The mean of the judge's verdicts or scores, with no correction.",
  },
  labelled_mean: {
    ...ofItems,
    counts: "labelled items",
    label: "Labels alone",
    formula: "The mean of people's labels, on the rows that have one.",
  },
  corrected_mean: {
    ...ofItems,
    label: "Corrected mean",
    formula:
      "What people would have given on all the rows. Each cell's own labels show how the judge errs there, and that error is taken out of the judge's mean.",
  },
  judge_difference: {
    ...ofItems,
    signed: true,
    label: "Judge alone",
    formula: "The paired difference by the judge, with no correction.",
  },
  labelled_difference: {
    ...ofItems,
    signed: true,
    counts: "labelled items",
    label: "Labels alone",
    formula: "The mean of people's labels at one level, less that at the other.",
  },
  corrected_difference: {
    ...ofItems,
    signed: true,
    label: "Corrected difference",
    formula: "The difference that people would have found on all the rows. Each side is corrected from its own labels.",
  },
  judge_bias: {
    ...ofItems,
    signed: true,
    label: "Judge's bias",
    formula: "The judge's mean less the corrected mean. Above zero, the judge gives more than people would.",
  },
  bias_difference: {
    ...ofItems,
    signed: true,
    label: "Difference in the judge's bias",
    formula:
      "The judge's bias at one level, less its bias at the other. It is the error in the judge's own difference.",
  },
  labels_needed: {
    unit: "number",
    digits: 0,
    counts: "rows",
    label: "Further labels needed",
    formula:
      "About how many more labels in this cell would narrow its corrected mean's interval to the setting `width`.",
  },
  agreement: {
    ...share,
    label: "Agreement",
    formula: "The share of labelled rows on which the judge says what people say.",
  },
  kappa: {...coefficient, label: "Cohen's κ", formula: `Of the judge with people: ${KAPPA}`},
  sensitivity: {
    ...share,
    label: "Sensitivity",
    formula: "Of the rows where people say yes, the share where the judge does too.",
  },
  specificity: {
    ...share,
    label: "Specificity",
    formula: "Of the rows where people say no, the share where the judge does too.",
  },
  confusion: {
    unit: "number",
    digits: 0,
    counts: "labelled rows",
    label: "Rows",
    formula:
      "The number of labelled rows with this verdict and this label. A row on which two people disagree counts half each way.",
  },
  correlation: {...coefficient, label: "Correlation", formula: "Pearson's r between the judge's scores and people's."},
  mean_error: {
    ...ofLabels,
    signed: true,
    label: "Mean error",
    formula: "The judge's score less people's, averaged over the labelled rows.",
  },
  people_agreement: {
    ...share,
    label: "Agreement between people",
    formula: "Of the rows that both labelled, the share that they labelled alike.",
  },
  people_kappa: {...coefficient, label: "Cohen's κ between people", formula: `Of two labellers: ${KAPPA}`},
  people_correlation: {
    ...coefficient,
    label: "Correlation between people",
    formula: "Pearson's r between two labellers' scores.",
  },
  label_imbalance: {
    unit: "points",
    digits: 1,
    signed: true,
    counts: "labelled rows",
    label: "Labelled rows less all rows",
    formula:
      "The judge's mean, or a breakdown level's share, on the labelled rows less that on all the rows of the same cells. It is near zero for a random sample.",
  },
};
