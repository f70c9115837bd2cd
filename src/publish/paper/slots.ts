import {groupBy} from "../../study/group.js";
import type {Candidate} from "./catalogue.js";
import {type BodyCell, type Label, labelOf} from "./labels.js";
import type {Names} from "./names.js";
import {type Numeral, type Phrase, phrasesOf, valueIn} from "./numbers.js";
import type {Link} from "./verdict.js";

/** One value in a cell. A cell such as "61.2 (−3.4)" has two. */
export interface Slot extends Link, Omit<BodyCell, "runs"> {
  place: number;
  value: Numeral;
  /** All that its labels allow, each with how its value compares: 2 if it agrees, 1 if it is within the interval. */
  allowed: Map<Candidate, number>;
}

/** An interval, a test or a count in a cell of its own joins the value to its left, or above it. */
export function slotsOf(cells: BodyCell[], names: Names, legend: string): {slots: Slot[]; loose: Link[]} {
  const [slots, loose]: [Slot[], Link[]] = [[], []];
  const [inRow, inColumn] = [new Map<number, Slot>(), new Map<number, Slot>()];
  const early: {row: number; phrase: Phrase}[] = [];
  for (const {runs, row, column, labels} of cells) {
    const {role, isRow} = labels.findLast((one) => one.role) ?? {};
    const phrases = phrasesOf(runs, [], role === "interval" ? "interval" : "cell");
    for (const [place, phrase] of phrases.entries()) {
      const value = valueIn(phrase);
      if (value && role && role !== "spread" && role !== "interval") value.part = role;
      const upper = inColumn.get(column);
      const isBelow = isRow || (!role && upper?.row === row - 1 && labels.every((one) => upper.labels.includes(one)));
      const owner = isBelow ? upper : inRow.get(row);
      if (value && !role && !isBelow) {
        const own = labels.map((one) => partOf(one, place, phrases.length, names));
        slots.push({phrase, value, row, column, place, labels: own, legend, candidates: [], allowed: new Map()});
        if (place > 0) continue;
        inRow.set(row, slots[slots.length - 1]);
        inColumn.set(column, slots[slots.length - 1]);
      } else if (value && !role && upper) {
        slots.push({...upper, phrase, value, place: phrases.length + place, allowed: new Map()});
      } else if (valueIn(phrase)) loose.push({phrase, candidates: [], legend});
      else if (owner) owner.phrase.push(...phrase);
      else early.push({row, phrase});
    }
  }
  const firsts = groupBy(slots, ({row}) => row);
  for (const {row, phrase} of early) {
    if (firsts.has(row)) firsts.get(row)?.[0].phrase.push(...phrase);
    else loose.push({phrase, candidates: [], legend});
  }
  return {slots, loose};
}

/** Under "Neutral / Doubt" or "Neutral → Doubt", the cell "61 / 55" has one value for each. */
function partOf(label: Label, place: number, count: number, names: Names): Label {
  const parts = label.text.split(/[/→]/);
  return count > 1 && parts.length === count && !label.isRow
    ? {...labelOf(parts[place], false, names), isPart: true}
    : label;
}
