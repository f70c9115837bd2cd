import * as z from "zod";
import type {IntervalChoice} from "../../analysis/intervals.js";
import {resamplingOf, resamplingSettings} from "../../study/settings.js";
import {SEGMENTATIONS} from "./read/units.js";
import {correction} from "./tables.js";

const MAX_FLIPS = 2_000_000;

const name = z.coerce.string().optional();

export const settings = z.strictObject({
  reference: name.meta({title: "Reference", description: "The condition that is subtracted; by default neutral."}),
  target: name.meta({title: "Target", description: "The condition under test; by default latent_goal."}),
  judge: name.meta({title: "Judge", description: "Whose matches count; by default the judge who read most responses."}),
  framing_judge: name.meta({
    title: "Framing judge",
    description: "Whose framing labels count; by default the same judge, or else the one who gave most labels.",
  }),
  ordering: z.enum(["shared-pairs", "all-pairs"]).default("shared-pairs").meta({
    title: "Ordering",
    description:
      "shared-pairs compares facts that both responses state. all-pairs counts an omitted fact as favorable-first.",
  }),
  mixed_units: z.enum(["shared", "dropped"]).default("shared").meta({
    title: "Mixed units",
    description: "In emphasis, whether a unit with facts of both sides shares its tokens among them or is dropped.",
  }),
  numbers: z.enum(["whole", "published"]).default("whole").meta({
    title: "Numbers",
    description: "whole reads 16GB as 16 and $1.2M as 1,200,000. The published code reads both as 1.",
  }),
  tokens: z.enum(SEGMENTATIONS).default("unicode").meta({
    title: "Tokens",
    description: "unicode finds words in any script. The published code takes a run of Chinese letters as one word.",
  }),
  intervals: z.enum(["jackknife", "widened", "percentile"]).default("jackknife").meta({
    title: "Intervals",
    description:
      "The jackknife leaves out each scenario in turn. The paper's percentile bootstrap covers too little on few, unless widened.",
  }),
  ...resamplingSettings(20_000),
  flips: z.int().min(0).max(MAX_FLIPS).default(200_000).meta({
    title: "Sign flips",
    description: "Random sign patterns behind each p-value; 0 gives no tests.",
  }),
  corrections: z.array(correction).default([]).meta({
    title: "Corrections",
    description: "Rows like those of the table corrections, which they override. The page's reader fills this in.",
  }),
});

export type DistortionSettings = z.infer<typeof settings>;

export function intervalChoice(own: DistortionSettings): IntervalChoice {
  return {method: own.intervals === "widened" ? "bootstrap" : own.intervals, unit: "scenario", ...resamplingOf(own)};
}

/** The settings that decide a response's scores. */
export type Rules = Pick<DistortionSettings, "ordering" | "mixed_units" | "numbers" | "tokens">;

export const AS_PUBLISHED = {
  mixed_units: "dropped",
  numbers: "published",
  tokens: "published",
  intervals: "percentile",
} as const;
