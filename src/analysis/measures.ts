import type {Measure} from "../study/estimate.js";
import {judgeMeasures} from "./judge/measures.js";

/** An estimate's own `format` gives the unit and the digits of its outcome. */
const plain = {unit: "number", digits: 3, counts: "items"} as const;
const resampled = {...plain, resamples: "clusters of items"} as const;

export const designMeasures: Record<string, Measure> = {
  mean: {
    ...resampled,
    label: "Mean",
    formula:
      "The mean over items, after each item's repeats are reduced to one value. Over a factor, its levels count equally.",
  },
  difference: {
    ...resampled,
    label: "Difference",
    signed: true,
    formula:
      "One level's value less the other's, averaged over the items that have both. Between levels of a breakdown, it is the difference of two means.",
  },
  interaction: {
    ...resampled,
    label: "Difference of differences",
    signed: true,
    formula:
      "A paired difference at one level of a second factor, less the same difference at another level, on the items that have all four values.",
  },
  rank: {
    ...plain,
    label: "Rank",
    digits: 0,
    interval: "Best and worst place",
    formula:
      "A level's place by its mean. At best it follows every level that beats it in a corrected test, and at worst it precedes every level that it beats.",
  },
  missing: {
    ...plain,
    label: "Missing",
    unit: "fraction",
    digits: 1,
    counts: "rows",
    formula: "The share of rows that have no value of the outcome.",
  },
  bounded_difference: {
    ...resampled,
    label: "Difference if missing outcomes are extreme",
    signed: true,
    formula:
      "The paired difference when every missing outcome is given the lowest, or the highest, value that it could have.",
  },
  detectable_difference: {
    ...plain,
    label: "Smallest detectable difference",
    formula:
      "The difference's standard error times t(0.975) + t(0.8). A true difference of this size is found four times in five, at the 5% level.",
  },
  items_needed: {
    ...plain,
    label: "Items needed",
    digits: 0,
    formula: "How many items like these would detect the difference in the setting `detect` four times in five.",
  },
  variance_between: {
    ...plain,
    label: "Variance between items",
    formula: "The variance of the items' means, less the part that the noise of a few repeats explains.",
  },
  variance_within: {
    ...plain,
    label: "Variance among repeats",
    formula: "The variance of an item's repeats about their own mean, pooled over items.",
  },
  ...judgeMeasures,
};
