import type {Page} from "playwright-core";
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
const RESAMPLE = `async (modules, pools, percent, resamples) => {
  const [{resampleBuckets}, {percentileInterval}] = await Promise.all(modules.map((module) => import(module)));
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

/** `modules` are the addresses of a built site's stats/buckets and stats/interval. */
export function resampleInPage(page: Page, modules: string[], data: ReturnType<typeof pools>): Promise<Resampled> {
  return page.evaluate(`(${RESAMPLE})(...${JSON.stringify([modules, data, PERCENT, RESAMPLES])})`);
}

/** The two sides draw differently, so they agree to within Monte Carlo error. */
export function requireAgreement(ours: Resampled, theirs: Resampled): void {
  const expected = theirs.bounds.flat(3);
  const worst = Math.max(...ours.bounds.flat(3).map((bound, at) => Math.abs(bound - expected[at])));
  if (!(worst < 0.008)) throw new Error(`An interval differs from NumPy's by ${worst}.`);
}
