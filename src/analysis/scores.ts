import type {Estimate, Keys} from "../study/estimate.js";
import {codedByRow} from "../tables/factored.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import type {Grid, ItemList, Subset} from "./grid.js";
import {ItemValues, type Terms} from "./item-values.js";
import type {Scale} from "./outcome-scale.js";
import {average, mean, type Quantity, type Statistic} from "./quantity.js";
import {reducerOf} from "./reducers.js";
import {addUpRepeats, repeatsOf} from "./repeats.js";
import type {DesignSettings} from "./settings.js";
import {FILLED} from "./sql.js";

/** For each cell that a quantity averages over, the cells whose values it combines. See `Terms`. */
type CellsOf = (cell: Keys) => Keys[];

/** One outcome on a grid: each item's value in each cell, after its repeats are reduced. */
export class Scores {
  readonly reducer: string;
  private readonly filled?: number;
  private readonly items: ItemValues;
  private readonly means = new Map<Subset, Map<string, Quantity[]>>();
  private readonly differences = new Map<Subset, Map<string, Quantity[]>>();
  /** The differences' totals lie in these blocks, which are written over once those are forgotten. */
  private readonly blocks: Float64Array[] = [];
  private blocksInUse = 0;

  constructor(
    readonly name: string,
    readonly grid: Grid,
    readonly scale: Scale,
    readonly settings: DesignSettings,
    /** A value for each trial, in place of the outcome's own. */
    rows?: Float64Array,
  ) {
    const {repeats} = grid.design.outcomes[name];
    this.reducer = repeats ?? (scale.isBinary ? settings.repeats : "mean");
    if (this.reducer !== "mean" && !scale.isBinary) {
      throw new InputError(
        `\`repeats: ${repeats}\` needs values of 0 or 1, and the outcome ${name} has others. Use mean.`,
      );
    }
    this.filled = settings.missing === "left-out" ? undefined : scale.range?.[Number(settings.missing === "highest")];
    const given = rows ? addUpRepeats(grid.placement, codedByRow(rows)) : repeatsOf(grid.placement, name);
    this.items = new ItemValues(grid.itemCount, given, this.filled ?? Number.NaN, reducerOf(this.reducer));
  }

  /** Ends the use of every difference so far. With many levels, keeping every pair's would fill the memory. */
  forgetDifferences(): void {
    this.differences.clear();
    this.blocksInUse = 0;
  }

  /** The fields that each of this outcome's estimates has. */
  fields(measure: string, by: Keys, isChange: boolean): Pick<Statistic, "measure" | "by" | "format" | "detail"> {
    const isShare = this.scale.isBinary || this.grid.design.outcomes[this.name].unit === "share";
    const format: Estimate["format"] = isShare
      ? {unit: isChange ? "points" : "fraction", digits: 1}
      : {digits: this.scale.digits};
    const detail = {
      ...(this.reducer !== "mean" && {repeats: this.reducer}),
      ...(this.filled !== undefined && {[FILLED]: this.filled}),
    };
    return {measure, by: {outcome: this.name, ...by}, format, detail};
  }

  /** The mean at these levels. The levels of the other factors count equally. */
  mean(subset: Subset, by: Keys): Quantity & Pick<Statistic, "reason"> {
    return this.over(subset, by, (cell) => [cell]);
  }

  /** The mean paired difference between the factor's level in `by` and another. */
  difference(subset: Subset, by: Keys, factor: string, against: string): Quantity {
    return this.over(subset, by, (cell) => [cell, {...cell, [factor]: against}]);
  }

  /** How much one such difference exceeds the same at another level of a second factor. */
  interaction(subset: Subset, by: Keys, first: Keys, second: Keys): Quantity {
    return this.over(subset, by, (cell) => [
      cell,
      {...cell, ...first},
      {...cell, ...second},
      {...cell, ...first, ...second},
    ]);
  }

  private over(subset: Subset, by: Keys, cellsOf: CellsOf): Quantity & Pick<Statistic, "reason"> {
    const {grid, settings} = this;
    const named = grid.design.breakdowns.find((name) => by[name] !== undefined);
    // A subset that is already of that level is all of it.
    const level = named && subset.by[named] === undefined ? grid.levels[named].indexOf(by[named]) : undefined;
    const weighed = named || subset.by[settings.weigh_equally ?? ""] !== undefined ? undefined : settings.weigh_equally;
    const lists = level === undefined ? grid.listsOf(subset, weighed) : [grid.listsOf(subset, named)[level]];
    const cells = grid.cellsWithin(by).map((cell) => cellsOf(cell).map((one) => grid.cellOf(one)));
    const known = getOrAdd(cells[0].length > 1 ? this.differences : this.means, subset, () => new Map());
    const key = level === undefined ? weighed : [named, level];
    const parts = cells.flatMap((terms) =>
      getOrAdd(known, `${terms} ${key}`, () => lists.map((list) => this.quantityOf(terms, list, subset))),
    );
    if (parts.length === 1) return parts[0];
    const n = this.items.countUsed((named && level !== undefined ? grid.brokenDown(named)[level] : subset).bits, cells);
    // An average over only the levels that have rows could not be compared with one over all of them.
    if (parts.some((part) => part.n === 0))
      return {...average([]), n, reason: "one of the levels that it averages over has no rows"};
    return {...average(parts), n};
  }

  private quantityOf(terms: Terms, list: ItemList, {strata}: Subset): Quantity {
    const {reducer, scale} = this;
    const length = 2 * strata.sizes[0];
    const totals = this.items.totals(terms, list, terms.length > 1 ? this.nextBlock(length) : new Float64Array(length));
    const quantity = mean(totals);
    if (terms.length > 2 || !scale.range) return quantity;
    const width = scale.range[1] - scale.range[0];
    quantity.range = terms.length === 1 ? scale.range : [-width, width];
    if (scale.isBinary) quantity.answers = reducer === "mean" ? totals.answers : totals.size;
    return quantity;
  }

  private nextBlock(length: number): Float64Array {
    const at = this.blocksInUse++;
    if (!(this.blocks[at]?.length >= length)) this.blocks[at] = new Float64Array(length);
    return this.blocks[at].subarray(0, length);
  }
}
