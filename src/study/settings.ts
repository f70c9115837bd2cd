import * as z from "zod";
import type {Resampling} from "../stats/bootstrap.js";
import type {Interval} from "../stats/interval.js";
import {type Range, widened} from "../stats/small-samples.js";
import {InputError, listed, quoted} from "../tables/input-error.js";
import {parseNumber} from "../tables/numbers.js";
import type {Settings, Study} from "./study.js";

export const PRESETS = ["recommended", "as-published"] as const;
export type Preset = (typeof PRESETS)[number];

export const MAX_RESAMPLES = 100_000;

/** The two settings that every study has. */
export function resamplingSettings(resamples: number): Record<"resamples" | "resample_seed", z.ZodDefault<z.ZodInt>> {
  return {
    resamples: z.int().min(0).max(MAX_RESAMPLES).default(resamples).meta({
      title: "Resamples",
      description: "Draws behind each interval that comes from a bootstrap; 0 gives no such intervals.",
    }),
    resample_seed: z.int().default(1).meta({title: "Resampling seed", description: "Seeds the bootstrap's draws."}),
  };
}

export function resamplingOf(settings: {resamples: number; resample_seed: number}): Resampling {
  return {resamples: settings.resamples, seed: settings.resample_seed};
}

/** For a study whose `as-published` preset has plain percentile intervals. */
export const intervalsSetting = z.enum(["widened", "percentile"]).default("widened").meta({
  title: "Intervals",
  description: "Percentile intervals cover too little on small samples. widened corrects them for the sample's size.",
});

/** A percentile interval from so many resampled units, as the settings want it. */
export function chosenInterval(
  {intervals}: {intervals: z.infer<typeof intervalsSetting>},
  percentile: Interval,
  units: number,
  range?: Range,
): Interval {
  return intervals === "widened" ? widened(percentile, units, range) : percentile;
}

/** For a setting that names something in the data. A misspelt name would fall back on the default, and look like a result. */
export function requireChoice(setting: string, value: string | undefined, offered: readonly string[]): void {
  if (value === undefined || offered.includes(value)) return;
  const choices = listed([...new Set(offered)], 30) || "none";
  throw new InputError(`The setting ${setting} cannot be ${quoted(value)}. These data have: ${choices}.`);
}

function fieldOf(study: Study, key: string): z.ZodType {
  const {shape} = study.settings;
  if (Object.hasOwn(shape, key)) return shape[key];
  throw new InputError(
    `The ${study.id} study has no setting ${quoted(key)}. It has: ${Object.keys(shape).join(", ")}.`,
  );
}

/** Reads a setting as typed after `--set key=` or in a URL: the first reading that its schema accepts. */
export function parseSetting(study: Study, key: string, text: string): unknown {
  const field = fieldOf(study, key);
  const list = text
    .replace(/^\s*\[(.*)\]\s*$/, "$1")
    .split(",")
    .map((part) => part.trim())
    .filter((part) => part !== "");
  const truth = text === "true" || text === "false" ? text === "true" : text;
  const number = parseNumber(text);
  const readings = [text, number, truth, list.map(parseNumber), list];
  // Where none fits, the likeliest reading gets the most useful message from `resolveSettings`.
  const likeliest = list.length > 1 ? list.map(parseNumber) : Number.isNaN(number) ? text : number;
  return readings.find((reading) => field.safeParse(reading).success) ?? likeliest;
}

/** Later layers win: the defaults, the preset, then each of `layers`. */
export function resolveSettings(study: Study, preset: Preset, ...layers: Record<string, unknown>[]): Settings {
  const given = Object.assign({}, preset === "as-published" ? study.asPublished : {}, ...layers);
  for (const key of Object.keys(given)) fieldOf(study, key);
  const result = study.settings.safeParse(given);
  if (result.success) return result.data;
  const {path, message} = result.error.issues[0];
  const key = String(path[0]);
  const about = fieldOf(study, key).meta()?.description ?? "";
  throw new InputError(`The setting ${key} cannot be ${JSON.stringify(given[key])} (${message}). ${about}`.trim());
}
