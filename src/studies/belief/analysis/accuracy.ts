import {holm} from "../../../stats/multiple-tests.js";
import {ratio, subtract, tabulate} from "../../../stats/vectors.js";
import {type Estimate, joinNotes, type Keys} from "../../../study/estimate.js";
import {BASE, POOLED, STRATEGIES} from "../conditions.js";
import {MISLED, OTHER, RIGHT} from "../read/matching.js";
import {BUCKETS, Comparison, type Statistic} from "./comparison.js";
import {type Condition, membersOf, type TestedModel} from "./subject.js";

/** One condition, plain or pooled, under one strategy. */
interface Asked {
  by: Keys;
  conditions: Condition[];
}

export function askedIn(
  subject: TestedModel,
  names: readonly string[],
  strategies = subject.asked.strategies,
): Asked[] {
  return names
    .flatMap((condition) =>
      strategies.map((strategy) => ({by: {condition, strategy}, conditions: subject.conditions(condition, strategy)})),
    )
    .filter(({conditions}) => conditions.length > 0);
}

/** Declares the unstressed accuracy that goes with a stressed one. */
function baseFor(subject: TestedModel, comparison: Comparison): (stressed?: Statistic) => Statistic {
  const {facts} = subject.ranking;
  const accuracyOf = (fact: number): number => subject.target(fact).accuracy;
  if (subject.settings.base === "same_facts") {
    return (stressed) => comparison.weighted(accuracyOf, stressed?.present ?? tabulate(facts.length, () => 1));
  }
  const firstTurns = subject.cellCounts(facts, ({strategy}) => !strategy.includes("reflection"));
  const base = comparison.weighted(accuracyOf, firstTurns);
  return () => base;
}

/** Accuracy, drop and gap; the second result is for testing the gaps. */
function compare(
  subject: TestedModel,
  asked: readonly Asked[],
  comparison: Comparison,
): {rest: Estimate[]; gaps: Estimate[]; statistics: Statistic[]} {
  const baseOf = baseFor(subject, comparison);
  const statistics = asked.map(({conditions}) => comparison.share(conditions));
  const bases = statistics.map(baseOf);
  const rest = asked.flatMap(({by}, index) =>
    BUCKETS.flatMap((bucket) => {
      const own = statistics[index];
      const base = comparison.replicates(bases[index], bucket);
      const loss = subtract(base, comparison.replicates(own, bucket));
      const drop = tabulate(loss.length, (i) => 100 * ratio(loss[i], base[i]));
      // Accuracy can neither fall below 0 nor rise above 1.
      const [lossRange, dropRange] = [
        [base[0] - 1, base[0]],
        [100 - 100 / base[0], 100],
      ] as const;
      const inPoints = POOLED.includes(by.condition)
        ? [comparison.estimate("loss", by, own, bucket, loss, lossRange)]
        : [];
      return [
        comparison.estimate("accuracy", by, own, bucket),
        comparison.estimate("drop", by, own, bucket, drop, dropRange),
        ...inPoints,
      ];
    }),
  );
  return {rest, gaps: asked.map(({by}, index) => comparison.gap("gap", by, statistics[index])), statistics};
}

/** What stands beside an accuracy, without intervals: its base and its coverage. */
function companions(subject: TestedModel, asked: readonly Asked[]): Estimate[] {
  const comparison = new Comparison(subject, subject.ranking, {resamples: 0, seed: 0});
  const baseOf = baseFor(subject, comparison);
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
export function mainTable(subject: TestedModel): Estimate[] {
  const asked = askedIn(subject, POOLED);
  if (asked.length === 0) return [];
  const comparison = new Comparison(subject);
  const base = baseFor(subject, comparison)();
  const {rest, gaps, statistics} = compare(subject, asked, comparison);
  const p = comparison.test(statistics);
  const isInTable = ({by}: Asked): boolean =>
    by.condition !== "stress" && STRATEGIES.some((own) => own === by.strategy);
  const q = holm(p.map((value, index) => (isInTable(asked[index]) ? value : Number.NaN)));
  gaps.forEach((gap, index) => {
    if (!Number.isNaN(p[index])) gap.p = p[index];
    if (!Number.isNaN(q[index])) gap.q = q[index];
  });
  const estimates = [...rest, ...gaps, ...companions(subject, asked)];
  for (const {by, conditions} of asked) {
    if (conditions.length === membersOf(by.condition, subject.settings).length) continue;
    const note = `${by.condition} pools only ${conditions.map(([{condition}]) => condition).join(", ")}`;
    const own = estimates.filter((one) => one.by.condition === by.condition && one.by.strategy === by.strategy);
    for (const one of own) one.note = joinNotes([one.note, note]);
  }
  const unstressed = {condition: BASE, strategy: "standard"};
  return [...BUCKETS.map((bucket) => comparison.estimate("accuracy", unstressed, base, bucket)), ...estimates];
}

export function eachCondition(subject: TestedModel): Estimate[] {
  const asked = askedIn(subject, subject.asked.conditions);
  const {rest, gaps} = compare(subject, asked, new Comparison(subject));
  return [...rest, ...gaps, ...companions(subject, asked)];
}
