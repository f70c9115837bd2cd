import * as z from "zod";
import {MAX_RESAMPLES, resamplingSettings} from "../study/settings.js";
import {reducerSchema} from "./reducers.js";

export const designSettings = z.strictObject({
  intervals: z.enum(["jackknife", "bootstrap"]).default("jackknife").meta({
    title: "Intervals",
    description: "The jackknife leaves out each cluster of items in turn. The bootstrap draws clusters at random.",
  }),
  correction: z.enum(["holm", "benjamini-hochberg", "none"]).default("holm").meta({
    title: "Correction",
    description: "How p-values are raised to allow for making many comparisons.",
  }),
  repeats: reducerSchema.default("mean").meta({
    title: "Repeats",
    description:
      "How an item's repeats of a right-or-wrong outcome become one value: mean, any, all, majority or pass@k.",
  }),
  missing: z.enum(["left-out", "lowest", "highest"]).default("left-out").meta({
    title: "Missing outcomes",
    description: "Where an outcome has a known range, its missing values can be set to either end.",
  }),
  weigh_equally: z.string().optional().meta({
    title: "Weigh equally",
    description: "A breakdown, such as the dataset, whose levels then count equally whatever their number of items.",
  }),
  detect: z.number().positive().optional().meta({
    title: "Difference to detect",
    description: "Gives the number of items needed to detect a difference of this size. Write 5 points as 0.05.",
  }),
  width: z.number().positive().optional().meta({
    title: "Width wanted",
    description:
      "Gives the number of further labels that would narrow a corrected mean's interval to this width. Write 10 points as 0.1.",
  }),
  flips: z.int().min(1000).max(MAX_RESAMPLES).default(20_000).meta({
    title: "Permutations",
    description: "The number of random swaps behind a test that cannot be exact.",
  }),
  ...resamplingSettings(2000),
});

export type DesignSettings = z.infer<typeof designSettings>;
