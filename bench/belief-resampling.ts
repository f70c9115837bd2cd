import {buildSync} from "esbuild";
import type {Page} from "playwright-core";
import {PACKAGE_ROOT} from "../loaders/paths.js";
import {Random} from "../src/stats/random.js";
import {SEED} from "./support/timing.js";

export const [PERCENT, RESAMPLES] = [35, 2000];

/** Four pools of the paper's size, with 64 conditions each, and ties as neighbours' accuracies give them. */
export function pools(): {scores: number[]; columns: number[][]}[] {
  const random = new Random("bench", SEED);
  return Array.from({length: 4}, () => {
    const scores = Array.from({length: 1000}, () => Math.min(1, random.integer(600) / 450)).sort((a, b) => b - a);
    const accuracy = (score: number): number => Math.min(5, random.integer(5) + Math.round(2 * score)) / 5;
    return {scores, columns: Array.from({length: 64}, () => scores.map(accuracy))};
  });
}

export interface Resampled {
  seconds: number;
  /** By pool, bucket, column and end. */
  bounds: number[][][][];
}

// Text, because a TypeScript loader would add helpers that the page does not have.
const RESAMPLE = `({resampleBuckets, percentileInterval}, pools, percent, resamples) => {
  const typed = pools.map(({scores, columns}) => [scores, ...columns].map((column) => Float64Array.from(column)));
  const intervals = ([scores, ...columns]) => {
    const {high, low, all} = resampleBuckets({scores, percent, ties: "shared"}, columns, {resamples, seed: 1});
    const places = Math.floor((scores.length * percent) / 100);
    return [[high, places], [low, places], [all, scores.length]].map(([totals, size]) =>
      totals.map(percentileInterval).map(({lo, hi}) => [lo / size, hi / size]));
  };
  intervals(typed[0]);
  const start = performance.now();
  const bounds = typed.map(intervals);
  return {seconds: (performance.now() - start) / 1000, bounds};
}`;

/** A site's bundles do not export these modules, so they are bundled here. */
export function resampleInPage(page: Page, data: ReturnType<typeof pools>): Promise<Resampled> {
  const contents = 'export * from "./src/stats/buckets.js"; export * from "./src/stats/interval.js";';
  const stdin = {contents, resolveDir: PACKAGE_ROOT};
  const [{text}] = buildSync({stdin, bundle: true, globalName: "stats", write: false}).outputFiles;
  return page.evaluate(
    `(() => {${text}; return (${RESAMPLE})(stats, ...${JSON.stringify([data, PERCENT, RESAMPLES])});})()`,
  );
}

/** The two sides draw differently, so they agree to within Monte Carlo error. */
export function requireAgreement(ours: Resampled, theirs: Resampled): void {
  const expected = theirs.bounds.flat(3);
  const worst = Math.max(...ours.bounds.flat(3).map((bound, at) => Math.abs(bound - expected[at])));
  if (!(worst < 0.008)) throw new Error(`An interval differs from NumPy's by ${worst}.`);
}
