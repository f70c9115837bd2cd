import {cross, mean, range} from "d3";
import {type Design as Declared, parseDesign} from "../../src/analysis/design.js";
import {studyOfDesign} from "../../src/analysis/design-study.js";
import {outcomeColumn, truthColumn} from "../../src/analysis/sql.js";
import {raterAgreement} from "../../src/stats/agreement.js";
import {Random} from "../../src/stats/random.js";
import {type Estimate, estimate} from "../../src/study/estimate.js";
import {groupBy} from "../../src/study/group.js";
import {toLabels} from "../../src/tables/frame.js";
import {analyse, type Design, type Suite} from "./design.js";

const RUNS = Number(process.env.RUNS ?? 1000);

export interface Trial {
  model: string;
  item: string;
  cluster: string;
  judge: number;
  people: number;
}

/** What people say of a model on average, and how the judge errs on it: by missed and false yeses, or by an offset. */
interface Model {
  rate: number;
  misses: number;
  invents: number;
}

interface Shape {
  models: Model[];
  clusters: number;
  /** Clusters hold from 1 to this many items. */
  largest: number;
  labels: number;
  repeats?: number;
  areScores?: boolean;
}

/** The product's estimates, when `labels` rows of each model keep their label and the rest are hidden. */
export function analyseHidden(trials: readonly Trial[], labels: number, random: Random): Estimate[] {
  const cells = groupBy(trials, ({model}) => model);
  const kept = new Set([...cells.values()].flatMap((own) => random.shuffle([...own]).slice(0, labels)));
  const declared = {
    item: "item",
    cluster: "cluster",
    factors: "model",
    outcomes: {y: {value: "judge", truth: "people"}},
  };
  const levels = [...cells.keys()];
  const design: Declared = {
    ...parseDesign({...declared, contrasts: [{factor: "model", against: levels[0]}]}),
    found: {columns: {}, levels: {model: levels}},
  };
  const keys = (["model", "item", "cluster"] as const).map((name) => [name, toLabels(trials.map((one) => one[name]))]);
  const columns = {
    ...Object.fromEntries(keys),
    [outcomeColumn("y")]: Float64Array.from(trials, ({judge}) => judge),
    [truthColumn("y")]: Float64Array.from(trials, (one) => (kept.has(one) ? one.people : Number.NaN)),
  };
  const study = studyOfDesign({id: "experiment", title: "", question: ""}, design);
  return analyse(study, {trials: {rowCount: trials.length, columns}}, ["judge y"]);
}

/**
 * Clusters differ both in what people say and in how often the judge errs, and models find the same items hard. Each
 * random term has a mean of 0, so the means are as planted.
 */
function simulate(random: Random, {models, clusters, largest, repeats = 1, areScores}: Shape): Trial[] {
  const around = (): number => 2 * random.uniform() - 1;
  return range(clusters).flatMap((cluster) => {
    const [ease, confusion] = [around(), around()];
    const effects = models.map(() => (ease + around()) / 2);
    return range(1 + random.integer(largest)).flatMap((item) => {
      const shared = random.uniform();
      return cross(range(models.length), range(repeats)).map(([at]) => {
        const {rate, misses, invents} = models[at];
        const keys = {model: `m${at}`, cluster: `${cluster}`, item: `${cluster}.${item}`};
        if (areScores) {
          const people = 5 * rate + effects[at] + shared - 0.5 + random.normal(0, 0.6);
          return {
            ...keys,
            people,
            judge: 0.7 * people + 5 * (invents - misses) + 0.6 * confusion + random.normal(0, 0.4),
          };
        }
        const draw = random.chance(0.5) ? shared : random.uniform();
        const people = Number(draw < rate + effects[at] * Math.min(rate, 1 - rate));
        return {
          ...keys,
          people,
          judge: random.chance((people ? misses : invents) * (1 + confusion)) ? 1 - people : people,
        };
      });
    });
  });
}

function truthOf({models, areScores}: Shape): Estimate[] {
  const people = ({rate}: Model): number => (areScores ? 5 * rate : rate);
  const bias = ({rate, misses, invents}: Model): number =>
    areScores ? 5 * (invents - misses - 0.3 * rate) : (1 - rate) * invents - rate * misses;
  const groups = [{by: {}, own: models}, ...models.map((one, at) => ({by: {model: `m${at}`}, own: [one]}))];
  const means = groups.flatMap(({by, own}) => {
    const over = (of: (model: Model) => number): number => mean(own, of) as number;
    const counts = [
      over(({rate, misses}) => rate * (1 - misses)),
      over(({rate, invents}) => (1 - rate) * invents),
      over(({rate, misses}) => rate * misses),
      over(({rate, invents}) => (1 - rate) * (1 - invents)),
    ];
    const {agreement, kappa} = raterAgreement(counts);
    const verdicts = {
      agreement,
      kappa,
      sensitivity: counts[0] / over(people),
      specificity: counts[3] / (1 - over(people)),
    };
    const values = {
      corrected_mean: over(people),
      labelled_mean: over(people),
      judge_bias: over(bias),
      ...(areScores ? {mean_error: over(bias)} : verdicts),
    };
    return Object.entries(values).map(([measure, value]) => estimate(measure, {outcome: "y", ...by}, value, 1));
  });
  const differences = models.slice(1).flatMap((model, at) => {
    const by = {outcome: "y", contrast: "model", model: `m${at + 1}`, against: "m0"};
    const gap = people(model) - people(models[0]);
    const values = {
      corrected_difference: gap,
      labelled_difference: gap,
      bias_difference: bias(model) - bias(models[0]),
    };
    return Object.entries(values).map(([measure, value]) => estimate(measure, by, value, 1));
  });
  return [...means, ...differences];
}

/** The first two models are alike to people, and not to the judge. */
const BIASED: Model[] = [
  {rate: 0.6, misses: 0.4, invents: 0.02},
  {rate: 0.6, misses: 0.05, invents: 0.2},
  {rate: 0.3, misses: 0.15, invents: 0.1},
];
const RARE: Model[] = [
  {rate: 0.97, misses: 0.03, invents: 0.3},
  {rate: 0.97, misses: 0.1, invents: 0.1},
  {rate: 0.8, misses: 0.02, invents: 0.45},
];
const MANY = range(12).map((at) => ({...BIASED[at % 3], rate: at < 2 ? 0.6 : 0.08 * at}));
const MANY_RARE = range(12).map((at) => RARE[at % 3]);
const [APART, FEW, SOME] = [
  {clusters: 300, largest: 1},
  {clusters: 10, largest: 39},
  {clusters: 40, largest: 9},
];

const SHAPES: Record<string, Shape> = {
  "300 items, 4 labels": {...APART, models: BIASED, labels: 4},
  "300 items, 10 labels": {...APART, models: BIASED, labels: 10},
  "300 items, 100 labels": {...APART, models: BIASED, labels: 100},
  "10 clusters, 10 labels": {...FEW, models: BIASED, labels: 10},
  "10 clusters, 50 labels": {...FEW, models: BIASED, labels: 50},
  "40 clusters, 3 repeats, 30 labels": {...SOME, models: BIASED, labels: 30, repeats: 3},
  "40 clusters, rates to 0.97, 10 labels": {...SOME, models: RARE, labels: 10},
  "40 clusters, 12 models, 10 labels": {...SOME, models: MANY, labels: 10},
  "40 clusters, 12 models, rates to 0.97, 10 labels": {...SOME, models: MANY_RARE, labels: 10},
  "scores, 300 items, 5 labels": {...APART, models: BIASED, labels: 5, areScores: true},
  "scores, 300 items, 10 labels": {...APART, models: BIASED, labels: 10, areScores: true},
  "scores, 10 clusters, 10 labels": {...FEW, models: BIASED, labels: 10, areScores: true},
  "scores, 40 clusters, 50 labels": {...SOME, models: BIASED, labels: 50, areScores: true},
};

export async function suite(): Promise<Suite> {
  const designs = Object.entries(SHAPES).map(
    ([name, shape]): Design => ({
      name,
      runs: RUNS,
      analyse(run) {
        const random = new Random(name, run);
        return analyseHidden(simulate(random, shape), shape.labels, random);
      },
      truth: truthOf(shape),
      isNull: ({measure, by}) => measure === "corrected_difference" && by.model === "m1",
    }),
  );
  return {splitBy: {corrected_mean: "model", judge_bias: "model"}, designs};
}
