import {type SparseBits, sparseBits} from "../stats/bit-sets.js";
import {compact, type Factor, firstRows, orderByClass, placesByClass} from "../stats/factor.js";
import type {Strata} from "../stats/stratified.js";
import {gatherCodes, indices, sum} from "../stats/vectors.js";
import type {Keys} from "../study/estimate.js";
import {formatCount} from "../study/format.js";
import {classesOf, type Frame, type Labels} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import {unstratified} from "./cluster-totals.js";
import type {Design} from "./design.js";

/** Each outcome takes about 24 bytes for each of these. */
const MOST_ITEM_CELLS = 30e6;

/** Some of the items, such as those of one dataset. Its strata number their clusters apart from the other items'. */
export interface Subset {
  by: Keys;
  items: Int32Array;
  bits: SparseBits;
  strata: Strata;
}

/** Some of a subset's items, cluster by cluster, each with its cluster's number in that subset. */
export interface ItemList {
  items: Int32Array;
  clusters: Int32Array;
}

/** Where each trial lies in a design: its item, and its cell, which is one level of each factor. */
export class Grid {
  /** The levels that these rows have, in the design's order. */
  readonly levels: Record<string, string[]> = {};
  readonly items: Factor;
  readonly cells: Factor;
  readonly whole: Subset;
  private readonly firstRow: Int32Array;
  private readonly subsets = new Map<string, Subset[]>();
  private readonly lists = new Map<Subset, Map<string, ItemList[]>>();

  constructor(
    readonly design: Design,
    readonly trials: Frame,
  ) {
    for (const [name, ordered] of Object.entries(design.found?.levels ?? {})) {
      const present = new Set(this.column(name).levels);
      this.levels[name] = ordered.filter((level) => present.has(level));
    }
    this.items = classesOf(design.item.map((name) => this.column(name)));
    this.firstRow = firstRows(this.items);
    this.cells = this.numberCells();
    const items = indices(this.items.count);
    this.whole = {by: {}, items, bits: sparseBits(items), strata: unstratified(compact(this.numberClusters()))};
  }

  /** The number of the cell that has these levels. */
  cellOf(by: Keys): number {
    return this.design.factors.reduce(
      (cell, name) => cell * this.levels[name].length + this.levels[name].indexOf(by[name]),
      0,
    );
  }

  /** Every way to choose one level of each of these factors. */
  combinations(factors: readonly string[]): Keys[] {
    return factors.reduce<Keys[]>(
      (all, name) => all.flatMap((by) => this.levels[name].map((level) => ({...by, [name]: level}))),
      [{}],
    );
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
    return gatherCodes(this.placesOf(breakdown), gatherCodes(this.column(breakdown).codes, this.firstRow));
  }

  /** The items at each level of a breakdown. */
  brokenDown(breakdown: string): Subset[] {
    return getOrAdd(this.subsets, breakdown, () => {
      const levels = this.levels[breakdown];
      const {strata} = this.whole;
      const clusterOf = new Int32Array(this.items.count);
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
      const {clusterOf, sizes} = subset.strata;
      const all = gatherCodes(
        subset.items,
        orderByClass({codes: gatherCodes(clusterOf, subset.items), count: sizes[0]}),
      );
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

  private placesOf(name: string): Int32Array {
    const place = new Map(this.levels[name].map((level, at) => [level, at]));
    return Int32Array.from(this.column(name).levels, (level) => place.get(level) as number);
  }

  private numberCells(): Factor {
    const count = this.design.factors.reduce((product, name) => product * this.levels[name].length, 1);
    if (count * this.items.count > MOST_ITEM_CELLS) {
      throw new InputError(
        `The design has ${formatCount(count)} combinations of levels and ${formatCount(this.items.count)} items, and ` +
          `their product may be at most ${formatCount(MOST_ITEM_CELLS)}. Check that no factor is an id or a description of the item.`,
      );
    }
    const cells = new Int32Array(this.trials.rowCount);
    for (const name of this.design.factors) {
      const [{codes}, places] = [this.column(name), this.placesOf(name)];
      for (let row = 0; row < cells.length; row++) cells[row] = cells[row] * places.length + places[codes[row]];
    }
    return {codes: cells, count};
  }

  /** An item with a blank in the cluster's last column is a cluster of its own. */
  private numberClusters(): Int32Array {
    const columns = (this.design.cluster ?? []).map((name) => this.column(name));
    if (columns.length === 0) return indices(this.items.count);
    const ofItems = columns.map(({levels, codes}) => ({levels, codes: gatherCodes(codes, this.firstRow)}));
    const {codes, count} = classesOf(ofItems);
    const last = ofItems[ofItems.length - 1].codes;
    return codes.map((code, item) => (last[item] < 0 ? count + item : code));
  }
}
