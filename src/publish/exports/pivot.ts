import {table} from "arquero";
import type {Wording} from "../../charts/wording.js";
import {addressOf, type Estimate, select} from "../../study/estimate.js";
import type {TableLayout} from "../../study/figure.js";
import {columnHeading, displayed, formatInterval, formatValue} from "../../study/format.js";
import {groupBy} from "../../study/group.js";
import {InputError, listed} from "../../tables/input-error.js";
import {countsOf} from "../caption.js";
import {BASELINE_KEYS, Comparisons, POINTER_KEYS, STAR_LEVELS, starsFor} from "../comparisons.js";
import type {Listing} from "./exhibit.js";
import {baselineOf, intervalMethods, notesOn, type Piece, type TextTable} from "./text-table.js";

const AVERAGE = "Average";

const keysOf = ({rows, columns = []}: TableLayout): string[][] => [[rows].flat(), [columns].flat()];

/** Each cell's estimate. Of several, it is the one that has fewest further keys, and so averages over them. */
export function cellsOf(
  all: readonly Estimate[],
  layout: TableLayout,
  wording: Wording,
): {body: Estimate[]; averages: Estimate[]} {
  const axes = keysOf(layout);
  const size = ({by}: Estimate): number => Object.keys(by).length;
  const body = [...groupBy(select(all, layout.shows), (one) => wording.label(one, axes.flat())).values()].map(
    (alike) => {
      const [first, ...rest] = alike.sort((a, b) => size(a) - size(b));
      const rivals = [first, ...rest.filter((one) => size(one) === size(first))];
      const open = Object.keys(first.by).filter((key) => rivals.some(({by}) => by[key] !== first.by[key]));
      if (open.length === 0) return first;
      const choices = open.map((key) => `${key} (${listed([...new Set(rivals.flatMap(({by}) => by[key] ?? []))], 4)})`);
      throw new InputError(
        `A cell has ${rivals.length} estimates. Add to its rows, columns or \`by\`: ${choices.join(", ")}.`,
      );
    },
  );
  // Over a group's rows, the innermost key alone is averaged.
  const [row, column] = axes.map((keys) => keys.slice(-1));
  const wanted = new Set(
    (layout.average ? [row, column, [...row, ...column]] : []).flatMap((dropped) =>
      body.map(({measure, by}) =>
        addressOf({measure, by: Object.fromEntries(Object.entries(by).filter(([key]) => !dropped.includes(key)))}),
      ),
    ),
  );
  for (const one of body) wanted.delete(addressOf(one));
  const averages =
    wanted.size > 0 ? select(all, {measure: body[0].measure}).filter((one) => wanted.has(addressOf(one))) : [];
  // An average of one level would only repeat it.
  const single = [...row, ...column].filter((key) => body.every(({by}) => by[key] === body[0].by[key]));
  return {body, averages: averages.filter(({by}) => single.every((key) => key in by))};
}

/** Finds the estimate that says how each differs from the baseline: itself, or its difference from the baseline's level. */
function differenceFinder(
  all: readonly Estimate[],
  body: Estimate[],
  layout: TableLayout,
): (one: Estimate) => Estimate | undefined {
  const comparisons = new Comparisons(all);
  const keys = keysOf(layout).toReversed().flat();
  const options = body.flatMap((one) => comparisons.of(one)).filter(({by}) => keys.includes(by.contrast));
  const chosen =
    options.find(({by}) => by.against === layout.against) ??
    keys.flatMap((key) => options.find(({by}) => by.contrast === key && comparisons.baselines.has(key)) ?? [])[0];
  if (layout.against !== undefined && chosen?.by.against !== layout.against)
    throw new InputError(
      `Nothing in it is compared with ${layout.against}. Correct \`against\`, or add that contrast.`,
    );
  const isChosen = ({by}: Estimate): boolean => by.contrast === chosen?.by.contrast && by.against === chosen.by.against;
  return (one) => (one.p === undefined ? comparisons.of(one).find(isChosen) : one);
}

/** A table as papers print it: rows by columns, with intervals, stars and the best in bold. */
export function pivot({name, wording, analysis, source}: Listing, layout: TableLayout): TextTable {
  const {intervals = true, stars = true, best, beside = [], digits} = layout;
  const {body, averages} = cellsOf(analysis.estimates, layout, wording);
  const estimates = [...body, ...averages];
  const [rowKeys, columnKeys] = keysOf(layout);
  const pathOf = (one: Estimate, keys: string[]): string[] =>
    keys.map((key) => wording.label(one, key) || (layout.average ? AVERAGE : ""));
  const [rows, columns] = [rowKeys, columnKeys].map((keys) =>
    wording.groups(estimates, keys).map(({estimates}) => pathOf(estimates[0], keys)),
  );
  const [rowAt, columnAt] = [rows, columns].map((paths) => new Map(paths.map((path, at) => [String(path), at])));
  const grid = table({
    row: estimates.map((one) => rowAt.get(String(pathOf(one, rowKeys)))),
    column: estimates.map((one) => columnAt.get(String(pathOf(one, columnKeys)))),
    index: estimates.map((_, index) => index),
  })
    .groupby("row")
    .pivot("column", "index")
    .orderby("row")
    .objects()
    .map((row): (Estimate | undefined)[] => columns.map((_, at) => estimates[(row as number[])[at]]));

  const differenceOf = differenceFinder(analysis.estimates, body, layout);
  const others = new Map(select(analysis.estimates, {measure: beside}).map((one) => [addressOf(one), one]));
  const besides = (one: Estimate): Estimate[] =>
    beside.flatMap(
      (measure) =>
        others.get(addressOf({measure, by: one.by})) ??
        (differenceOf(one)?.measure === measure ? (differenceOf(one) as Estimate) : []),
    );
  const {notes, noteOf} = notesOn([...estimates, ...estimates.flatMap(besides)]);
  const measureOf = (one: Estimate): ReturnType<Wording["measureOf"]> => ({
    ...wording.measureOf(one),
    ...(digits !== undefined && {digits}),
  });
  // Two values that print alike are both the best.
  const merit = (one?: Estimate): number =>
    one?.value == null
      ? -Infinity
      : (best === "lowest" ? -1 : 1) * Number(displayed(one.value, measureOf(one)).toFixed(measureOf(one).digits));
  const groupOf = (row: number): string => String(rows[row].slice(0, -1));
  const rivals = groupBy(rows.keys(), (row) => (rows[row].at(-1) === AVERAGE ? undefined : groupOf(row)));
  const isBest = (row: number, column: number): boolean => {
    const group = rivals.get(groupOf(row)) ?? [];
    if (!best || group.length < 2 || !group.includes(row)) return false;
    return group.every((other) => merit(grid[other][column]) <= merit(grid[row][column]));
  };
  const starsOf = (one: Estimate): number => (stars ? starsFor(differenceOf(one)?.q ?? differenceOf(one)?.p) : 0);
  const valueText = (one: Estimate): string => formatValue(one.value, measureOf(one));
  const cellOf = (one: Estimate | undefined, row: number, column: number): Piece[] => {
    const note = one && noteOf(one);
    if (!one || one.value === null) return [{text: "–", note}];
    return [
      {text: valueText(one), isBold: isBest(row, column), stars: starsOf(one), note},
      ...(intervals && one.lo !== null ? [{text: formatInterval(one, measureOf(one))}] : []),
      ...besides(one).map((other) => ({
        text: `(${valueText(other)})`,
        note: noteOf(other) === note ? 0 : noteOf(other),
      })),
    ];
  };

  const [first] = body;
  const fixed = Object.keys(first.by).filter((key) => ![...rowKeys, ...columnKeys, ...POINTER_KEYS].includes(key));
  const isBaseline = (key: string): boolean => BASELINE_KEYS.includes(key);
  const against = (one: Estimate): string => wording.label(one, BASELINE_KEYS);
  const baselines = [...new Set(body.map(against))];
  const tested = body.map(differenceOf).find((one) => one?.p !== undefined);
  const test = tested?.q === undefined ? "p" : "q";
  const from = tested && tested.measure !== first.measure ? against(tested) : "zero";
  const shownBeside = [...new Map(body.flatMap(besides).map((one) => [one.measure, one])).values()];
  const levels = STAR_LEVELS.map((level, at) => `${"*".repeat(at + 1)} ${test} < ${level}`);
  const meaning = test === "q" ? ", where q is the p-value corrected for multiple comparisons" : "";
  const levelKeys = fixed.filter((key) => !isBaseline(key));
  const subject = [first.measure !== "mean" && wording.measureOf(first).label, wording.label(first, levelKeys)];
  const caption = [
    layout.caption ?? `${subject.filter(Boolean).join(": ")}.`,
    fixed.some(isBaseline) && baselines.length === 1 && `Each value is a difference from ${baselines[0]}.`,
    columnKeys.some(isBaseline) && "Each value is its row less its column.",
    baselineOf(first, wording, analysis.settings),
    intervals &&
      body.some(({lo}) => lo !== null) &&
      `Brackets hold ${wording.measureOf(first).interval?.toLowerCase() ?? "95% intervals"}.`,
    shownBeside.length > 0 &&
      `In parentheses: ${shownBeside.map((one) => wording.measureOf(one).label.toLowerCase() + (against(one) && ` from ${against(one)}`)).join(", then ")}.`,
    estimates.some(starsOf) && `Stars mark a difference from ${from} (${levels.join(", ")})${meaning}.`,
    best && rows.length > 1 && `The ${best} in each column${rowKeys.length > 1 ? " of a group" : ""} is in bold.`,
    countsOf(body, wording),
    intervals && intervalMethods(body, wording),
    source,
  ];
  const depth = Math.max(1, columnKeys.length);
  return {
    name,
    caption: caption.filter(Boolean).join(" "),
    columns: [
      ...rowKeys.map((key) => ({
        heads: [...Array<string>(depth - 1).fill(""), columnHeading(key)],
        align: "l" as const,
      })),
      ...columns.map((path) => ({
        heads: path.length > 0 ? path : [wording.measureOf(first).label],
        align: "c" as const,
      })),
    ],
    rows: rows.map((path, row) => ({
      isRuled: row > 0 && (groupOf(row) !== groupOf(row - 1) || (path.length === 1 && path[0] === AVERAGE)),
      cells: [
        ...path.map((text, at) => [
          {text: row > 0 && String(rows[row - 1].slice(0, at + 1)) === String(path.slice(0, at + 1)) ? "" : text},
        ]),
        ...grid[row].map((one, column) => cellOf(one, row, column)),
      ],
    })),
    notes,
  };
}
