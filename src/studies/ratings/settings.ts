import * as z from "zod";
import {resamplingSettings} from "../../study/settings.js";

export const settings = z.strictObject({
  scale: z
    .tuple([z.number(), z.number()])
    .refine(([lo, hi]) => lo < hi, "the lower end comes first")
    .optional()
    .meta({title: "Scale", description: "The lowest and highest score of both questions, such as [1, 7]."}),
  missing: z
    .array(z.number())
    .default([])
    .meta({title: "Missing codes", description: "A list of scores that mean no answer, such as [-1, 0]."}),
  repeats: z.enum(["error", "first", "last", "mean"]).default("error").meta({
    title: "Repeated keys",
    description: "What to do with rows that share a key: stop, keep the first or the last, or average their scores.",
  }),
  base_label: z.string().default("base").meta({title: "Base question", description: "Its name on the page."}),
  focal_label: z.string().default("focal").meta({title: "Focal question", description: "Its name on the page."}),
  knots: z.int().min(2).max(21).optional().meta({
    title: "Knots",
    description: "Knots of the piecewise-linear fits: by default one per level of a short integer scale, else 7.",
  }),
  reference: z.coerce.string().optional().meta({
    title: "Reference format",
    description: "The format that is analysed, and that the others are compared with.",
  }),
  shown_model: z.coerce.string().optional().meta({
    title: "Model shown",
    description: "The model whose items the scatter plots show; by default the first.",
  }),
  seed: z.int().default(1).meta({title: "Fold seed", description: "Decides which groups are held out together."}),
  weighting: z.enum(["participants", "records"]).default("participants").meta({
    title: "Weighting",
    description: "Whether each participant or each record counts equally in the gain.",
  }),
  budget: z
    .number()
    .gt(0)
    .max(1)
    .default(0.2)
    .meta({title: "Screening budget", description: "The share of items that screening takes."}),
  margin: z.number().positive().optional().meta({
    title: "Equivalence margin",
    description: "The smallest gain that would matter, in percent. Choose it before seeing the results.",
  }),
  intervals: z.enum(["jackknife", "percentile"]).default("jackknife").meta({
    title: "Intervals",
    description:
      "The jackknife leaves out each group in turn. The paper's percentile bootstrap often covers too little.",
  }),
  ...resamplingSettings(5000),
});

export type RatingsSettings = z.infer<typeof settings>;
