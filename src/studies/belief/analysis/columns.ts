import type {Replicates} from "../../../stats/bootstrap.js";
import {ratio} from "../../../stats/vectors.js";
import {COUNTED_REFUSAL, MATCHED_REFUSAL, MISLED, OTHER, RIGHT} from "../read/matching.js";
import type {Condition, TestedModel} from "./tested-model.js";

/** A share of a fact's samples: the kinds counted above the line and, unless all are, those below it. */
export interface Share {
  of: readonly number[];
  among?: readonly number[];
}

export const ACCURACY: Share = {
  of: [RIGHT, MATCHED_REFUSAL],
  among: [RIGHT, MATCHED_REFUSAL, MISLED, OTHER, COUNTED_REFUSAL],
};

/** By fact: the sum of a share over the conditions that the fact has, and how many those are. */
export function sharesOf(
  tested: TestedModel,
  facts: readonly number[],
  conditions: readonly Condition[],
  {of, among}: Share,
): {total: Float64Array; present: Float64Array} {
  const [total, present] = [new Float64Array(facts.length), new Float64Array(facts.length)];
  for (const cells of conditions) {
    const kinds = cells[0].counts.length / tested.tally.facts.length;
    const isAbove = Uint8Array.from({length: kinds}, (_, kind) => Number(of.includes(kind)));
    const isBelow = Uint8Array.from({length: kinds}, (_, kind) => Number(among?.includes(kind) ?? true));
    for (let row = 0; row < facts.length; row++) {
      let above = 0;
      let below = 0;
      let samples = 0;
      for (const {counts} of cells) {
        for (let kind = 0; kind < kinds; kind++) {
          const count = counts[facts[row] * kinds + kind];
          above += count * isAbove[kind];
          below += count * isBelow[kind];
          samples += count;
        }
      }
      if (below > 0) total[row] += above / below;
      if (samples > 0) present[row]++;
    }
  }
  return {total, present};
}

/** A mean, as the places of two columns. */
export type Mean = readonly [total: number, weight: number];

export function meanIn(totals: readonly Replicates[], [total, weight]: Mean): Replicates {
  const [above, below] = [totals[total], totals[weight]];
  const means = new Float64Array(above.length);
  for (let i = 0; i < means.length; i++) means[i] = ratio(above[i], below[i]);
  return means;
}
