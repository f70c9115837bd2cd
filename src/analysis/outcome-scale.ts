import {type Range, SHARE} from "../stats/small-samples.js";
import {clamp} from "../stats/vectors.js";
import {type CodedNumbers, codedNumbers, rowsOfValues} from "../tables/factored.js";
import type {Frame} from "../tables/frame.js";
import {getOrAdd} from "../tables/get-or-add.js";
import {InputError} from "../tables/input-error.js";
import type {Outcome} from "./design.js";
import {outcomeColumn} from "./sql.js";

/** What an outcome's values are like. It is read from all rows, so that a filter does not change a number's unit. */
export interface Scale {
  isBinary: boolean;
  range?: Range;
  /** Decimals that show a standard error to two digits. */
  digits: number;
}

function summaryOf({
  values,
  codes,
}: CodedNumbers): Record<"count" | "total" | "squares" | "least" | "most", number> & {isBinary: boolean} {
  const rows = rowsOfValues({values, codes});
  let [count, total, squares, least, most, isBinary] = [0, 0, 0, Infinity, -Infinity, true];
  for (let code = 0; code < values.length; code++) {
    const value = values[code];
    if (!Number.isFinite(value)) continue;
    count += rows[code];
    total += rows[code] * value;
    squares += rows[code] * value * value;
    if (value < least) least = value;
    if (value > most) most = value;
    isBinary &&= value * (value - 1) === 0;
  }
  return {count, total, squares, least, most, isBinary};
}

const scales = new WeakMap<Frame, Map<string, Scale>>();

export function scaleOf(name: string, {range, unit}: Outcome, trials: Frame, column = outcomeColumn(name)): Scale {
  return getOrAdd(
    getOrAdd(scales, trials, () => new Map()),
    column,
    () => {
      const {count, total, squares, least, most, isBinary} = summaryOf(codedNumbers(trials, column));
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
    },
  );
}
