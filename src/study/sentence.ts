import {type Estimate, type Measure, measureOf} from "./estimate.js";
import {formatCount, formatValue} from "./format.js";

/** Text with estimates in it, so that a page can lead from each number to its rows. */
export type Sentence = (string | Estimate)[];

export type Defined = Estimate & {value: number};

/** A template tag: say`The gain is ${estimate}.` */
export function say(text: TemplateStringsArray, ...parts: (string | number | Estimate | Sentence)[]): Sentence {
  return text.flatMap((words, index) => {
    const part = parts[index] ?? [];
    return [words, typeof part === "number" ? formatCount(part) : part].flat();
  });
}

export function sentenceText(sentence: Sentence, measures: Readonly<Record<string, Measure>>): string {
  return sentence
    .map((part) => (typeof part === "string" ? part : formatValue(part.value, measureOf(measures, part))))
    .join("");
}

/** The estimates that have a value, lowest first. */
export function ranked(estimates: readonly Estimate[]): Defined[] {
  return estimates.filter((one): one is Defined => one.value !== null).sort((a, b) => a.value - b.value);
}

/** "3% to 9%", or the one value there is. */
export function span(estimates: readonly Estimate[]): Sentence {
  const sorted = ranked(estimates);
  if (sorted.length === 0) return ["undefined"];
  const [least, most] = [sorted[0], sorted[sorted.length - 1]];
  return least.value === most.value ? [least] : say`${least} to ${most}`;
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

/** "; the interval is above zero for 2 of the 8 models", or nothing where there are no intervals. */
export function intervalClause(estimates: readonly Estimate[], unit: string, subject = "interval"): string {
  const judged = estimates.filter(hasInterval);
  if (judged.length === 0) return "";
  const [above, below] = [aboveZero, belowZero].map((side) => judged.filter(side).length);
  if (above + below === 0) return `; ${judged.length === 1 ? "the" : "every"} ${subject} includes zero`;
  if (above === 0) return `; the ${subject} is below zero for ${howMany(below, judged.length, unit)}`;
  const rest = below > 0 ? ` and below it for ${below}` : "";
  return `; the ${subject} is above zero for ${howMany(above, judged.length, unit)}${rest}`;
}

/** With `", "` and `" and "`, gives "a, b and c". */
export function joined(clauses: readonly Sentence[], between: string, beforeLast = between): Sentence {
  return clauses.flatMap((clause, at) =>
    at === 0 ? clause : [at < clauses.length - 1 ? between : beforeLast, ...clause],
  );
}
