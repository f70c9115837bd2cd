import {getOrAdd} from "../../tables/get-or-add.js";
import {roundsTo} from "../claims/printed.js";
import {type Candidate, isCalled, isCorrected, isPlain, likeliest, preferring} from "./catalogue.js";
import {hasKey} from "./names.js";
import type {Slot} from "./slots.js";
import {agrees, scaled} from "./verdict.js";

/** How many of some cells agree with each reading, and how many are at least near it. */
export type Votes = {size: number; tallies: Map<string, {exact: number; near: number}>};

/** Whether the text says what was measured. Without that, a table of costs would pass for a stale table of scores. */
export const isNamed = (one: Candidate): boolean =>
  one.used.some(
    (name) => hasKey(name, "outcome") || (hasKey(name, "measure") && (!isPlain(one) || !one.estimate.by.outcome)),
  );

/** Where no label contradicts a judge, its corrected values equal its own, and only their intervals differ. */
const isCalledCorrected = (one: Candidate): boolean => isCorrected(one) && isCalled(one);

/** Until the scale is settled, a bare number may be a share or a percentage. */
export function closeness(one: Candidate, {phrase, labels, value: numeral, direction: given}: Slot): number {
  const {estimate, measure, sign} = one;
  const direction = isPlain(one) && measure.signed ? (given ?? 1) : 1;
  const scales = measure.unit === "number" && !labels.some(({text}) => text.includes("%")) ? [false] : [true, false];
  // A single digit agrees too easily to count for much.
  if (scales.some((isPercent) => agrees(one, {phrase, isPercent, direction})))
    return numeral.digits > 0 || Math.abs(numeral.amount) > 9 ? 2 : 1;
  const {lo, hi} = estimate;
  if (lo === null || hi === null) return 0;
  const middle = ((lo + hi) / 2) * sign * direction;
  return Number(
    scales.some((isPercent) => roundsTo(middle, scaled(numeral, {phrase, isPercent}), measure, (hi - lo) / 2)),
  );
}

export function votesOf(slots: readonly Slot[]): Votes {
  const tallies: Votes["tallies"] = new Map();
  for (const [{reading}, near] of slots.flatMap(({allowed}) => [...allowed])) {
    const tally = getOrAdd(tallies, reading, () => ({exact: 0, near: 0}));
    tally.exact += Number(near === 2);
    tally.near += Number(near > 0);
  }
  return {size: slots.filter(({allowed}) => allowed.size > 0).length, tallies};
}

/**
 * Where labels allow several readings, the other cells choose: more than half of them agree with one, or nearly all
 * lie within its intervals, as a stale table's do. The cell's own value has no vote.
 */
export function winner({allowed}: Slot, {size, tallies}: Votes): Candidate | undefined {
  const scored = [...allowed].flatMap(([candidate, own]) => {
    const tally = tallies.get(candidate.reading) ?? {exact: 0, near: 0};
    const [exact, near] = [tally.exact - Number(own === 2), tally.near - Number(own > 0)];
    if (exact >= 2 && 2 * exact > size - 1) return {candidate, score: size + exact};
    return near >= 4 && near >= 0.8 * (size - 1) && isPlain(candidate) && !candidate.measure.signed
      ? {candidate, score: near}
      : [];
  });
  const best = Math.max(...scored.map(({score}) => score));
  const leading = scored.flatMap(({candidate, score}) => (score === best ? candidate : []));
  // Readings of different measures may be the same numbers, but two levels of one key are a true tie.
  const [first, ...rest] = likeliest(preferring(preferring(leading, isCalledCorrected), isNamed));
  return rest.some(({estimate}) => estimate.measure === first.estimate.measure) ? undefined : first;
}
