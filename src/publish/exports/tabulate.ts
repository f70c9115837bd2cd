import type {Estimate} from "../../study/estimate.js";
import {
  columnHeading,
  columnWords,
  formatCount,
  formatInterval,
  formatProbability,
  formatValue,
} from "../../study/format.js";
import {BASELINE_KEYS, POINTER_KEYS} from "../comparisons.js";
import type {Listing} from "./exhibit.js";
import {pivot} from "./pivot.js";
import {baselineOf, intervalMethods, notesOn, type TextTable} from "./text-table.js";

interface Column {
  name: string;
  cells: string[];
}

/** Rows by columns where the listing has a layout, and otherwise one table for each measure, with a row for each estimate. */
export function tabulate(listing: Listing): TextTable[] {
  if (listing.layout) return [pivot(listing, listing.layout)];
  const groups = listing.wording.groups(listing.estimates, "measure");
  return groups.map(({estimates}) => ({
    ...longTable(estimates, listing),
    name: groups.length > 1 ? `${listing.name}-${estimates[0].measure}` : listing.name,
  }));
}

/** A key that has one value throughout moves to the caption, and one that repeats another is dropped. */
function longTable(estimates: Estimate[], {wording, source, analysis, axis}: Listing): Omit<TextTable, "name"> {
  const measure = wording.measureOf(estimates[0]);
  const names = [...new Set(estimates.flatMap(({by}) => Object.keys(by)))].filter((key) => !POINTER_KEYS.includes(key));
  const allKeys = names.map((key) => ({name: key, cells: estimates.map((one) => wording.label(one, key))}));
  const twinOf = ({cells}: Column): Column | undefined => allKeys.find((key) => String(key.cells) === String(cells));
  const isConstant = ({cells}: Column): boolean => new Set(cells).size === 1;
  const keys = allKeys.filter((key) => isConstant(key) || BASELINE_KEYS.includes(key.name) || twinOf(key) === key);
  const constant = estimates.length > 1 ? keys.filter(isConstant) : [];
  const labels = keys.filter((key) => !constant.includes(key));
  const along = (one: Estimate): string => {
    const x = axis && one.detail?.[axis.key];
    if (typeof x !== "number") return String(x ?? "");
    return axis?.measure ? formatValue(x, axis.measure) : String(Number(x.toPrecision(4)));
  };
  const numbers = Object.entries({
    [axis?.label ?? "x"]: estimates.map(along),
    estimate: estimates.map((one) => wording.value(one)),
    [measure.interval ?? "95% interval"]: estimates.map((one) => formatInterval(one, wording.measureOf(one))),
    n: estimates.map(({n}) => formatCount(n)),
    p: estimates.map(({p}) => (p === undefined ? "" : formatProbability(p))),
    q: estimates.map(({q}) => (q === undefined ? "" : formatProbability(q))),
  }).flatMap(([name, cells]) => (cells.some(Boolean) ? {name, cells} : []));
  const {notes, noteOf} = notesOn(estimates);
  const fixed = constant.map(({name, cells}) => `${columnWords(name)}: ${cells[0]}`).join("; ");
  const columns = [...labels, ...numbers];
  const caption = [
    `${measure.label}${fixed && ` (${fixed})`}; n counts ${measure.counts}.`,
    baselineOf(estimates[0], wording, analysis.settings),
    intervalMethods(estimates, wording),
    source,
  ];
  return {
    caption: caption.filter(Boolean).join(" "),
    columns: columns.map(({name}, at) => ({
      heads: [name.length > 1 ? columnHeading(name) : name],
      align: at < labels.length ? "l" : "r",
    })),
    rows: estimates.map((one, row) => ({
      cells: columns.map(({name, cells}) => [{text: cells[row], note: name === "estimate" ? noteOf(one) : 0}]),
    })),
    notes,
  };
}
