import {remarksOn} from "../../study/estimate.js";
import {formatCount, formatInterval, formatProbability} from "../../study/format.js";
import type {Listing} from "./exhibit.js";

export interface Column {
  name: string;
  isNumeric: boolean;
  cells: string[];
}

/** One measure's estimates as text, ready for any markup. */
export interface TextTable {
  name: string;
  caption: string;
  columns: Column[];
  /** Each row's place in `notes`, from 1; 0 for none. */
  marks: number[];
  notes: string[];
}

/** A key that has one value throughout moves to the caption, and one that repeats another is dropped. */
export function tabulate({name, estimates: all, wording, source}: Listing): TextTable[] {
  const groups = wording.groups(all, "measure");
  return groups.map(({label, estimates}) => {
    const measure = wording.measureOf(estimates[0]);
    const allKeys = [...new Set(estimates.flatMap(({by}) => Object.keys(by)))].map((key) => ({
      name: key.replaceAll("_", " "),
      isNumeric: false,
      cells: estimates.map((one) => wording.label(one, key)),
    }));
    const twinOf = ({cells}: Column): Column | undefined => allKeys.find((key) => String(key.cells) === String(cells));
    const keys = allKeys.filter((key) => new Set(key.cells).size === 1 || twinOf(key) === key);
    const constant = keys.filter(({cells}) => cells.length > 1 && new Set(cells).size === 1);
    const numbers = Object.entries({
      estimate: estimates.map((one) => wording.value(one)),
      "95% interval": estimates.map((one) => formatInterval(one, wording.measureOf(one))),
      n: estimates.map(({n}) => formatCount(n)),
      p: estimates.map(({p}) => (p === undefined ? "" : formatProbability(p))),
      q: estimates.map(({q}) => (q === undefined ? "" : formatProbability(q))),
    }).flatMap(([name, cells]) => (cells.some(Boolean) ? {name, isNumeric: true, cells} : []));
    const remarks = estimates.map((one) =>
      [one.reason && `undefined because ${one.reason}`, remarksOn(one)].filter(Boolean).join("; "),
    );
    const notes = [...new Set(remarks.filter(Boolean))];
    const fixed = constant.map(({name, cells}) => `${name}: ${cells[0]}`).join("; ");
    const methods = new Set(
      estimates.flatMap(({lo, detail}) =>
        lo === null ? [] : (detail?.interval ?? (measure.resamples ? `bootstrap over ${measure.resamples}` : [])),
      ),
    );
    const intervals = methods.size > 0 ? ` Intervals: ${[...methods].join("; ")}.` : "";
    return {
      name: groups.length > 1 ? `${name}-${estimates[0].measure}` : name,
      caption: `${label}${fixed && ` (${fixed})`}; n counts ${measure.counts}.${intervals} ${source}`,
      columns: [...keys.filter((key) => !constant.includes(key)), ...numbers],
      marks: remarks.map((remark) => notes.indexOf(remark) + 1),
      notes,
    };
  });
}

/** The cells of each row, escaped, with any note's mark on its estimate. */
export function rowsOf(
  {columns, marks}: TextTable,
  escaped: (text: string) => string,
  marked: (note: number) => string,
): string[][] {
  const first = columns.findIndex(({isNumeric}) => isNumeric);
  return marks.map((mark, row) =>
    columns.map(({cells}, column) => escaped(cells[row]) + (column === first && mark > 0 ? marked(mark) : "")),
  );
}
