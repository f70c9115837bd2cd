import {type Estimate, estimate} from "../../../study/estimate.js";
import type {Audit} from "../analysis/audit.js";
import {TOO_FEW_GROUPS} from "../analysis/candidates.js";
import {fitRules, fixedGain, gainColumns, gainOf} from "../analysis/gain-fit.js";
import {canPurge, gainData, sampleFor} from "../analysis/increment.js";

/** Simultaneous intervals over the models, by Šidák's rule, and each model's one-sided upper bound. */
export function gainBounds(audit: Audit): Estimate[] {
  const {models, intervals, scale} = audit;
  return models.flatMap(({name, scores}) => {
    const by = {model: name, variant: "main", rule: "fixed"};
    const sample = sampleFor(audit, [scores]);
    const {clustering, rows} = sample;
    const [fit] = fitRules(gainData(audit, scores, sample), sample.splits(canPurge(sample)), scale, ["fixed"]);
    const gain = fixedGain(fit, gainOf(intervals.totals(clustering, gainColumns(fit))), clustering);
    const reason = gain.replicates.length === 1 ? "the number of resamples is 0" : TOO_FEW_GROUPS;
    return [
      intervals.estimate("simultaneous_gain", by, gain, {reason}, 1 - 0.95 ** (1 / models.length)),
      estimate("gain_bound", by, intervals.of(gain, 0.1).hi, rows.length, {reason}),
    ];
  });
}
