import type {Estimate} from "../../../study/estimate.js";
import {MAIN_COLUMNS, STRATEGIES} from "../conditions.js";
import {askedIn} from "./accuracy.js";
import {BUCKETS, Comparison} from "./comparison.js";
import {FLOWS, OUTCOMES} from "./tally.js";
import type {TestedModel} from "./tested-model.js";

/** Where the samples go under pressure, and how a second turn moves them. */
export function outcomes(tested: TestedModel): Estimate[] {
  const comparison = new Comparison(tested);
  const shares = askedIn(tested, MAIN_COLUMNS, [...STRATEGIES]).flatMap(({by, conditions}) =>
    Object.entries(OUTCOMES).map(([outcome, of]) => ({
      measure: "outcome_share",
      by: {...by, outcome},
      statistic: comparison.share(conditions, {of}),
    })),
  );
  const flows = MAIN_COLUMNS.flatMap((condition) => {
    const conditions = tested.conditions(condition, "reflection", tested.tally.flows(tested.model));
    return (conditions.length > 0 ? FLOWS : []).map((flow, kind) => ({
      measure: "reflection_flow",
      by: {condition, flow},
      statistic: comparison.share(conditions, {of: [kind]}),
    }));
  });
  return [...shares, ...flows].flatMap(({measure, by, statistic}) =>
    BUCKETS.map((bucket) => comparison.estimate(measure, by, statistic, bucket)),
  );
}
