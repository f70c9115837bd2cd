import {type Range, SHARE} from "../stats/small-samples.js";
import {clamp} from "../stats/vectors.js";
import type {Estimate, Keys} from "../study/estimate.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import type {Outcome} from "./design.js";
import type {Grid, ItemList, Subset} from "./grid.js";
import {ItemValues, type Terms} from "./item-values.js";
import {average, mean, type Quantity, type Statistic} from "./quantity.js";
import {reducerOf} from "./reducers.js";
import {addUpRepeats, repeatsOf} from "./repeats.js";
import type {DesignSettings} from "./settings.js";
import {FILLED, OUTSIDE} from "./sql.js";

/** What an outcome's values are like. It is read from all rows, so that a filter does not change a number's unit. */
export interface Scale {
  isBinary: boolean;
  range?: Range;
  /** Decimals that show a standard error to two digits. */
  digits: number;
  /** How many rows lack their value. */
  absent: number;
}

function summaryOf(values: Float64Array): Record<"count" | "absent" | "total" | "squares" | "least" | "most", number> & {isBinary: boolean} {
  let [count, absent, total, squares, least, most, isBinary] = [0, 0, 0, 0, Infinity, -Infinity, true];
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    if (!Number.isFinite(value)) {
      absent += +(value !== OUTSIDE);
      continue;
    }
    count++;
    total += value;
    squares += value * value;
    if (value < least) least = value;
    if (value > most) most = value;
    isBinary &&= value * (value - 1) === 0;
  }
  return {count, absent, total, squares, least, most, isBinary};
}

const scales = new WeakMap<Float64Array, Scale>();

export function scaleOf(name: string, {range, unit}: Outcome, values: Float64Array): Scale {
  return getOrAdd(scales, values, () => {
    const {count, absent, total, squares, least, most, isBinary} = summaryOf(values);
    if (count === 0)
      throw new InputError(`No row has a value of the outcome ${name}. Check its definition under \`outcomes\`.`);
    const known = range ?? (isBinary || unit === "share" ? SHARE : undefined);
    if (known && (least < known[0] || most > known[1])) {
      throw new InputError(
        `The outcome ${name} runs from ${least} to ${most}, outside its range of ${known.join(" to ")}. Correct the range, or make such values null.`,
      );
    }
    const spread = Math.sqrt(Math.max(0, squares / count - (total / count) ** 2)) || Math.abs(most) || 1;
    const digits = clamp(1 - Math.floor(Math.log10(spread / Math.sqrt(Math.min(count, 1000)))), 0, 15);
    return {isBinary: isBinary && !range, range: known, digits, absent};
  });
}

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
    const given = rows ? addUpRepeats(grid.placement, rows) : repeatsOf(grid.placement, name);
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
