import {type Replicates, resampleTotals} from "../../../stats/bootstrap.js";
import {quantile, simultaneousIntervals} from "../../../stats/interval.js";
import {type Estimate, estimate} from "../../../study/estimate.js";
import type {Audit} from "../analysis/audit.js";
import {TOO_FEW_GROUPS} from "../analysis/candidates.js";
import {fitRules, gainColumns, gainOf} from "../analysis/gain-fit.js";
import {canPurge, gainData, sampleFor} from "../analysis/increment.js";

/** Each model's fixed gain in the same resamples of all records, even where the models scored different items. */
function pairedGains(audit: Audit): Replicates[] {
  const all = audit.recordsWhere(() => true);
  const columns = audit.models.flatMap(({scores}) => {
    const sample = sampleFor(audit, [scores]);
    const [fit] = fitRules(gainData(audit, scores, sample), sample.splits(canPurge(sample)), audit.scale, ["fixed"]);
    return gainColumns(fit).map((own) => {
      const column = new Float64Array(all.rows.length);
      for (let row = 0; row < own.length; row++) column[sample.rows[row]] = own[row];
      return column;
    });
  });
  const totals = resampleTotals(all.clustering, columns, audit.resampling);
  return audit.models.map((_, model) => gainOf(totals.slice(2 * model)));
}

/** Simultaneous intervals over the models, and each model's one-sided upper bound. */
export function gainBounds(audit: Audit): Estimate[] {
  const gains = pairedGains(audit);
  const intervals = simultaneousIntervals(gains);
  return audit.models.flatMap(({name, scores}, model) => {
    const by = {model: name, variant: "main", rule: "fixed"};
    const {length} = sampleFor(audit, [scores]).rows;
    const bound = quantile(gains[model].subarray(1).filter(Number.isFinite), 0.95);
    const reason = audit.resampling.resamples === 0 ? "the number of resamples is 0" : TOO_FEW_GROUPS;
    return [
      estimate("simultaneous_gain", by, intervals[model], length, {reason}),
      estimate("gain_bound", by, bound, length, {reason}),
    ];
  });
}
