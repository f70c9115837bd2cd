import {bucketWeights} from "../../../stats/buckets.js";
import {quantile} from "../../../stats/interval.js";
import {sum, tabulate} from "../../../stats/vectors.js";
import {type Estimate, estimate} from "../../../study/estimate.js";
import {noteOn} from "./comparison.js";
import {meanNeighbourAccuracy} from "./predictors.js";
import type {Tally} from "./tally.js";
import type {Ranking, TestedModel} from "./tested-model.js";

/** Each fact's score, with its parts and its weight in each bucket. */
export function factScores(tested: TestedModel): Estimate[] {
  const [{model, tally, knowledge}, ranking] = [tested, tested.ranking()];
  const weights = bucketWeights(ranking);
  const places = new Map(ranking.facts.map((fact, row) => [fact, row]));
  return tested.sampled.map((fact) => {
    const {selfConsistency, pCorrect, entropy, coverage} = tested.target(fact);
    const neighbours = knowledge.neighbours[fact];
    const row = places.get(fact);
    const detail = {
      self_consistency: selfConsistency,
      p_correct: pCorrect,
      entropy: entropy + 0,
      coverage,
      neighbour_accuracy: meanNeighbourAccuracy(tested, fact),
      never_right: neighbours.filter(({rate}) => rate === 0).length,
      ...(row !== undefined && {high_weight: weights.high[row], low_weight: weights.low[row]}),
    };
    const by = {model, fact: tally.facts[fact]};
    const hasNeighbours = neighbours.length + knowledge.unreadable[fact] > 0;
    const reason = hasNeighbours ? "the neighbours have no readable samples" : "the fact has no neighbours";
    const one = estimate("ncb", by, tested.scores()[fact], neighbours.length, {detail});
    return one.value === null ? {...one, reason} : one;
  });
}

/** The score at a bucket's edge. */
function cutOf({scores, multiplicity, percent}: Ranking, weights: Float64Array, isHigh: boolean): number {
  if (!multiplicity) return scores[isHigh ? weights.findLastIndex(Boolean) : weights.findIndex(Boolean)] ?? Number.NaN;
  const listed = new Float64Array(sum(multiplicity));
  for (let row = 0, start = 0; row < scores.length; start += multiplicity[row++]) {
    listed.fill(scores[row], start, start + multiplicity[row]);
  }
  return quantile(listed, (isHigh ? 100 - percent : percent) / 100);
}

/** How many facts reach each step of the study, and where the buckets end. */
export function inventory(tested: TestedModel): Estimate[] {
  const [{model, sampled, cells}, pool, ranking] = [tested, tested.pool(), tested.ranking()];
  const weights = bucketWeights(ranking);
  const scored = sampled.filter((fact) => !Number.isNaN(tested.scores()[fact]));
  const stressed = cells.length > 0 ? tested.cellCounts(pool).filter(Boolean).length : 0;
  const counts = {sampled: sampled.length, scored: scored.length, pool: pool.length, stressed};
  const {samples, byRule} = tested.tally.extraction(model, new Set(sampled));
  const mean = (measure: string, facts: number[], of: (fact: number) => number): Estimate =>
    estimate(measure, {model}, sum(tabulate(facts.length, (row) => of(facts[row]))) / facts.length, facts.length);
  return [
    ...Object.entries(counts).map(([step, count]) => estimate("fact_count", {model, step}, count, sampled.length)),
    ...(["high", "low"] as const).flatMap((bucket) => {
      const size = Number(sum(weights[bucket]).toFixed(9));
      const cut = cutOf(ranking, weights[bucket], bucket === "high");
      return [
        estimate("bucket_size", {model, bucket}, size, pool.length, {note: noteOn(size)}),
        estimate("bucket_cut", {model, bucket}, cut, pool.length, {reason: "the bucket is empty"}),
      ];
    }),
    estimate("rule_extracted", {model}, byRule / samples, samples),
    mean("mean_ncb", scored, (fact) => tested.scores()[fact]),
    mean("self_consistency", sampled, (fact) => tested.target(fact).selfConsistency),
  ];
}

/** What there is before any model is asked. */
export function stimuli(tally: Tally, kept: readonly number[]): Estimate[] {
  const counts = {
    listed: kept.length,
    with_neighbours: kept.filter((fact) => tally.neighbourCounts[fact] > 0).length,
    with_misleading: kept.filter((fact) => tally.answers[fact].misleading.text !== "").length,
  };
  return Object.entries(counts).map(([step, count]) => estimate("fact_count", {step}, count, kept.length));
}
