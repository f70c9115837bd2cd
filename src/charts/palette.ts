import type {SymbolName} from "@observablehq/plot";

/** Okabe and Ito's colour-blind-safe hues, at a lightness that stands out on a white and on a dark page. */
const COLOURS = ["#2b7bc9", "#d9730d", "#12a07a", "#c56ba6", "#7d838c", "#a89200", "#4aa5d6", "#8a63d2"];
const SYMBOLS: SymbolName[] = ["circle", "diamond", "square", "triangle", "cross", "star", "wye"];

/** More series than colours cannot be told apart by a legend, and get a labelled row each. */
export const MOST_SERIES = COLOURS.length;

export interface SeriesStyle {
  colour: string;
  symbol: SymbolName;
}

/** Colour is never the only difference between two series. */
export function seriesStyle(index: number): SeriesStyle {
  return {colour: COLOURS[index % COLOURS.length], symbol: SYMBOLS[index % SYMBOLS.length]};
}

export const legendOf = (series: readonly string[]): (SeriesStyle & {label: string})[] =>
  series.map((label, index) => ({label, ...seriesStyle(index)}));

/** The two ends of a diverging scale. */
export const [POSITIVE, NEGATIVE] = COLOURS;
/** Its middle. */
export const NEUTRAL = COLOURS[4];

export const NO_SERIES: SeriesStyle = {colour: COLOURS[4], symbol: "circle"};
