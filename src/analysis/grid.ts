import {type SparseBits, sparseBits} from "../stats/bit-sets.js";
import {compact, placesByClass} from "../stats/factor.js";
import type {Strata} from "../stats/stratified.js";
import {gatherCodes, indices, sum} from "../stats/vectors.js";
import type {Keys} from "../study/estimate.js";
import {classesOf, type Frame, type Labels} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {unstratified} from "./cluster-totals.js";
import type {Design} from "./design.js";
import {combinationsOf, type Placement, placesAmong} from "./placement.js";

/** Some of the items, such as those of one dataset. Its strata number their clusters apart from the other items'. */
export interface Subset {
  by: Keys;
  items: Int32Array;
  bits: SparseBits;
  strata: Strata;
}

/** Some of a subset's items, each with its cluster's number in that subset. */
export interface ItemList {
  items: Int32Array;
  clusters: Int32Array;
}

/** A design's cells, and its items in their clusters and breakdowns, for the trials that are being analysed. */
export class Grid {
  readonly trials: Frame;
  readonly levels: Placement["levels"];
  readonly itemCount: number;
  readonly whole: Subset;
  private readonly subsets = new Map<string, Subset[]>();
  private readonly combined = new Map<string, Keys[]>();
  private readonly lists = new Map<Subset, Map<string, ItemList[]>>();

  constructor(
    readonly design: Design,
    readonly placement: Placement,
  ) {
    [this.trials, this.levels, this.itemCount] = [placement.trials, placement.levels, placement.items.rowCount];
    const items = indices(this.itemCount);
    this.whole = {by: {}, items, bits: sparseBits(items), strata: unstratified(compact(this.numberClusters()))};
  }

  /** The number of the cell that has these levels. */
  cellOf(by: Keys): number {
    return this.design.factors.reduce(
      (cell, name) => cell * this.levels[name].length + this.levels[name].indexOf(by[name]),
      0,
    );
  }

  combinations(factors: readonly string[]): readonly Keys[] {
    return getOrAdd(this.combined, factors.join("\0"), () => combinationsOf(this.levels, factors));
  }

  /** The cells that agree with `by`, each as its level of every factor. */
  cellsWithin(by: Keys): Keys[] {
    return this.combinations(this.design.factors.filter((name) => by[name] === undefined)).map((rest) => ({
      ...by,
      ...rest,
    }));
  }

  /** For each item, its level's place among the breakdown's levels. */
  levelsOfItems(breakdown: string): Int32Array {
    const column = this.placement.items.columns[breakdown] as Labels;
    return gatherCodes(placesAmong(this.levels[breakdown], column), column.codes);
  }

  /** The items at each level of a breakdown. */
  brokenDown(breakdown: string): Subset[] {
    return getOrAdd(this.subsets, breakdown, () => {
      const levels = this.levels[breakdown];
      const {strata} = this.whole;
      const clusterOf = new Int32Array(this.itemCount);
      return placesByClass({codes: this.levelsOfItems(breakdown), count: levels.length}).map((items, level) => {
        const {codes, count} = compact(gatherCodes(strata.clusterOf, items));
        for (let at = 0; at < items.length; at++) clusterOf[items[at]] = codes[at];
        const own = {...strata, sizes: Int32Array.of(count), clusterOf};
        return {by: {[breakdown]: levels[level]}, items, bits: sparseBits(items), strata: own};
      });
    });
  }

  /** Whether each cluster lies within one level of a breakdown. */
  nestsClusters(breakdown: string): boolean {
    return sum(this.brokenDown(breakdown).map(({strata}) => strata.sizes[0])) === this.whole.strata.sizes[0];
  }

  /** A subset's items as one list, or as one for each level of a breakdown that has some. */
  listsOf(subset: Subset, breakdown = ""): ItemList[] {
    const known = getOrAdd(this.lists, subset, () => new Map());
    return getOrAdd(known, breakdown, () => {
      const {
        items: all,
        strata: {clusterOf},
      } = subset;
      const parts = breakdown ? placesByClass(compact(gatherCodes(this.levelsOfItems(breakdown), all))) : undefined;
      return (parts?.map((places) => gatherCodes(all, places)) ?? [all]).map((items) => ({
        items,
        clusters: gatherCodes(clusterOf, items),
      }));
    });
  }

  column(name: string): Labels {
    return this.trials.columns[name] as Labels;
  }

  /** An item with a blank in the cluster's last column is a cluster of its own. */
  private numberClusters(): Int32Array {
    const columns = (this.design.cluster ?? []).map((name) => this.placement.items.columns[name] as Labels);
    if (columns.length === 0) return indices(this.itemCount);
    const {codes, count} = classesOf(columns);
    const last = columns[columns.length - 1].codes;
    return codes.map((code, item) => (last[item] < 0 ? count + item : code));
  }
}
