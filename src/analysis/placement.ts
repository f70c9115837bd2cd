import {addDigit} from "../stats/factor.js";
import {gatherCodes, indicesWhere} from "../stats/vectors.js";
import type {Keys} from "../study/estimate.js";
import {formatCount} from "../study/format.js";
import {once} from "../study/once.js";
import {type Filter, passes, rowsPassing} from "../study/view.js";
import {groupOf} from "../tables/factored.js";
import {type Frame, type Labels, takeColumns, takeRows} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import {type Design, groupingColumns} from "./design.js";

/** Each outcome takes about 36 bytes for each of these. */
const MOST_ITEM_CELLS = 30e6;

/** Where trials lie in a design. Each has an item and a cell, which is one level of each factor. */
export interface Placement {
  trials: Frame;
  /** The levels that these trials have, in the design's order. */
  levels: Record<string, string[]>;
  /** One row for each item, with its cluster and its breakdowns. */
  items: Frame;
  cellCount: number;
  /** Each trial's item, and its place in `cells`, which has the numbers of the cells that have trials. */
  rows(): {itemOf: Int32Array; placeOf: Int32Array; cells: Int32Array};
  /** For trials that a filter left: all the trials, and the numbers that these items and cells have there. */
  within?: {whole: Placement; items: Int32Array; cells: number[]};
}

/** Every way to choose one level of each of these factors, in the order of the cells' numbers. */
export function combinationsOf(levels: Placement["levels"], factors: readonly string[]): Keys[] {
  return factors.reduce<Keys[]>(
    (all, name) => all.flatMap((by) => levels[name].map((level) => ({...by, [name]: level}))),
    [{}],
  );
}

/** For each of a column's own levels, its place among `levels`. */
export function placesAmong(levels: readonly string[], column: Labels): Int32Array {
  const place = new Map(levels.map((level, at) => [level, at]));
  return Int32Array.from(column.levels, (level) => place.get(level) as number);
}

function levelsPresent(
  design: Design,
  ordered: Placement["levels"],
  present: (column: string) => Iterable<string>,
): Placement["levels"] {
  return Object.fromEntries(
    groupingColumns(design).map((name) => {
      const found = new Set(present(name));
      return [name, (ordered[name] ?? []).filter((level) => found.has(level))];
    }),
  );
}

const known = new WeakMap<Frame, Map<string, Placement>>();

/** It is worked out once for each table, since a reader's every change of a setting or a filter needs it again. */
export function placementOf(design: Design, trials: Frame): Placement {
  const {item, cluster = [], factors, breakdowns, found} = design;
  const key = JSON.stringify([item, cluster, factors, breakdowns, found?.levels]);
  return getOrAdd(
    getOrAdd(known, trials, () => new Map()),
    key,
    () => {
      const [items, cells] = [groupOf(trials, item, [...cluster, ...breakdowns]), groupOf(trials, factors)];
      const column = (name: string): Labels =>
        (factors.includes(name) ? cells : items).distinct.columns[name] as Labels;
      const levels = levelsPresent(design, found?.levels ?? {}, (name) => column(name).levels);
      const [itemCount, cellCount] = [
        items.distinct.rowCount,
        factors.reduce((count, name) => count * levels[name].length, 1),
      ];
      if (cellCount * itemCount > MOST_ITEM_CELLS) {
        throw new InputError(
          `The design has ${formatCount(cellCount)} combinations of levels and ${formatCount(itemCount)} items, and ` +
            `their product may be at most ${formatCount(MOST_ITEM_CELLS)}. Check that no factor is an id or a description of the item.`,
        );
      }
      const numbers = new Int32Array(cells.distinct.rowCount);
      for (const name of factors) {
        const places = placesAmong(levels[name], column(name));
        addDigit(numbers, {codes: gatherCodes(places, column(name).codes), count: places.length});
      }
      const rows = (): ReturnType<Placement["rows"]> => ({itemOf: items.codes, placeOf: cells.codes, cells: numbers});
      return {trials, levels, items: takeColumns(items.distinct, [...cluster, ...breakdowns]), cellCount, rows};
    },
  );
}

const occupied = new WeakMap<Placement, Uint8Array>();

/** By cell and then by item, 1 where there is a trial. */
function occupancyOf(placement: Placement): Uint8Array {
  return getOrAdd(occupied, placement, () => {
    const {itemOf, placeOf, cells} = placement.rows();
    const {rowCount} = placement.items;
    const found = new Uint8Array(placement.cellCount * rowCount);
    for (let row = 0; row < itemOf.length; row++) found[cells[placeOf[row]] * rowCount + itemOf[row]] = 1;
    return found;
  });
}

/**
 * What `placementOf` gives for `trials`, which are those of `whole` that pass the filters. A filter on a factor or a
 * breakdown keeps or drops whole cells and items, so no trial need be looked at again.
 */
export function narrowed(design: Design, whole: Placement, filters: Record<string, Filter>, trials: Frame): Placement {
  const {factors} = design;
  const [hasTrial, passing, all] = [
    occupancyOf(whole),
    rowsPassing(whole.items, filters),
    combinationsOf(whole.levels, factors),
  ];
  const isKept = new Uint8Array(whole.items.rowCount);
  const filled = all.filter((by, cell) => {
    if (!factors.every((name) => passes(filters[name], by[name]))) return false;
    let isFilled = 0;
    for (let at = 0; at < passing.length; at++) {
      const has = hasTrial[cell * isKept.length + passing[at]];
      isKept[passing[at]] |= has;
      isFilled |= has;
    }
    return isFilled;
  });
  const kept = indicesWhere(isKept.length, (item) => isKept[item] === 1);
  const items = takeRows(whole.items, kept);
  const levels = levelsPresent(design, whole.levels, (name) =>
    factors.includes(name) ? filled.map((by) => by[name]) : (items.columns[name] as Labels).levels,
  );
  const cells = all.flatMap((by, cell) => (factors.every((name) => levels[name].includes(by[name])) ? cell : []));
  const rows = once(() => placementOf(design, trials).rows());
  return {trials, levels, items, cellCount: cells.length, rows, within: {whole, items: kept, cells}};
}
