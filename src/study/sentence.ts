import {type Estimate, type Measure, measureOf} from "./estimate.js";
import {formatCount, formatValue} from "./format.js";

/** Text with estimates in it, so that a page can lead from each number to its rows. */
export type Sentence = (string | Estimate)[];

export type Defined = Estimate & {value: number};

/** A template tag: say`The gain is ${estimate}.` A line break in the template counts as a space. */
export function say(text: TemplateStringsArray, ...parts: (string | number | Estimate | Sentence)[]): Sentence {
  return text.flatMap((words, index) => {
    const part = parts[index] ?? [];
    return [words.replace(/\n\s*/g, " "), typeof part === "number" ? formatCount(part) : part].flat();
  });
}

/** Joins the ends of a `span`. Its no-break space tells it from any other "to". */
const THROUGH = " to\u00a0";

const textOf = (part: Sentence[number], measures: Readonly<Record<string, Measure>>): string =>
  typeof part === "string" ? part : formatValue(part.value, measureOf(measures, part));

/** With one number in place of each span whose ends round to the same digits. */
export function asPrinted(sentence: Sentence, measures: Readonly<Record<string, Measure>>): Sentence {
  const isFlat = (at: number): boolean =>
    sentence[at] === THROUGH && textOf(sentence[at - 1], measures) === textOf(sentence[at + 1], measures);
  return sentence.flatMap((part, at) => (isFlat(at) || isFlat(at - 1) ? [] : part === THROUGH ? " to " : part));
}

export function sentenceText(sentence: Sentence, measures: Readonly<Record<string, Measure>>): string {
  return asPrinted(sentence, measures)
    .map((part) => textOf(part, measures))
    .join("");
}

/** The estimates that have a value, lowest first. */
export function ranked(estimates: readonly Estimate[]): Defined[] {
  return estimates.filter((one): one is Defined => one.value !== null).sort((a, b) => a.value - b.value);
}

/** Stands for a number that the data do not give. */
const NOTHING: Estimate = {measure: "", by: {}, value: null, lo: null, hi: null, n: 0};

/** Joins sentences into a finding. It leaves out each that is false, or that would print a number which is undefined. */
export function sentences(...all: (Sentence | false | undefined)[]): Sentence {
  const isWhole = (one: Sentence | false | undefined): one is Sentence =>
    !!one && one.length > 0 && one.every((part) => typeof part === "string" || part.value !== null);
  return joined(all.filter(isWhole), " ");
}

export const lowest = (estimates: readonly Estimate[]): Estimate => ranked(estimates)[0] ?? NOTHING;
export const highest = (estimates: readonly Estimate[]): Estimate => ranked(estimates).at(-1) ?? NOTHING;

/** The estimate that is furthest from zero. */
export function largest(estimates: readonly Estimate[]): Estimate {
  const [least, most] = [lowest(estimates), highest(estimates)];
  return Math.abs(least.value ?? 0) > Math.abs(most.value ?? 0) ? least : most;
}

/** "up to 9%", or the one value there is. */
export function upTo(estimates: readonly Estimate[], words = "up to"): Sentence {
  return say`${lowest(estimates).value === highest(estimates).value ? "" : `${words} `}${highest(estimates)}`;
}

/** "3% to 9%", or the one value there is. */
export function span(estimates: readonly Estimate[]): Sentence {
  const [least, most] = [lowest(estimates), highest(estimates)];
  return least.value === most.value ? [least] : [least, THROUGH, most];
}

/** "none of the 8 models", "3 of the 8 models", "all 8 models", "both models" or "the one model". */
export function howMany(count: number, total: number, one: string, many = `${one}s`): string {
  if (total === 1) return count === 1 ? `the one ${one}` : `no ${one}`;
  if (count === total) return total === 2 ? `both ${many}` : `all ${formatCount(total)} ${many}`;
  if (count === 0 && total === 2) return `neither ${one}`;
  return `${count === 0 ? "none" : formatCount(count)} of the ${formatCount(total)} ${many}`;
}

export const aboveZero = ({lo}: Estimate): boolean => lo !== null && lo > 0;
export const belowZero = ({hi}: Estimate): boolean => hi !== null && hi < 0;
export const hasInterval = ({lo}: Estimate): boolean => lo !== null;

/** 1 or −1 for a difference that chance would not explain, and otherwise 0. Its corrected test decides, or else its interval. */
export function sideOf(one: Estimate): number {
  if (one.q === undefined) return Number(aboveZero(one)) - Number(belowZero(one));
  return one.q < 0.05 ? Math.sign(one.value ?? 0) : 0;
}

/** Says which differences chance would not explain, and whether that allows for their number. Nothing where there are no intervals. */
export function clarity(estimates: readonly Estimate[], unit: string, [up, down] = ["rise", "fall"]): Sentence {
  const judged = estimates.filter(hasInterval);
  if (judged.length === 0) return [];
  const [above, below] = [1, -1].map((side) => judged.filter((one) => sideOf(one) === side).length);
  if (above + below === 0) return [`Chance could explain ${judged.length === 1 ? "that" : "each of these"}.`];
  const verdict = `${above > 0 ? up : down} is more than chance would explain`;
  if (judged.length === 1) return [`The ${verdict}.`];
  const how = judged.every(({q}) => q !== undefined)
    ? `After allowing for the number of ${unit}s`
    : `With each ${unit} judged alone`;
  const rest = above > 0 && below > 0 ? `, and so is a ${down} for ${formatCount(below)}` : "";
  return [`${how}, the ${verdict} for ${howMany(above || below, judged.length, unit)}${rest}.`];
}

/** With `", "` and `" and "`, gives "a, b and c". */
export function joined(clauses: readonly Sentence[], between: string, beforeLast = between): Sentence {
  return clauses.flatMap((clause, at) =>
    at === 0 ? clause : [at < clauses.length - 1 ? between : beforeLast, ...clause],
  );
}
