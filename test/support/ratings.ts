import {readFileSync} from "node:fs";
import {gunzipSync} from "node:zlib";
import {expect} from "vitest";
import {compareWithReference} from "../../bench/ratings-reference.js";

const fixture = (name) =>
  gunzipSync(readFileSync(new URL(`../fixtures/ratings/${name}.gz`, import.meta.url))).toString();

/** Synthetic tables of the paper's shape, by file name. */
export const GOLDEN_FILES = {
  "model_scores.csv": fixture("model_scores.csv"),
  "human_ratings.csv": fixture("human_ratings.csv"),
};

/** What the NumPy reference gave; see fixtures/ratings/make_expected.py. */
export const referenceAnswers = (name) => JSON.parse(fixture(`${name}.json`));

export function expectReference(name, estimates, atLeast) {
  const {checked, faults} = compareWithReference(referenceAnswers(name), estimates);
  expect(faults).toEqual([]);
  expect(checked).toBeGreaterThanOrEqual(atLeast);
}
