import {InputError, quoted} from "../tables/input-error.js";
import {type Estimate, type Selection, select, shortfallSentence} from "./estimate.js";
import {type Sentence, sentences} from "./sentence.js";

/** A key of the estimates' `by`, or "measure"; several are joined into one label. */
export type Channel = string | readonly string[];

/** The layout of the charts that have labelled rows. */
export interface RowPanels {
  rows: Channel;
  /** Names the row of the estimates that lack the rows' key, such as an average over it. */
  unkeyed?: string;
  /** Side by side, or stacked on a narrow screen. */
  panels?: Channel;
  /** Orders the rows by their values, lowest first. */
  sorted?: boolean;
  /** Gives each panel its own axis. */
  independent?: boolean;
  /** Draws a rule at this value, in the estimates' own units. */
  reference?: number;
  axis?: string;
}

/** Dots with intervals: a forest plot. */
export interface IntervalChart extends RowPanels {
  kind: "intervals";
  /** Told apart by colour and symbol. */
  series?: Channel;
}

/** In each row, one dot for each series, joined by a bar. */
export interface DumbbellChart extends RowPanels {
  kind: "dumbbells";
  series: Channel;
}

/** In each row, a histogram. An estimate is one bar: its value is the height, on one scale for each panel. */
export interface DistributionChart extends RowPanels {
  kind: "distribution";
  /** The key that holds a bin's centre, as a number. Bins are evenly spaced, and empty ones may be left out. */
  bins: string;
}

/** A grid of coloured, labelled cells, diverging at zero. */
export interface MatrixChart {
  kind: "matrix";
  rows: Channel;
  columns: Channel;
  /** The value that gets the strongest colour; by default the largest shown. */
  limit?: number;
  /** Stars the cells whose q is below this. */
  starBelow?: number;
}

/** Numbers with their intervals, in rows and columns. A `mark` in an estimate's detail is printed beside it. */
export interface TableChart {
  kind: "table";
  rows: Channel;
  columns?: Channel;
}

/** Points with intervals, joined in order of x. */
export interface LineChart {
  kind: "lines";
  /** A key, or else a field of the estimates' `detail`. Values that are not numbers are spaced evenly. */
  x: string;
  series?: Channel;
  panels?: Channel;
  /** Draws a rule at this value, in the estimates' own units. */
  reference?: number;
  /** Runs both axes from 0 to 1, in square panels, and draws y = x. */
  diagonal?: boolean;
  axis?: string;
  xAxis?: string;
}

/** A few shares as bars from 0 to 1, with a bracket for the difference between two of them. */
export interface BarChart {
  kind: "bars";
  rows: Channel;
  /** Tells the bars apart, and orders them. */
  key: string;
  /** The estimate that has this key is the bracket: it runs from the bar named here to the bar named by `key`. */
  against: string;
  axis: string;
}

/** One dot for each estimate. Dots that fall on one spot are drawn as one larger dot. */
export interface ScatterChart {
  kind: "scatter";
  /** A numeric field of the estimates' `detail`. */
  x: string;
  /** The measure whose unit `x` has. */
  xMeasure: string;
  /** Says that each estimate stands for its n items, which sets its dot's size. The axes then need not start at zero. */
  countsItems?: boolean;
  /** The estimates that have this key are not dots, but points of one line for each of its values. */
  lines?: string;
  panels?: Channel;
  axis: string;
  xAxis: string;
}

/** Shares that add up to one, as bars cut into labelled parts. */
export interface StackChart {
  kind: "stacks";
  rows: Channel;
  parts: Channel;
  panels?: Channel;
}

/** Plain data, so that a study needs no DOM and a notebook can show the chart as a few editable lines. */
export type Chart =
  | BarChart
  | DistributionChart
  | DumbbellChart
  | IntervalChart
  | LineChart
  | MatrixChart
  | ScatterChart
  | StackChart
  | TableChart;

/** How a paper prints some estimates as a table of rows by columns. */
export interface TableLayout {
  shows: Selection;
  rows: Channel;
  columns?: Channel;
  caption?: string;
  /** Other measures of the same cell, printed in parentheses. */
  beside?: readonly string[];
  /** Adds a row and a column for the estimates that average over them, where there are any. */
  average?: boolean;
  /** Which value of each column is in bold. */
  best?: "highest" | "lowest";
  /** Both are printed unless this is false. */
  intervals?: boolean;
  stars?: boolean;
  /** The level that stars compare the means with; by default, the study's baseline. */
  against?: string;
  digits?: number;
}

export interface Figure<Settings = unknown> {
  title: string;
  /** A `lead` opens the page, in place of the headline. A `summary` has its finding listed there. A `detail` may be folded away. */
  prominence?: "lead" | "summary" | "detail";
  /** The stages of the analysis whose estimates it draws on. */
  stages: readonly string[];
  /** The estimates drawn. */
  shows: Selection;
  /** Further estimates, listed under the figure with the drawn ones. */
  alsoLists?: Selection;
  chart: Chart;
  /** The table that is exported with it, where the chart does not give one. */
  table?: TableLayout;
  /** What happened, then the number that shows it, true of any data. Called only when a drawn estimate has a value. */
  finding(drawn: Estimate[], all: readonly Estimate[], settings: Settings): Sentence;
  /** A shorter finding, for the list at the top of the page. It must keep the verdict, and what qualifies it. */
  brief?(drawn: Estimate[], all: readonly Estimate[], settings: Settings): Sentence;
  /** How to read the marks. The caption adds n, the resampling unit and the exclusions. */
  caption: string;
  method: string;
  caveat: string;
  /** Stands in for the figure when the data cannot give it. */
  whenAbsent: string;
}

const PARTIAL = "These data give only some of this figure's numbers, too few to sum up.";

/** Undefined where the figure has nothing to draw. */
export function findingOf<Settings>(
  figure: Figure<Settings>,
  all: readonly Estimate[],
  settings: Settings,
): Sentence | undefined {
  const drawn = select(all, figure.shows);
  if (drawn.every(({value}) => value === null)) return undefined;
  const shortfall = shortfallSentence(drawn);
  const finding = sentences(figure.finding(drawn, all, settings));
  return sentences(finding.length > 0 ? finding : [PARTIAL], shortfall !== "" && [shortfall]);
}

export function figureNamed<Own>(figures: Readonly<Record<string, Own>>, id: string): Own {
  if (Object.hasOwn(figures, id)) return figures[id];
  throw new InputError(`There is no figure ${quoted(id)}. Use ${Object.keys(figures).join(", ")}.`);
}
