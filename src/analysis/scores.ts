import {DIFFERENCE_OF_SHARES, type Range, SHARE} from "../stats/small-samples.js";
import {clamp, indicesWhere} from "../stats/vectors.js";
import type {Estimate, Keys} from "../study/estimate.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import type {Outcome} from "./design.js";
import type {Grid, Subset} from "./grid.js";
import {average, mean, type Quantity, type Statistic} from "./quantity.js";
import {reducerOf} from "./reducers.js";
import type {DesignSettings} from "./settings.js";
import {FILLED, OUTSIDE, outcomeColumn} from "./sql.js";

/** What an outcome's values are like. It is read from all rows, so that a filter does not change a number's unit. */
export interface Scale {
  isBinary: boolean;
  range?: Range;
  /** Decimals that show a standard error to two digits. */
  digits: number;
}

const scales = new WeakMap<Float64Array, Scale>();

export function scaleOf(name: string, {range, unit}: Outcome, values: Float64Array): Scale {
  return getOrAdd(scales, values, () => {
    let [count, total, squares, least, most, isBinary] = [0, 0, 0, Infinity, -Infinity, true];
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      if (!Number.isFinite(value)) continue;
      count++;
      total += value;
      squares += value * value;
      if (value < least) least = value;
      if (value > most) most = value;
      if (value !== 0 && value !== 1) isBinary = false;
    }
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
    return {isBinary: isBinary && !range, range: known, digits};
  });
}

const ROUNDING = 1e-14;

/** Cells to add and to subtract, item by item. */
type Terms = readonly (readonly [cell: Keys, sign: number])[];

/** One outcome on a grid: each item's value in each cell, after its repeats are reduced. */
export class Scores {
  /** Each by cell and then by item. `counts` are of rows with a value, and `absent` of rows that lack theirs. */
  readonly values: Float64Array;
  readonly counts: Int32Array;
  readonly absent: Int32Array;
  readonly reducer: string;
  private readonly filled?: number;
  private readonly known = new Map<Subset, Map<string, Quantity[]>>();

  constructor(
    readonly name: string,
    readonly grid: Grid,
    readonly scale: Scale,
    readonly settings: DesignSettings,
    /** The outcome on each trial. */
    readonly rows = grid.trials.columns[outcomeColumn(name)] as Float64Array,
  ) {
    const {repeats} = grid.design.outcomes[name];
    this.reducer = repeats ?? (scale.isBinary ? settings.repeats : "mean");
    if (this.reducer !== "mean" && !scale.isBinary) {
      throw new InputError(
        `\`repeats: ${repeats}\` needs values of 0 or 1, and the outcome ${name} has others. Use mean.`,
      );
    }
    this.filled = settings.missing === "left-out" ? undefined : scale.range?.[Number(settings.missing === "highest")];
    const [{items, cells}, given, filled] = [grid, this.rows, this.filled ?? Number.NaN];
    const size = cells.count * items.count;
    const [values, counts, absent] = [new Float64Array(size), new Int32Array(size), new Int32Array(size)];
    for (let row = 0; row < given.length; row++) {
      let value = given[row];
      if (value === OUTSIDE) continue;
      const at = cells.codes[row] * items.count + items.codes[row];
      if (!Number.isFinite(value)) {
        absent[at]++;
        value = filled;
        if (Number.isNaN(value)) continue;
      }
      values[at] += value;
      counts[at]++;
    }
    const reduce = reducerOf(this.reducer);
    for (let at = 0; at < size; at++) values[at] = counts[at] > 0 ? reduce(values[at], counts[at]) : Number.NaN;
    [this.values, this.counts, this.absent] = [values, counts, absent];
  }

  /** Frees the differences that have been worked out. With many levels, keeping every pair's would fill the memory. */
  forgetDifferences(): void {
    this.known.clear();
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
    return this.over(subset, by, (cell) => [[cell, 1]]);
  }

  /** The mean paired difference between the factor's level in `by` and another. */
  difference(subset: Subset, by: Keys, factor: string, against: string): Quantity {
    return this.over(subset, by, (cell) => [
      [cell, 1],
      [{...cell, [factor]: against}, -1],
    ]);
  }

  /** How much one such difference exceeds the same at another level of a second factor. */
  interaction(subset: Subset, by: Keys, first: Keys, second: Keys): Quantity {
    return this.over(subset, by, (cell) => [
      [cell, 1],
      [{...cell, ...first}, -1],
      [{...cell, ...second}, -1],
      [{...cell, ...first, ...second}, 1],
    ]);
  }

  private over(subset: Subset, by: Keys, termsOf: (cell: Keys) => Terms): Quantity & Pick<Statistic, "reason"> {
    const parts = this.grid.cellsWithin(by).flatMap((cell) => this.partsOf(subset, by, termsOf(cell)));
    if (parts.length === 1) return parts[0];
    const isUsed = new Uint8Array(subset.items.length);
    let n = 0;
    for (const {series} of parts) {
      const [{rows}] = series;
      for (let i = 0; i < rows.length; i++) {
        n += 1 - isUsed[rows[i]];
        isUsed[rows[i]] = 1;
      }
    }
    // An average over only the levels that have rows could not be compared with one over all of them.
    if (parts.some((part) => part.n === 0))
      return {...average([]), n, reason: "one of the levels that it averages over has no rows"};
    return {...average(parts), n};
  }

  /** One quantity, or one for each level of a breakdown that `by` names or whose levels are weighed equally. */
  private partsOf(subset: Subset, by: Keys, terms: Terms): Quantity[] {
    const {grid, settings} = this;
    const starts = terms.map(([cell]) => grid.cellOf(cell) * grid.items.count);
    const named = grid.design.breakdowns.find((name) => by[name] !== undefined);
    const weighed = subset.by[settings.weigh_equally ?? ""] === undefined ? settings.weigh_equally : undefined;
    const split = named ?? weighed;
    const parts = getOrAdd(
      getOrAdd(this.known, subset, () => new Map()),
      `${starts} ${split}`,
      () => {
        if (!split) return [this.quantityOf(subset.items, undefined, starts, terms)];
        const levelOf = grid.levelsOfItems(split);
        const places = grid.levels[split].map((_, level) =>
          indicesWhere(subset.items.length, (at) => levelOf[subset.items[at]] === level),
        );
        return places.flatMap((own) => (own.length > 0 ? this.quantityOf(subset.items, own, starts, terms) : []));
      },
    );
    return named ? [parts[grid.levels[named].indexOf(by[named])]] : parts;
  }

  private quantityOf(items: Int32Array, places: Int32Array | undefined, starts: number[], terms: Terms): Quantity {
    const {values, counts, reducer, scale} = this;
    const {length} = places ?? items;
    const signs = terms.map(([, sign]) => sign);
    const [rows, sums] = [new Int32Array(length), new Float64Array(length)];
    let [kept, answers] = [0, 0];
    for (let i = 0; i < length; i++) {
      const place = places ? places[i] : i;
      let total = 0;
      let size = 0;
      let fewest = 2 ** 30;
      for (let term = 0; term < starts.length; term++) {
        const at = starts[term] + items[place];
        total += signs[term] * values[at];
        size += Math.abs(values[at]);
        if (counts[at] < fewest) fewest = counts[at];
      }
      if (Number.isNaN(total)) continue;
      rows[kept] = place;
      // Equal repeats that were added in another order differ in the last digit, which a test would take for a change.
      sums[kept++] = Math.abs(total) < ROUNDING * size ? 0 : total;
      answers += fewest;
    }
    const quantity = mean({rows: rows.subarray(0, kept), values: sums.subarray(0, kept)});
    if (terms.length > 2 || !scale.range) return quantity;
    if (!scale.isBinary) {
      const width = scale.range[1] - scale.range[0];
      return {...quantity, range: terms.length === 1 ? scale.range : [-width, width]};
    }
    return {
      ...quantity,
      range: terms.length === 1 ? SHARE : DIFFERENCE_OF_SHARES,
      answers: reducer === "mean" ? answers : kept,
    };
  }
}
