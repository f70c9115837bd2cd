import type {Estimate} from "../../src/study/estimate.js";
import {resolveSettings} from "../../src/study/settings.js";
import type {Study} from "../../src/study/study.js";
import type {Frame} from "../../src/tables/frame.js";

export type Inputs = Record<string, Frame>;

/** One way of making data, and what is true of it. */
export interface Design {
  name: string;
  runs: number;
  /** The product's estimates on one fresh data set. */
  analyse(run: number): Estimate[];
  /** Where the intervals are measured: the true values or, for want of any, each estimate's mean over the runs. */
  truth?: readonly Estimate[] | "long-run mean";
  /** Where the tests are measured. */
  isNull?(estimate: Estimate): boolean;
}

/** The designs of one study. */
export interface Suite {
  /** Measures that get a row for each value of a key. All else is pooled. */
  splitBy?: Record<string, string>;
  /** Measures whose intervals count as covering only where all of a run's do. */
  jointly?: readonly string[];
  /** Whether to print the intervals' mean widths too, which suits only rows of one unit. */
  hasWidths?: boolean;
  /** Names an estimate's family of corrected tests, where a run has several. */
  familyOf?(estimate: Estimate): string;
  designs: Design[];
}

export const RESAMPLES = 1000;

/** Runs some stages of a study's own plan under the recommended preset. */
export function analyse(
  study: Study,
  inputs: Inputs,
  stages: readonly string[],
  settings: Record<string, unknown> = {},
): Estimate[] {
  const {jobs} = study.plan(inputs, resolveSettings(study, "recommended", {resamples: RESAMPLES}, settings));
  return jobs.flatMap(({stage, run}) => (stages.includes(stage) ? run() : []));
}
