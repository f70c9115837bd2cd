import * as z from "zod";
import {MAX_RESAMPLES} from "../../study/settings.js";

export const settings = z.strictObject({
  baseline: z.coerce
    .string()
    .optional()
    .meta({title: "Baseline", description: "An arm; by default the first by name."}),
  treatment: z.coerce.string().optional().meta({
    title: "Treatment",
    description: "The arm that is compared with the baseline; by default the next by name.",
  }),
  cluster: z.enum(["group", "item"]).default("group").meta({
    title: "Cluster by",
    description: "What counts as independent. An item with no group is a cluster of its own.",
  }),
  resamples: z.int().min(1000).max(MAX_RESAMPLES).default(20_000).meta({
    title: "Permutations",
    description: "Random sign patterns behind a test that cannot be exact.",
  }),
  resample_seed: z.int().default(1).meta({title: "Permutation seed", description: "Seeds the sign patterns."}),
});

export type CompareSettings = z.infer<typeof settings>;
