import type {Labels} from "../tables/frame.js";
import {listed} from "../tables/input-error.js";
import {sqlIn} from "../tables/sql.js";
import type {Outcome} from "./design.js";

/** Scores whose largest values differ by this factor, as 0 to 1 and 1 to 5 do, are taken to be on different scales. */
const SCALE_RATIO = 4;

/** The usual tops of marks. */
const TOPS = [5, 10, 100];

/** Some levels of a column, and the least and the greatest score at them. */
export interface ScaleGroup {
  levels: string[];
  least: number;
  most: number;
  /** Whether its scores are marks out of fewer points than the next group's. */
  hasLowerTop?: boolean;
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

/**
 * Whether a level's scores stop short at a usual top, as marks out of 5 do. Counts, lengths and low marks on a longer
 * scale thin out instead. Had these gone on thinning as over their last step, three or more would lie beyond the top.
 */
function stopsShort(
  scores: Float64Array,
  {levels, codes}: Labels,
  {levels: [level], least, most}: ScaleGroup,
): boolean {
  const code = levels.indexOf(level);
  let [atTop, justBelow] = [0, 0];
  for (let row = 0; row < scores.length; row++) {
    if (codes[row] !== code) continue;
    if (scores[row] === most) atTop++;
    else if (scores[row] >= most - 1) justBelow++;
  }
  return least >= 0 && least < most && atTop >= 5 && atTop * atTop >= 3 * justBelow;
}

/** Sorts levels, such as tasks, by the scale that their scores are on. Negative scores are a scale of their own, last. */
export function scaleGroups(scores: Float64Array, column: Labels): ScaleGroup[] {
  const isNegative = ({least, most}: ScaleGroup): number => Number(least < 0 && most < 0);
  const size = ({least, most}: ScaleGroup): number => Math.max(1, most, -least);
  const groups: ScaleGroup[] = [];
  const spans = spansOf(scores, column).sort((a, b) => isNegative(a) - isNegative(b) || size(a) - size(b));
  const isTop = (top: number): boolean =>
    TOPS.includes(top) && spans.some((span) => span.most === top && stopsShort(scores, column, span));
  for (const span of spans) {
    const last = groups.at(-1);
    if (last && TOPS.some((top) => last.most < 0.8 * top && span.most >= 0.8 * top && span.most <= top))
      last.hasLowerTop = isTop(last.most);
    if (!last || last.hasLowerTop || isNegative(last) !== isNegative(span) || size(span) >= SCALE_RATIO * size(last))
      groups.push({...span, levels: [...span.levels]});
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
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < scores.length; row++) {
    if (scores[row] < least) least = scores[row];
    if (scores[row] > most) most = scores[row];
  }
  let [nextLeast, nextMost, count, atLeast, areWhole] = [Infinity, -Infinity, 0, 0, true];
  for (let row = 0; row < scores.length; row++) {
    const score = scores[row];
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

type Named<Column> = Column & {header: string};

/** A name that a design accepts for an outcome, and that is not yet taken. */
export function outcomeName(label: string, taken: object): string {
  const stem = label.replace(/[^A-Za-z0-9]+/g, "_").replace(/^[^A-Za-z]+|_$/g, "") || "score";
  let name = stem;
  for (let number = 2; name in taken; number++) name = `${stem}_${number}`;
  return name;
}

/** One outcome for each metric in a column of scores, and for each scale that its tasks are on. Shares come first. */
export function outcomesByScale(
  {header: value, values}: Named<{values: Float64Array}>,
  metrics?: Named<Labels>,
  tasks?: Named<Labels>,
): Record<string, Pick<Outcome, "value" | "label" | "among">> {
  const everything = {levels: [""], codes: new Int32Array(values.length)};
  const names = metrics?.levels.length ? metrics.levels : [value];
  const parts = names.flatMap((metric, code) => {
    const own =
      names.length > 1 ? values.map((score, row) => (metrics?.codes[row] === code ? score : Number.NaN)) : values;
    const groups = scaleGroups(own, tasks && !tasks.codes.includes(-1) ? tasks : everything);
    return groups.map((group) => {
      const among = [
        names.length > 1 && metrics && sqlIn(metrics.header, [metric]),
        groups.length > 1 && tasks && sqlIn(tasks.header, group.levels),
      ].filter(Boolean);
      const label = groups.length > 1 ? `${metric} in ${listed(group.levels, 2)}` : metric;
      const count = own.reduce((total, score) => total + Number(!Number.isNaN(score)), 0);
      return {label, among: among.join(" AND ") || undefined, isShare: areShares(group), count};
    });
  });
  parts.sort((a, b) => Number(b.isShare) - Number(a.isShare) || b.count - a.count);
  const outcomes: ReturnType<typeof outcomesByScale> = {};
  for (const {label, among} of parts) outcomes[outcomeName(label, outcomes)] = {value, label, among};
  return outcomes;
}
