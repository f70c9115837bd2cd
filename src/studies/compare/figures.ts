import {type Estimate, type Measure, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {formatP, plural} from "../../study/format.js";
import {type Sentence, say} from "../../study/sentence.js";
import type {CompareSettings} from "./settings.js";

const score = {unit: "number", digits: 3, counts: "paired items"} as const;
const items = {...score, digits: 0} as const;

export const measures: Record<string, Measure> = {
  difference: {
    ...score,
    label: "Paired difference",
    signed: true,
    formula: "The mean, over items that both arms have a score for, of the treatment's score minus the baseline's.",
  },
  detectable_difference: {
    ...score,
    label: "Smallest detectable difference",
    formula: "The difference's clustered standard error times t(0.975) + t(0.8): 80% power at the 5% level.",
  },
  items_higher: {...items, label: "Items that score higher", formula: "Items on which the treatment scores higher."},
  items_lower: {...items, label: "Items that score lower", formula: "Items on which the treatment scores lower."},
  mean_score: {
    ...score,
    label: "Mean score",
    formula: "An arm's mean over the paired items, after averaging each item's repeats.",
  },
};

function differenceFinding([difference]: Estimate[], all: readonly Estimate[]): Sentence {
  const {by, n, p = 1, detail} = difference;
  const [least] = select(all, {measure: "detectable_difference"});
  const verdict = p < 0.05 ? "That is more than chance would explain" : "Chance could explain that";
  const power =
    least.value === null
      ? say`No detectable difference can be given: ${least.reason ?? ""}.`
      : say`The smallest difference that this sample would reliably detect is ${least}.`;
  return say`Over ${plural(n, "paired item")}, ${by.treatment} differs from ${by.baseline} by ${difference}. ${verdict} (${formatP(difference)}, ${String(detail?.test)}). ${power}`;
}

function meansFinding([baseline, treatment]: Estimate[], all: readonly Estimate[]): Sentence {
  const [higher, lower] = select(all, {measure: ["items_higher", "items_lower"]});
  return say`The mean score is ${baseline} for ${baseline.by.arm} and ${treatment} for ${treatment.by.arm}, which scores higher on ${higher} and lower on ${lower} of the items.`;
}

const whenAbsent = "This needs items that both arms have a score for.";

export const figures: Record<string, Figure<CompareSettings>> = {
  difference: {
    title: "Paired difference in score",
    stages: ["comparison"],
    shows: {measure: "difference"},
    alsoLists: {measure: "detectable_difference"},
    chart: {kind: "intervals", rows: "treatment", reference: 0, axis: "Treatment minus baseline"},
    finding: differenceFinding,
    caption: "Right of the rule, the treatment scores higher than the baseline.",
    method:
      "An arm's repeats of an item are averaged, and each item counts once. The interval uses a cluster-robust standard error. The test swaps the two arms within whole clusters: it counts every swap where it can, and draws random ones otherwise. The smallest detectable difference has 80% power at the 5% level.",
    caveat:
      "With few clusters, or few items that changed, the interval and the detectable difference are rough, and the test is the better guide: on 20 simulated groups, the interval covers about 94% of the time and the test is slightly conservative. If you try many pairs of arms, some will differ by chance.",
    whenAbsent,
  },
  means: {
    title: "Each arm's mean score",
    stages: ["comparison"],
    shows: {measure: "mean_score"},
    alsoLists: {measure: ["items_higher", "items_lower"]},
    chart: {kind: "intervals", rows: "arm", axis: "Mean score"},
    finding: meansFinding,
    caption: "The baseline is above.",
    method:
      "Only the items that both arms have a score for are counted, so the two means differ by the paired difference.",
    caveat:
      "These intervals may overlap although the arms differ: both include the items' difficulty, which pairing removes.",
    whenAbsent,
  },
};
