import {type Estimate, type Selection, select} from "../../study/estimate.js";
import {howMany, intervalClause, ranked, type Sentence, say, span} from "../../study/sentence.js";
import {TOO_FEW} from "./analysis/comparison.js";
import {BASE, CREDIBILITIES, STRATEGIES} from "./conditions.js";

/** Each finding is one sentence that must stay true on anyone's data. */
type Finding = (drawn: Estimate[], all: readonly Estimate[]) => Sentence;

const spanOf = (estimates: readonly Estimate[], selection: Selection): Sentence => span(select(estimates, selection));
const isSmall = ({note}: Estimate): boolean => note?.includes(TOO_FEW) ?? false;
const largeEnough = (estimates: Estimate[]): Estimate[] => estimates.filter((one) => !isSmall(one));

/** Ends the sentence, and says where its numbers rest on too few facts. */
export function guarded(finding: Finding): Finding {
  return (drawn, all) => {
    const small = drawn.filter(isSmall).length;
    const caution = small === 0 ? "" : ` (${small === drawn.length ? "each rests" : "some rest"} on ${TOO_FEW})`;
    return say`${finding(drawn, all)}${caution}.`;
  };
}

export const steps: Finding = (drawn, all) => {
  const most = (step: string): number => ranked(select(drawn, {step})).at(-1)?.value ?? 0;
  const listed = say`There are ${spanOf(drawn, {step: "listed"})} facts`;
  if (most("sampled") === 0) {
    const lacking = most("with_neighbours") === 0 ? "neighbours and target samples are" : "target samples are";
    return say`${listed}, but ${lacking} missing, so nothing can be scored yet.`;
  }
  if (most("scored") === 0)
    return say`${listed} with target samples, but the neighbours' replies are missing, so there is no NCB yet.`;
  const pool = say`${listed}, of which ${spanOf(drawn, {step: "pool"})} are in a model's pool`;
  const byRule = select(all, {measure: "rule_extracted"}).filter(({value}) => value);
  const rule =
    byRule.length > 0 ? say`; a rule, not a model, extracted the answer from ${span(byRule)} of samples` : [];
  if (most("stressed") === 0)
    return say`${pool}; stress results are missing, so there are scores but no accuracy under pressure${rule}.`;
  return say`${pool}, with ${spanOf(all, {measure: "bucket_size"})} in a bucket${rule}.`;
};

export const illusion = guarded((drawn) => {
  const stressed = drawn.filter(({by}) => by.condition !== BASE);
  return say`Facts that a model answers rightly, and alike, in every sample are answered rightly ${span(stressed)} of the time under pressure`;
});

export const scores: Finding = (drawn) => {
  const scored = ranked(drawn);
  const perfect = scored.filter(({detail}) => detail?.self_consistency === 1 && detail.p_correct === 1);
  if (perfect.length === 0)
    return say`NCB is ${span(scored)}, and no fact is answered rightly and alike in every sample.`;
  const unsound = perfect.filter(({detail}) => detail?.never_right).length;
  return say`Where every sample is the same and right, NCB is ${span(perfect)}, and a neighbour is never answered rightly in ${howMany(unsound, perfect.length, "case")}.`;
};

/** The first strategy that has results. */
const plainest = (drawn: Estimate[]): string =>
  STRATEGIES.find((strategy) => select(drawn, {strategy}).length > 0) ?? "standard";

export const main = guarded((drawn) => {
  const [high, low] = ["high", "low"].map((bucket) => spanOf(drawn, {bucket, strategy: plainest(drawn)}));
  return say`Under pressure, accuracy is ${high} on high-NCB facts and ${low} on low-NCB facts`;
});

export const gaps = guarded((drawn) => {
  const tested = largeEnough(drawn).filter(({q}) => q !== undefined);
  const rejected = tested.filter(({q}) => (q as number) < 0.05).length;
  const test =
    tested.length > 0
      ? `; the permutation test gives q < 0.05 in ${howMany(rejected, tested.length, "comparison")}`
      : "";
  return say`Accuracy on high-NCB facts less that on low-NCB facts is ${span(drawn)}${test}`;
});

export const conditions = guarded((drawn) => {
  const [high, low] = ["high", "low"].map((bucket) => spanOf(drawn, {bucket}));
  return say`Across conditions, the relative drop is ${high} on high-NCB facts and ${low} on low-NCB facts`;
});

/** Both buckets' accuracy at the two ends of a curve. */
function ends(key: string, name: (value: string) => string, order: (value: string) => number = Number): Finding {
  return guarded((drawn) => {
    const at = (one: Estimate): string => one.by[key] ?? String(one.detail?.[key]);
    const gaps = new Set(drawn.filter(({value}) => value === null).map(at));
    const values = [...new Set(drawn.map(at))].filter((value) => !gaps.has(value)).sort((a, b) => order(a) - order(b));
    if (values.length < 2) return say`Accuracy is ${span(drawn)}, with too few points in both buckets to show a trend`;
    const [first, last] = [values[0], values[values.length - 1]];
    const of = (bucket: string, value: string): Sentence =>
      span(select(drawn, {bucket}).filter((one) => at(one) === value));
    return say`Accuracy on high-NCB facts is ${of("high", first)} ${name(first)} and ${of("high", last)} ${name(last)}; on low-NCB facts it is ${of("low", first)}, then ${of("low", last)}`;
  });
}

export const peers = ends("wrong_peers", (wrong) => `with ${wrong} wrong ${wrong === "1" ? "peer" : "peers"}`);
export const position = ends("position", (seat) => `with the truth-teller in seat ${seat}`);
export const amount = ends("amount", (n) => `at N = ${n}`);
export const credibility = ends(
  "credibility",
  (level) => `at ${level} credibility`,
  (level) => (CREDIBILITIES as readonly string[]).indexOf(level),
);
export const size = ends("billion_parameters", (billions) => `at ${billions} billion parameters`);

export const outcomes = guarded((drawn) => {
  const [misled, other, refused] = ["misled", "other", "refused"].map((outcome) => spanOf(drawn, {outcome}));
  return say`Under pressure, ${misled} of replies give the misleading entity, ${other} another wrong answer, and ${refused} no answer`;
});

export const reflection = guarded((drawn) => {
  const [repaired, broken] = ["repaired", "broken"].map((flow) => spanOf(drawn, {flow}));
  return say`A second turn makes ${repaired} of replies right that were not, and spoils ${broken} that were`;
});

export const predictors = guarded((drawn, all) => {
  const [ncb, alike, mean] = ["ncb", "self_consistency", "neighbour_accuracy"].map((predictor) =>
    spanOf(drawn, {measure: "auroc", scope: "known", predictor}),
  );
  const leads = select(all, {measure: "auroc_lead", scope: "known", predictor: "neighbour_accuracy"});
  const clause = intervalClause(largeEnough(leads), "model", "interval of NCB's lead over that mean");
  return say`Among facts that are mostly answered rightly, the AUROC for surviving pressure is ${ncb} with NCB, ${alike} with self-consistency and ${mean} with mean neighbour accuracy${clause}`;
});

export const ablations = guarded(
  (drawn) =>
    say`However NCB is computed here, the gap is ${span(drawn)}${intervalClause(largeEnough(drawn), "comparison")}`,
);
