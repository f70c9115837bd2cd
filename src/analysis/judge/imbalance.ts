import {studentTwoSided} from "../../stats/distributions.js";
import {holm} from "../../stats/multiple-tests.js";
import {sum} from "../../stats/vectors.js";
import {type Estimate, estimate, type Keys} from "../../study/estimate.js";
import type {Judged} from "./judged.js";

/** A stricter level than elsewhere, since a false alarm casts doubt on every corrected number. */
const ALARM = 0.01;

/** Something that is known of every row. */
interface Trait {
  by: Keys;
  of(row: number): number;
  /** Its total in each cell, over the rows that have a verdict. */
  totals: Float64Array;
}

/**
 * Whether the labelled rows look like a random sample of their cells: in the judge's own verdicts, and in the share of
 * each level of a breakdown. Each estimate is the labelled rows' mean less that of all the rows in the same cells.
 */
export function imbalances({name, grid, scores, labelled, scale}: Judged): Estimate[] {
  const {design, whole, placement} = grid;
  const {itemOf, placeOf, cells} = placement.rows();
  const [sizes, verdicts] = [0, 1].map(() => new Float64Array(placement.cellCount));
  const breakdowns = design.breakdowns.map((breakdown) => {
    const levelOf = grid.levelsOfItems(breakdown);
    const traits = grid.levels[breakdown].map((level, at) => ({
      by: {[breakdown]: level},
      of: (row: number) => Number(levelOf[itemOf[row]] === at),
      totals: new Float64Array(placement.cellCount),
    }));
    return {levelOf, traits};
  });
  for (let row = 0; row < scores.length; row++) {
    if (!Number.isFinite(scores[row])) continue;
    const cell = cells[placeOf[row]];
    sizes[cell]++;
    verdicts[cell] += scores[row];
    for (const {levelOf, traits} of breakdowns) traits[levelOf[itemOf[row]]].totals[cell]++;
  }
  const traits: Trait[] = [
    {by: {}, of: (row) => scores[row], totals: verdicts},
    ...breakdowns.flatMap((one) => one.traits),
  ];
  const tests = traits.map(({of, totals}, at) => {
    const byCluster = new Map<number, number>();
    let expected = 0;
    for (const row of labelled) {
      const [cell, cluster] = [cells[placeOf[row]], whole.strata.clusterOf[itemOf[row]]];
      const usual = totals[cell] / sizes[cell];
      byCluster.set(cluster, (byCluster.get(cluster) ?? 0) + of(row) - usual);
      if (at > 0 || scale.isBinary) expected += usual * (1 - usual);
    }
    const parts = [...byCluster.values()];
    // A rare trait that no labelled row has would look certain by its own variance, so the binomial's is the least.
    const variance = Math.max(expected, sum(parts.map((part) => part * part)));
    return {
      gap: sum(parts),
      p: variance > 1e-18 ? studentTwoSided(sum(parts) / Math.sqrt(variance), 10_000) : Number.NaN,
    };
  });
  const q = holm(tests.map(({p}) => p));
  return tests.flatMap(({gap, p}, at) =>
    Number.isNaN(p)
      ? []
      : estimate("label_imbalance", {outcome: name, ...traits[at].by}, gap / labelled.length, labelled.length, {
          p,
          q: q[at],
          format: at > 0 || scale.isBinary ? undefined : {unit: "number", digits: scale.digits},
        }),
  );
}

/** The note that corrected numbers carry where the labelled rows look unlike the rest. */
export function imbalanceNote(found: readonly Estimate[]): string | undefined {
  const odd = found.find(({q = 1}) => q < ALARM);
  if (!odd) return undefined;
  const [, breakdown] = Object.keys(odd.by);
  const trait = breakdown ? `their ${breakdown}` : "what the judge said of them";
  return `the labelled rows differ from the rest in ${trait}, so they may not be the random sample that the correction needs`;
}
