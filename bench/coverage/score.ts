import {group, mean, sum} from "d3";
import {addressOf, type Estimate} from "../../src/study/estimate.js";
import type {Design, Suite} from "./design.js";

export interface Rate {
  rate: number;
  /** The Monte Carlo standard error. */
  error: number;
}

/** What one estimate, or one family of them, gave in one run: a width, or whether something happened. */
interface Outcome {
  row: string;
  run: number;
  found: boolean | number;
}

const LEVEL = 0.05;
/** Resamples are summed to about seven digits. */
const ROUNDING = 1e-7;

/** The estimates of one run share its data, so the error takes runs, not estimates, as independent. */
function rateOf(outcomes: Outcome[]): Rate {
  const rate = mean(outcomes, ({found}) => Number(found)) as number;
  const runs = [...group(outcomes, ({run}) => run).values()];
  const squares = sum(runs, (own) => sum(own, ({found}) => Number(found) - rate) ** 2);
  return {rate, error: Math.sqrt((squares * runs.length) / (runs.length - 1)) / outcomes.length};
}

const byRow = (outcomes: Outcome[]): Map<string, Rate> =>
  new Map([...group(outcomes, ({row}) => row)].map(([row, own]) => [row, rateOf(own)]));

/** How often each measure's intervals cover the truth, how wide they are, and how often its tests reject a true null. */
export function score(
  design: Design,
  {splitBy = {}, jointly = [], familyOf = () => ""}: Omit<Suite, "designs"> = {},
): Record<"coverage" | "width" | "rejection", Map<string, Rate>> {
  const rowOf = ({measure, by}: Estimate): string => [measure, by[splitBy[measure]]].filter(Boolean).join(", ");
  const intervals = new Map<string, {row: string; found: {run: number; value: number; lo: number; hi: number}[]}>();
  const rejections: Outcome[] = [];
  for (let run = 0; run < design.runs; run++) {
    const estimates = design.analyse(run);
    for (const one of design.truth ? estimates : []) {
      const {value, lo, hi} = one;
      if (value === null || lo === null || hi === null) continue;
      const address = addressOf(one);
      if (!intervals.has(address)) intervals.set(address, {row: rowOf(one), found: []});
      intervals.get(address)?.found.push({run, value, lo, hi});
    }
    const nulls = estimates.filter((one) => one.p !== undefined && design.isNull?.(one));
    for (const {measure, p = 1} of nulls) rejections.push({row: measure, run, found: p < LEVEL});
    const corrected = nulls.filter(({q}) => q !== undefined);
    for (const family of group(corrected, familyOf).values()) {
      rejections.push({row: "any of a corrected family", run, found: family.some(({q = 1}) => q < LEVEL)});
    }
  }
  const known = typeof design.truth === "object" && new Map(design.truth.map((one) => [addressOf(one), one.value]));
  const covered = [...intervals].flatMap(([address, {row, found}]) => {
    const truth = (known ? known.get(address) : mean(found, ({value}) => value)) ?? null;
    // An estimate that cannot vary, such as the pool's unstressed accuracy, would only pad the figures.
    if (truth === null || found.every(({value}) => Math.abs(value - truth) < ROUNDING)) return [];
    return found.map(({run, lo, hi}) => ({
      row,
      run,
      found: lo - ROUNDING <= truth && truth <= hi + ROUNDING,
      width: hi - lo,
    }));
  });
  const isJoint = ({row}: Outcome): boolean => jointly.includes(row);
  const joint = [...group(covered.filter(isJoint), ({row, run}) => `${row} ${run}`).values()].map((all) => ({
    ...all[0],
    found: all.every(({found}) => found),
  }));
  return {
    coverage: byRow([...covered.filter((one) => !isJoint(one)), ...joint]),
    width: byRow(covered.map((one) => ({...one, found: one.width}))),
    rejection: byRow(rejections),
  };
}
