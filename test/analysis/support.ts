import {readFileSync} from "node:fs";
import {gunzipSync} from "node:zlib";
import {parse} from "yaml";
import {addressOf} from "../../src/study/estimate.js";
import {analyseFiles} from "../support/in-process.js";

export function fixture(name) {
  const bytes = readFileSync(new URL(`../fixtures/experiment/${name}`, import.meta.url));
  return String(name.endsWith(".gz") ? gunzipSync(bytes) : bytes);
}

/** From bench/numpy/experiment.py generate --seed 11 --models 3 --items 90. */
export const TRIALS = fixture("trials.csv.gz");
export const DESIGN = parse(fixture("recount.yaml")).studies[0].design;

/** `find` gives the estimate with exactly these keys. */
export async function experiment(csv, design, view = {}) {
  const results = await analyseFiles({"t.csv": csv}, {study: "experiment", sources: {trials: "t.csv"}, design}, view);
  const known = new Map(results.analysis.estimates.map((one) => [addressOf(one), one]));
  return {...results, ...results.analysis, find: (measure, by) => known.get(addressOf({measure, by}))};
}

export const csvOf = (header, rows) => [header, ...rows].join("\n");
