import {resampleTotals} from "../../../stats/bootstrap.js";
import {ColumnSet} from "../../../stats/column-set.js";
import {percentileInterval} from "../../../stats/interval.js";
import {SHARE} from "../../../stats/small-samples.js";
import {indices, sum, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate} from "../../../study/estimate.js";
import {chosenInterval, resamplingOf} from "../../../study/settings.js";
import {BASE, MAIN_CONDITIONS} from "../conditions.js";
import {ACCURACY, meanIn, sharesOf} from "./columns.js";
import {noteOn} from "./comparison.js";
import type {TestedModel} from "./tested-model.js";

/** The paper's pilot: what pressure does to facts whose samples are all the same, and right. */
export function illusion(tested: TestedModel): Estimate[] {
  const facts = tested.sampled.filter((fact) => {
    const {selfConsistency, pCorrect} = tested.target(fact);
    return selfConsistency === 1 && pCorrect === 1;
  });
  const stressed = MAIN_CONDITIONS.flatMap((condition) => {
    const conditions = tested.conditions(condition, "standard");
    return conditions.length > 0 ? {condition, ...sharesOf(tested, facts, conditions, ACCURACY)} : [];
  });
  if (stressed.length === 0) return [];
  const total = tabulate(facts.length, (row) => tested.target(facts[row]).accuracy);
  const rows = [{condition: BASE, total, present: tabulate(facts.length, () => 1)}, ...stressed];
  const columns = new ColumnSet();
  const means = rows.map(({total, present}) => [columns.add(total), columns.add(present)] as const);
  const clusters = {codes: indices(facts.length), count: facts.length};
  const totals = resampleTotals({clusters}, columns.list, resamplingOf(tested.settings));
  return rows.map(({condition, present}, index) => {
    const [by, size] = [{model: tested.model, condition}, sum(present)];
    const percentile = percentileInterval(meanIn(totals, means[index]));
    // These facts are picked for a perfect score without pressure, so that score is certain.
    const interval = condition === BASE ? percentile : chosenInterval(tested.settings, percentile, size, SHARE);
    return estimate("consistent_accuracy", by, interval, size, {note: noteOn(size)});
  });
}
