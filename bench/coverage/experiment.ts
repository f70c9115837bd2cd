import {cross, range} from "d3";
import {outcomeColumn} from "../../src/analysis/sql.js";
import {Random} from "../../src/stats/random.js";
import {loadStudy} from "../../src/studies/registry.js";
import {addressOf} from "../../src/study/estimate.js";
import {toLabels} from "../../src/tables/frame.js";
import {analyse, type Design, type Inputs, type Suite} from "./design.js";

const LEVELS = {model: ["a", "b"], condition: ["base", "same", "worse"], dataset: ["first", "second"]};
/** Quantiles of the standard normal distribution. */
const QUANTILES: Record<number, number> = {
  0.3: -0.524401,
  0.5: 0,
  0.6: 0.253347,
  0.8: 0.841621,
  0.9: 1.281552,
  0.97: 1.880794,
};

/** Each outcome's mean in `base` and `same`, and in `worse`; and its value at that mean, for a standard normal difficulty. */
const rightOrWrong = (mean: number, difficulty: number): number => Number(difficulty < QUANTILES[mean]);
const OUTCOMES = {
  "rate-50": {means: [0.5, 0.3], value: rightOrWrong},
  "rate-80": {means: [0.8, 0.6], value: rightOrWrong},
  "rate-97": {means: [0.97, 0.9], value: rightOrWrong},
  skewed: {means: [100, 120], value: (mean: number, difficulty: number) => mean * Math.exp(difficulty / 2 - 1 / 8)},
};

interface Size {
  name: string;
  /** In each dataset. */
  clusters: number[];
  /** A cluster has from 1 to this many items. */
  largest: number;
  /** Three repeats, and a tenth of the rows missing. */
  isMessy?: boolean;
  runs: number;
}

const SIZES: Size[] = [
  {name: "20 items", clusters: [20], largest: 1, runs: 600},
  {name: "20 items, repeats and gaps", clusters: [20], largest: 1, isMessy: true, runs: 600},
  {name: "10 clusters", clusters: [10], largest: 9, runs: 600},
  {name: "10 clusters, repeats and gaps", clusters: [10], largest: 9, isMessy: true, runs: 600},
  {name: "20 and 180 items", clusters: [20, 180], largest: 1, runs: 300},
];

/** A difficulty's variance of 1 lies with the cluster, the item, each of those in one cell, and the repeat. */
const SHARES = {cluster: 0.2, item: 0.3, clusterInCell: 0.1, itemInCell: 0.15, repeat: 0.25};

/** Without `random`, every row holds its outcomes' true means. */
export function trials({clusters, largest, isMessy}: Size, random?: Random): Inputs {
  const draw = (part: keyof typeof SHARES): number => random?.normal(0, Math.sqrt(SHARES[part])) ?? 0;
  const cells = cross(LEVELS.model, LEVELS.condition);
  const datasets = clusters.flatMap((count, at) => range(count).map(() => LEVELS.dataset[at]));
  const rows = datasets.flatMap((dataset, cluster) => {
    const ofCluster = draw("cluster");
    const inCells = cells.map(() => ofCluster + draw("clusterInCell"));
    return range(1 + (random?.integer(largest) ?? 0)).flatMap((item) => {
      const ofItem = draw("item");
      return cells.flatMap(([model, condition], cell) => {
        const usual = inCells[cell] + ofItem + draw("itemInCell");
        const keys = {model, condition, dataset, cluster: `${cluster}`, item: `${cluster}.${item}`};
        return range(isMessy ? 3 : 1).flatMap(() =>
          isMessy && random?.chance(0.1) ? [] : {keys, difficulty: usual + draw("repeat")},
        );
      });
    });
  });
  const labels = (["model", "condition", "dataset", "cluster", "item"] as const).map((name) => [
    name,
    toLabels(rows.map(({keys}) => keys[name])),
  ]);
  const outcomes = Object.entries(OUTCOMES).map(([name, {means, value}]) => [
    outcomeColumn(name),
    Float64Array.from(rows, ({keys, difficulty}) => {
      const mean = means[Number(keys.condition === "worse")];
      return random ? value(mean, difficulty) : mean;
    }),
  ]);
  return {trials: {rowCount: rows.length, columns: Object.fromEntries([...labels, ...outcomes])}};
}

export async function designOf(size: Size): Promise<Design> {
  const study = await loadStudy({
    study: "experiment",
    design: {
      item: "item",
      cluster: "cluster",
      factors: ["model", "condition"],
      breakdowns: size.clusters.length > 1 ? ["dataset"] : [],
      outcomes: Object.fromEntries(Object.keys(OUTCOMES).map((name) => [name, name])),
      contrasts: [{factor: "condition", against: "base"}, {factor: "model"}],
      found: {columns: {}, levels: LEVELS},
    },
  });
  const stages = Object.keys(OUTCOMES).flatMap((name) => [`table ${name}`, `more ${name}`]);
  const estimatesOf = (random?: Random): ReturnType<typeof analyse> =>
    analyse(study, trials(size, random), stages, {flips: 1000}).map((one) =>
      one.by.contrast === "dataset" ? {...one, measure: "difference of datasets"} : one,
    );
  const truth = estimatesOf();
  const nulls = new Set(truth.filter(({value}) => value !== null && Math.abs(value) < 1e-9).map(addressOf));
  return {
    ...size,
    analyse: (run) => estimatesOf(new Random(size.name, run)),
    truth,
    isNull: (one) => nulls.has(addressOf(one)),
  };
}

export async function suite(): Promise<Suite> {
  const measures = ["mean", "difference", "interaction", "difference of datasets"];
  return {
    splitBy: Object.fromEntries(measures.map((measure) => [measure, "outcome"])),
    // The estimates of one family differ only in the levels that they name.
    familyOf: ({measure, by}) => [measure, by.outcome, Object.keys(by).sort()].join(),
    designs: await Promise.all(SIZES.map(designOf)),
  };
}
