import type {Labels} from "../tables/frame.js";

/** Scores whose largest values differ by this factor, as 0 to 1 and 1 to 5 do, are taken to be on different scales. */
const SCALE_RATIO = 4;

/** Some levels of a column, and the least and the greatest score at them. */
export interface ScaleGroup {
  levels: string[];
  least: number;
  most: number;
}

/** One group for each level that has a score. */
export function spansOf(scores: Float64Array, {levels, codes}: Labels): ScaleGroup[] {
  const spans = levels.map((level) => ({levels: [level], least: Infinity, most: -Infinity}));
  for (let row = 0; row < scores.length; row++) {
    const span = spans[codes[row]];
    if (span && scores[row] < span.least) span.least = scores[row];
    if (span && scores[row] > span.most) span.most = scores[row];
  }
  return spans.filter(({least, most}) => least <= most);
}

/** Sorts levels, such as tasks, by the scale that their scores are on. Negative scores are a scale of their own, last. */
export function scaleGroups(scores: Float64Array, column: Labels): ScaleGroup[] {
  const isNegative = ({least, most}: ScaleGroup): number => Number(least < 0 && most < 0);
  const size = ({least, most}: ScaleGroup): number => Math.max(1, most, -least);
  const groups: ScaleGroup[] = [];
  for (const span of spansOf(scores, column).sort((a, b) => isNegative(a) - isNegative(b) || size(a) - size(b))) {
    const last = groups.at(-1);
    if (!last || isNegative(last) !== isNegative(span) || size(span) >= SCALE_RATIO * size(last)) groups.push(span);
    else {
      last.levels.push(...span.levels);
      [last.least, last.most] = [Math.min(last.least, span.least), Math.max(last.most, span.most)];
    }
  }
  return groups;
}

export const areShares = ({least, most}: Omit<ScaleGroup, "levels">): boolean => least >= 0 && most <= 1;

export const spanText = ({least, most}: ScaleGroup): string =>
  [least, most].map((end) => Number(end.toPrecision(3))).join(" to ");

const ERROR_CODES = [-9999, -999, -100, -99, -9, -1, 99, 999, 9999];
/** A code lies this many times as far from zero as any real score. */
const FAR = 5;
/** Beside 0 and 1, a −1 that is commoner than this is a loss. */
const RARE = 0.1;

/** A value that stands apart from all other scores and is commonly written for "no score", such as −1 among 1 to 10. */
export function errorCodeIn(scores: Float64Array): number | undefined {
  let [least, most, nextLeast, nextMost, count, atLeast, areWhole] = [
    Infinity,
    -Infinity,
    Infinity,
    -Infinity,
    0,
    0,
    true,
  ];
  for (const score of scores) {
    if (score < least) least = score;
    if (score > most) most = score;
  }
  for (const score of scores) {
    if (Number.isNaN(score)) continue;
    count++;
    if (score === least) atLeast++;
    if (score > least && score < nextLeast) nextLeast = score;
    if (score < most && score > nextMost) nextMost = score;
    if (!Number.isInteger(score)) areWhole = false;
  }
  if (!(least < most)) return undefined;
  if (most > 0 && ERROR_CODES.includes(most) && most > FAR * Math.max(1, nextMost)) return most;
  if (least > 0 || !ERROR_CODES.includes(least)) return undefined;
  if (least === -1 && areWhole && most <= 1) return nextLeast < most && atLeast < RARE * count ? least : undefined;
  return nextLeast >= 0 || least < FAR * nextLeast ? least : undefined;
}
