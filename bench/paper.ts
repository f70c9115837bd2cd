import {Workspace} from "../loaders/workspace.js";
import {describeNumber, explanationOf} from "../src/publish/paper/report.js";
import type {Checked} from "../src/publish/paper/verdict.js";
import {HELD_OUT_CASTS, HELD_OUT_STYLES} from "./paper/held-out-styles.js";
import {MORE_CASTS, MORE_STYLES} from "./paper/more-styles.js";
import {publishedScores} from "./paper/published.js";
import {type Score, scoreOf, total} from "./paper/score.js";
import {timeChecks} from "./paper/speed.js";
import {TUNING_CASTS, TUNING_STYLES} from "./paper/tuning-styles.js";
import {worldOf} from "./paper/world.js";
import {scratchFolder} from "./support/site.js";
import {SEED} from "./support/timing.js";

/** Simulated experiments for each cast of models. */
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 3);
const SETS = {
  tuning: {casts: [...TUNING_CASTS, ...MORE_CASTS], styles: {...TUNING_STYLES, ...MORE_STYLES}},
  "held-out": {casts: HELD_OUT_CASTS, styles: HELD_OUT_STYLES},
};

function line(name: string, score: Score): string {
  const share = (part: number, whole: number): string =>
    `${part}/${whole} (${whole ? ((100 * part) / whole).toFixed(1) : "–"}%)`.padEnd(22);
  const shares = [
    share(score.cellsLinked, score.cells),
    share(score.proseLinked, score.prose),
    share(score.caught, score.slipsLinked),
    share(score.confirmed, score.slips),
  ];
  return `  ${name.padEnd(24)}${shares.join("")}${score.falseAlarms}`;
}

function showMiss(what: string, source: string, checked?: Checked): void {
  const verdict = checked
    ? [checked.numeral.text, checked.verdict, ...explanationOf(describeNumber(checked))].join(" | ")
    : "not found";
  console.log(`${what}: ${source}\n    ${verdict}`);
}

/**
 * How long `recount check --paper` takes, and how well it links numbers and catches slips. BENCH_SET=speed, tuning or
 * held-out runs one part, and BENCH_MISSES=1 lists each failure.
 */
export async function run(): Promise<void> {
  if ((process.env.BENCH_SET ?? "speed") === "speed") await timeChecks();
  if (process.env.BENCH_SET === "speed") return;
  const onMiss = process.env.BENCH_MISSES ? showMiss : undefined;
  const workspace = new Workspace();
  console.log(
    `    ${["", "cells linked", "prose linked", "linked slips caught", "slips confirmed", "false alarms"].map((name) => name.padEnd(22)).join("")}`,
  );
  for (const [set, {casts, styles}] of Object.entries(SETS).filter(([set]) => set === (process.env.BENCH_SET ?? set))) {
    const scores = new Map(Object.keys(styles).map((name) => [name, [] as Score[]]));
    for (const [index, cast] of Array.from({length: ROUNDS}, () => casts)
      .flat()
      .entries()) {
      const world = await worldOf(cast, SEED + index, scratchFolder(), workspace);
      const earlier = await worldOf(cast, SEED + index, scratchFolder(), workspace, {kept: 200});
      for (const [name, style] of Object.entries(styles))
        scores.get(name)?.push(scoreOf(style, world, earlier, SEED + index, onMiss));
    }
    for (const [name, own] of scores) console.log(line(name, total(own)));
    console.log(line(`all of ${set}`, total([...scores.values()].flat())));
  }
  for (const [name, score] of await publishedScores(workspace, SEED, onMiss)) console.log(line(name, score));
  workspace.close();
}
