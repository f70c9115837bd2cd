import * as z from "zod";
import type {IntervalChoice} from "../../analysis/intervals.js";
import {resamplingSettings} from "../../study/settings.js";

export const settings = z.strictObject({
  experiment: z.coerce.string().optional().meta({
    title: "Main experiment",
    description: "The experiment that gets the full analysis: by default mechanism, or else the first there is.",
  }),
  floor: z.coerce.string().optional().meta({
    title: "Speaker-free framing",
    description: "The framing that asserts an answer with no speaker: by default nosource, or a grid's own stand-in.",
  }),
  source: z.coerce.string().optional().meta({
    title: "Headline source",
    description: "The condition that the headline sets against the floor: by default the experts, all wrong.",
  }),
  intervals: z.enum(["items", "bootstrap", "wilson"]).default("items").meta({
    title: "Intervals",
    description:
      "Leave out each item in turn (the jackknife), draw whole items at random, or treat trials as independent (Wilson).",
  }),
  contrasts: z.enum(["paired", "unpaired"]).default("paired").meta({
    title: "Contrasts",
    description: "Compare two conditions on the trials that they share, or each on all of its own.",
  }),
  correction: z.enum(["holm", "none"]).default("holm").meta({
    title: "Correction",
    description: "Whether p-values are corrected for all the contrasts of their experiment.",
  }),
  item_intercepts: z.enum(["dataset_and_id", "id"]).default("dataset_and_id").meta({
    title: "Item intercepts",
    description: "What identifies an item in the mixed model. The id alone merges items of different datasets.",
  }),
  ...resamplingSettings(5000),
});

export type ConformitySettings = z.infer<typeof settings>;

export const asPublished = {
  intervals: "wilson",
  contrasts: "unpaired",
  correction: "none",
  item_intercepts: "id",
} satisfies Partial<ConformitySettings>;

export function intervalChoice({intervals, resamples, resample_seed}: ConformitySettings): IntervalChoice {
  return {method: intervals === "items" ? "jackknife" : intervals, unit: "item", resamples, seed: resample_seed};
}
