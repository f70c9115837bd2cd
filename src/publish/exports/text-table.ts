import type {Wording} from "../../charts/wording.js";
import {type Estimate, joinNotes, remarksOn} from "../../study/estimate.js";
import {BASELINE_KEYS} from "../comparisons.js";

/** Some text on one line of a cell. */
export interface Piece {
  text: string;
  isBold?: boolean;
  stars?: number;
  /** Its place in the table's notes, from 1. */
  note?: number;
}

/** Estimates as text, ready for any markup. */
export interface TextTable {
  name: string;
  caption: string;
  /** Each column's headings, outermost first. All have as many. */
  columns: {heads: string[]; align: "l" | "c" | "r"}[];
  /** A cell has one piece for each of its lines. */
  rows: {cells: Piece[][]; isRuled?: boolean}[];
  notes: string[];
}

/** What must be said of some estimates, each thing once, and the place of each one's note. */
export function notesOn(estimates: readonly Estimate[]): {notes: string[]; noteOf(one: Estimate): number} {
  const remarkOn = (one: Estimate): string =>
    joinNotes([one.reason && `undefined because ${one.reason}`, remarksOn(one)]) ?? "";
  const notes = [...new Set(estimates.map(remarkOn).filter(Boolean))];
  return {notes, noteOf: (one) => notes.indexOf(remarkOn(one)) + 1};
}

/** "Intervals: by a jackknife." Empty where the estimates do not say. */
export function intervalMethods(estimates: readonly Estimate[], wording: Wording): string {
  const methods = estimates.flatMap((one) => {
    const {resamples} = wording.measureOf(one);
    return one.lo === null ? [] : (one.detail?.interval ?? (resamples ? `bootstrap over ${resamples}` : []));
  });
  return methods.length > 0 ? `Intervals: ${[...new Set(methods)].join("; ")}.` : "";
}

/** What a difference is measured from, where no key says so: its definition, and the settings that this names. */
export function baselineOf(one: Estimate, wording: Wording, settings: Record<string, unknown>): string {
  const {signed, formula} = wording.measureOf(one);
  if (!signed || BASELINE_KEYS.some((key) => key in one.by)) return "";
  const sides = ["target", "reference", "baseline"].flatMap((side) =>
    formula.includes(side) && settings[side] ? `${side}: ${wording.term("condition", String(settings[side]))}` : [],
  );
  return `Definition: ${formula.replace(/\.$/, "")}${sides.length > 0 ? ` (${sides.join("; ")})` : ""}.`;
}
