import type {Flipping} from "../stats/sign-flip.js";
import type {Strata} from "../stats/stratified.js";
import {indices} from "../stats/vectors.js";
import type {Estimate} from "../study/estimate.js";
import {groupBy} from "../study/group.js";
import {unstratified} from "./cluster-totals.js";
import {estimateAll, type IntervalChoice} from "./intervals.js";
import {mean, type Statistic} from "./quantity.js";
import {type CORRECTIONS, corrected, pairedTests} from "./tests.js";

/** Independent values, such as one for each item, with the fields of the estimate that their mean will become. */
export type Sample = Omit<Statistic, "series" | "combine" | "n"> & {values: Float64Array};

const meanOf = ({values, ...fields}: Sample): Statistic => ({
  ...fields,
  ...mean({rows: indices(values.length), values}),
});

/** So many rows, each a cluster of its own. */
export const independent = (count: number): Strata => unstratified({codes: indices(count), count});

/** Each sample's mean with its interval, which no other sample bears on. */
export function estimateMeans(samples: readonly Sample[], choice: IntervalChoice): Estimate[] {
  const found = new Array<Estimate>(samples.length);
  for (const [length, places] of groupBy([...samples.keys()], (place) => samples[place].values.length)) {
    const statistics = places.map((place) => meanOf(samples[place]));
    estimateAll(statistics, independent(length), choice).forEach((one, at) => {
      found[places[at]] = one;
    });
  }
  return found;
}

/** Gives each of a family of samples of paired differences its test against zero, and its corrected p. */
export function testMeans(
  family: readonly Sample[],
  flipping: Flipping,
  correction: keyof typeof CORRECTIONS,
): Sample[] {
  const longest = family.reduce((most, {values}) => Math.max(most, values.length), 0);
  return corrected(family, pairedTests(family.map(meanOf), independent(longest), flipping), correction);
}
