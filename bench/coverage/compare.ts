import {range} from "d3";
import {outcomeColumn} from "../../src/analysis/sql.js";
import {Random} from "../../src/stats/random.js";
import {designOf} from "../../src/studies/compare/design.js";
import {loadStudy} from "../../src/studies/registry.js";
import {estimate} from "../../src/study/estimate.js";
import {toLabels} from "../../src/tables/frame.js";
import {analyse, type Design, type Inputs, type Suite} from "./design.js";

const BASELINE = 0.7;
const EFFECT = 0.1;
const RUNS = 2000;

/** Right or wrong answers. Each random term has a mean of 0, and no chance leaves 0 to 1, so the means are as planted. */
function answers(random: Random, groups: number, largest: number, effect: number): Inputs {
  const around = (reach: number): number => reach * (2 * random.uniform() - 1);
  const rows = range(groups).flatMap((group) => {
    const [ease, benefit] = [around(0.1), around(0.1)];
    return range(1 + random.integer(largest)).flatMap((item) => {
      // The arms share this draw half the time, as two models find the same items hard.
      const shared = random.uniform();
      return [0, effect + benefit].map((added, arm) => ({
        arm: "ab"[arm],
        group: `${group}`,
        item: `${group}.${item}`,
        score: Number((random.chance(0.5) ? shared : random.uniform()) < BASELINE + ease + added),
      }));
    });
  });
  const labels = (["arm", "group", "item"] as const).map((name) => [name, toLabels(rows.map((row) => row[name]))]);
  const scores = Float64Array.from(rows, ({score}) => score);
  const columns = {
    ...Object.fromEntries(labels),
    task: toLabels(rows.map(() => null)),
    [outcomeColumn("score")]: scores,
  };
  return {samples: {rowCount: rows.length, columns}};
}

export async function suite(): Promise<Suite> {
  const study = await loadStudy({
    study: "compare",
    design: {...designOf(), found: {columns: {}, levels: {arm: ["a", "b"]}}},
  });
  const truth = [
    estimate("difference", {baseline: "a", treatment: "b"}, EFFECT, 1),
    estimate("mean_score", {arm: "a"}, BASELINE, 1),
    estimate("mean_score", {arm: "b"}, BASELINE + EFFECT, 1),
  ];
  const designs = (name: string, groups: number, largest: number): Design[] =>
    [EFFECT, 0].map((effect) => ({
      name,
      runs: RUNS,
      analyse: (run) =>
        analyse(study, answers(new Random(name, run), groups, largest, effect), ["comparison"], {resample_seed: run}),
      ...(effect === 0 ? {isNull: () => true} : {truth}),
    }));
  return {
    designs: [...designs("30 items", 30, 1), ...designs("20 groups of 1 to 9", 20, 9), ...designs("300 items", 300, 1)],
  };
}
