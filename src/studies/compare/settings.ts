import * as z from "zod";
import {missingCodes} from "../../analysis/design.js";
import {designSettings} from "../../analysis/settings.js";

const {correction, flips} = designSettings.shape;
const name = z.coerce.string().optional();

export const settings = z.strictObject({
  baseline: name.meta({title: "Baseline", description: "An arm; by default the first by name."}),
  treatment: name.meta({
    title: "Treatment",
    description: "The arm that is compared with the baseline; by default the next by name.",
  }),
  metric: name.meta({
    title: "Metric",
    description: "Where tasks are scored in different ways, the one on which the two arms are compared.",
  }),
  missing: missingCodes.optional().meta({
    title: "Missing codes",
    description: "Scores that mean no score, such as -1. Write none if every score is real.",
  }),
  cluster: z.enum(["group", "item"]).default("group").meta({
    title: "Cluster by",
    description: "What counts as independent. An item with no group is a cluster of its own.",
  }),
  correction,
  resamples: flips,
  resample_seed: z.int().default(1).meta({title: "Permutation seed", description: "Seeds the random swaps."}),
});

export type CompareSettings = z.infer<typeof settings>;
