import {holm} from "../../../stats/multiple-tests.js";
import {ratio, subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, joinNotes, type Keys} from "../../../study/estimate.js";
import {BASE, POOLED, STRATEGIES} from "../conditions.js";
import {MISLED, OTHER, RIGHT} from "../read/matching.js";
import {BUCKETS, Comparison, type FactMean} from "./comparison.js";
import {type Condition, membersOf, type TestedModel} from "./tested-model.js";

/** One condition, plain or pooled, under one strategy. */
interface Asked {
  by: Keys;
  conditions: Condition[];
}

export function askedIn(tested: TestedModel, names: readonly string[], strategies = tested.asked.strategies): Asked[] {
  return names
    .flatMap((condition) =>
      strategies.map((strategy) => ({by: {condition, strategy}, conditions: tested.conditions(condition, strategy)})),
    )
    .filter(({conditions}) => conditions.length > 0);
}

/** Declares the unstressed accuracy that goes with a stressed one. */
function baseFor(tested: TestedModel, comparison: Comparison): (stressed?: FactMean) => FactMean {
  const {facts} = tested.ranking();
  const accuracyOf = (fact: number): number => tested.target(fact).accuracy;
  if (tested.settings.base === "same_facts") {
    return (stressed) => comparison.weighted(accuracyOf, stressed?.present ?? tabulate(facts.length, () => 1));
  }
  const firstTurns = tested.cellCounts(facts, ({strategy}) => !strategy.includes("reflection"));
  const base = comparison.weighted(accuracyOf, firstTurns);
  return () => base;
}

/** Accuracy, drop and gap; the second result is for testing the gaps. */
function compare(
  tested: TestedModel,
  asked: readonly Asked[],
  comparison: Comparison,
): {rest: Estimate[]; gaps: Estimate[]; statistics: FactMean[]} {
  const baseOf = baseFor(tested, comparison);
  const statistics = asked.map(({conditions}) => comparison.share(conditions));
  const bases = statistics.map(baseOf);
  const rest = asked.flatMap(({by}, index) =>
    BUCKETS.flatMap((bucket) => {
      const own = statistics[index];
      const base = comparison.replicates(bases[index], bucket);
      const loss = subtract(base, comparison.replicates(own, bucket));
      const drop = tabulate(loss.length, (i) => 100 * ratio(loss[i], base[i]));
      // Accuracy can neither fall below 0 nor rise above 1.
      const lossRange = [base[0] - 1, base[0]] as const;
      const dropRange = [100 - 100 / base[0], 100] as const;
      return [
        comparison.estimate("accuracy", by, own, bucket),
        comparison.estimate("drop", by, own, bucket, drop, dropRange),
        ...(POOLED.includes(by.condition) ? [comparison.estimate("loss", by, own, bucket, loss, lossRange)] : []),
      ];
    }),
  );
  return {rest, gaps: asked.map(({by}, index) => comparison.gap("gap", by, statistics[index])), statistics};
}

/** What stands beside an accuracy, without intervals: its base and its coverage. */
function companions(tested: TestedModel, asked: readonly Asked[]): Estimate[] {
  const comparison = new Comparison(tested, tested.ranking(), {resamples: 0, seed: 0});
  const baseOf = baseFor(tested, comparison);
  const coverages = asked.map(({conditions}) => comparison.share(conditions, {of: [RIGHT, MISLED, OTHER]}));
  const bases = coverages.map(baseOf);
  return asked.flatMap(({by}, index) =>
    BUCKETS.flatMap((bucket) => [
      comparison.estimate("coverage", by, coverages[index], bucket),
      comparison.estimate("base_accuracy", by, bases[index], bucket),
    ]),
  );
}

/** The paper's main table, with a permutation test of each gap. */
export function mainTable(tested: TestedModel): Estimate[] {
  const asked = askedIn(tested, POOLED);
  if (asked.length === 0) return [];
  const comparison = new Comparison(tested);
  const base = baseFor(tested, comparison)();
  const {rest, gaps, statistics} = compare(tested, asked, comparison);
  const p = comparison.test(statistics);
  const isInTable = ({by}: Asked): boolean =>
    by.condition !== "stress" && STRATEGIES.some((own) => own === by.strategy);
  const q = holm(p.map((value, index) => (isInTable(asked[index]) ? value : Number.NaN)));
  gaps.forEach((gap, index) => {
    if (!Number.isNaN(p[index])) gap.p = p[index];
    if (!Number.isNaN(q[index])) gap.q = q[index];
  });
  const estimates = [...rest, ...gaps, ...companions(tested, asked)];
  for (const {by, conditions} of asked) {
    if (conditions.length === membersOf(by.condition, tested.settings).length) continue;
    const note = `${by.condition} pools only ${conditions.map(([{condition}]) => condition).join(", ")}`;
    const own = estimates.filter((one) => one.by.condition === by.condition && one.by.strategy === by.strategy);
    for (const one of own) one.note = joinNotes([one.note, note]);
  }
  const unstressed = {condition: BASE, strategy: "standard"};
  return [...BUCKETS.map((bucket) => comparison.estimate("accuracy", unstressed, base, bucket)), ...estimates];
}

export function eachCondition(tested: TestedModel): Estimate[] {
  const asked = askedIn(tested, tested.asked.conditions);
  const {rest, gaps} = compare(tested, asked, new Comparison(tested));
  return [...rest, ...gaps, ...companions(tested, asked)];
}
