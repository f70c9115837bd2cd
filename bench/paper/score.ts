import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {readManuscript} from "../../loaders/paper/read.js";
import {checkManuscript} from "../../src/publish/paper/check.js";
import type {Checked} from "../../src/publish/paper/verdict.js";
import {addressOf, type Estimate} from "../../src/study/estimate.js";
import {groupBy} from "../../src/study/group.js";
import {type Chance, chanceOf, type World} from "./world.js";
import {PLACEHOLDER, printed, type Spot, type Style, Writer} from "./writer.js";

/** Counts of values. One is linked if the true manuscript's is confirmed, and against the right estimate. */
export type Score = Record<
  "cells" | "cellsLinked" | "prose" | "proseLinked" | "falseAlarms" | "slips" | "slipsLinked" | "caught" | "confirmed",
  number
>;

type Slip = (spots: Spot[], chance: Chance, earlier: readonly Estimate[]) => Spot[];

/** Changes about one value in six. */
const some =
  (change: (spot: Spot, chance: Chance) => Spot): Slip =>
  (spots, chance) =>
    spots.map((spot) => (spot.estimate && chance.below(6) === 0 ? change(spot, chance) : spot));

const SLIPS: Record<string, Slip> = {
  digit: some((spot, chance) => {
    const letters = [...Math.abs(spot.amount).toFixed(spot.digits)];
    const [at] = chance.shuffled([...letters.keys()].filter((at) => letters[at] !== "."));
    letters[at] = String((Number(letters[at]) + 1 + chance.below(9)) % 10);
    return {...spot, amount: Number(letters.join("")) * (spot.amount < 0 ? -1 : 1)};
  }),
  sign: some((spot) => (spot.isSigned || spot.amount < 0 ? {...spot, amount: -spot.amount} : spot)),
  "points for percent": some((spot) => ({
    ...spot,
    unit: ({"": "", percent: "points", points: "percent"} as const)[spot.unit],
  })),
  "swapped cells"(spots, chance) {
    const amounts = new Map<Spot, number>();
    const alike = groupBy(
      spots.filter(({table, estimate}) => table && estimate),
      (one) => `${one.table} ${one.isSigned} ${one.scale}`,
    );
    for (const [first, second = first] of [...alike.values()].map(chance.shuffled))
      amounts.set(first, second.amount).set(second, first.amount);
    return spots.map((spot) => ({...spot, amount: amounts.get(spot) ?? spot.amount}));
  },
  "stale table"(spots, chance, earlier) {
    const table = 1 + chance.below(Math.max(...spots.map(({table}) => table)));
    const values = new Map(earlier.map((one) => [addressOf(one), one.value as number]));
    return spots.map((spot) =>
      spot.table === table && spot.estimate
        ? {...spot, amount: (values.get(addressOf(spot.estimate)) as number) * spot.scale}
        : spot,
    );
  },
};

/** Whether what is printed is no rounding of the truth, or has the wrong unit. */
const isSlipped = (truth: Spot, {amount, digits, unit}: Spot): boolean =>
  unit !== truth.unit || Math.abs(Number(amount.toFixed(digits)) - truth.amount) > 0.50001 * 10 ** -digits;

/** Prints the manuscript and checks it. Each spot's verdict is found again by its line and its digits. */
function verdictsOn(
  template: string,
  spots: Spot[],
  ending: Style["ending"],
  world: Omit<World, "cast">,
): {own: (Checked | undefined)[]; all: Checked[]} {
  const path = join(world.project.folder, `paper.${ending}`);
  writeFileSync(
    path,
    template.replace(PLACEHOLDER, (_, index) => printed(spots[index], ending)),
  );
  const all = checkManuscript(readManuscript(world.project, path).manuscript, [world]);
  const values = groupBy(
    all.filter(({numeral}) => numeral.part === "value"),
    ({numeral}) => `${numeral.run.line} ${Math.abs(numeral.amount)}`,
  );
  const own: (Checked | undefined)[] = [];
  template.split("\n").forEach((text, line) => {
    for (const [, index] of text.matchAll(PLACEHOLDER)) {
      const {amount, digits} = spots[Number(index)];
      own[Number(index)] = values.get(`${line + 1} ${Math.abs(Number(amount.toFixed(digits)))}`)?.shift();
    }
  });
  return {own, all};
}

/** Hears of each value that is not linked, each false alarm and each slip that is missed. */
export type Miss = (what: string, line: string, checked?: Checked) => void;

export function scoreOf({write, ending}: Style, world: World, earlier: World, seed: number, onMiss?: Miss): Score {
  const writer = new Writer(world, chanceOf(seed));
  return scoreWritten(
    {template: write(writer), spots: writer.spots, ending},
    world,
    earlier.analysis.estimates,
    seed,
    onMiss,
  );
}

/** Checks the true manuscript, and one with each kind of slip. */
export function scoreWritten(
  {template, spots, ending}: {template: string; spots: Spot[]; ending: Style["ending"]},
  world: Omit<World, "cast">,
  earlier: readonly Estimate[],
  seed: number,
  onMiss?: Miss,
): Score {
  const chance = chanceOf(seed);
  const {own, all} = verdictsOn(template, spots, ending, world);
  const missed = (what: string, index: number, checked?: Checked): void =>
    onMiss?.(`${what} ⟦${index}⟧`, template.split("\n").find((line) => line.includes(`⟦${index}⟧`)) ?? "", checked);
  const isLinked = spots.map(
    ({estimate}, index) => own[index]?.verdict === "confirmed" && own[index].link.candidates[0].estimate === estimate,
  );
  const count = (test: (spot: Spot, index: number) => unknown): number => spots.filter(test).length;
  const alarms = all.filter(({verdict}) => verdict === "wrong");
  for (const one of alarms) onMiss?.("false alarm", template.split("\n")[one.numeral.run.line - 1], one);
  for (const [index, {estimate}] of spots.entries())
    if (estimate && !isLinked[index]) missed("not linked", index, own[index]);
  const score: Score = {
    cells: count(({table, estimate}) => table && estimate),
    cellsLinked: count(({table}, index) => table && isLinked[index]),
    prose: count(({table, estimate}) => !table && estimate),
    proseLinked: count(({table}, index) => !table && isLinked[index]),
    falseAlarms: alarms.length,
    slips: 0,
    slipsLinked: 0,
    caught: 0,
    confirmed: 0,
  };
  for (const [kind, slip] of Object.entries(SLIPS)) {
    const changed = slip(spots, chance, earlier);
    const slipped = [...spots.keys()].filter(
      (index) => spots[index].estimate && isSlipped(spots[index], changed[index]),
    );
    const verdicts = slipped.length > 0 ? verdictsOn(template, changed, ending, world).own : [];
    for (const index of slipped) {
      const verdict = verdicts[index]?.verdict;
      score.slips++;
      score.slipsLinked += Number(isLinked[index]);
      score.caught += Number(isLinked[index] && verdict === "wrong");
      score.confirmed += Number(verdict === "confirmed");
      if (isLinked[index] && verdict !== "wrong") missed(`missed ${kind}`, index, verdicts[index]);
    }
  }
  return score;
}

export function total(scores: readonly Score[]): Score {
  const keys = Object.keys(scores[0]) as (keyof Score)[];
  return Object.fromEntries(keys.map((key) => [key, scores.reduce((sum, score) => sum + score[key], 0)])) as Score;
}
