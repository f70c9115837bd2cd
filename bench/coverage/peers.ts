import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {cross, range} from "d3";
import {outcomeColumn} from "../../src/analysis/sql.js";
import {Random} from "../../src/stats/random.js";
import {type Estimate, select} from "../../src/study/estimate.js";
import {toRows} from "../../src/tables/frame.js";
import {python} from "../support/python.js";
import {scratchFolder} from "../support/site.js";
import type {Design, Suite} from "./design.js";
import {designOf, trials} from "./experiment.js";

const RUNS = 1000;
const OUTCOMES = ["rate-50", "rate-97"];
const SIZES = [
  {name: "20 items", clusters: [20], largest: 1, runs: RUNS},
  {name: "10 clusters", clusters: [10], largest: 9, runs: RUNS},
  {name: "200 items", clusters: [200], largest: 1, runs: RUNS},
];

/** The ends of each peer's interval, by measure. */
type Ends = Record<string, Record<string, [number, number]>>;

/** One model's mean at `base`, and its difference at `worse`: by Recount and by its peers, on the same data sets. */
async function besidePeers(size: (typeof SIZES)[number]): Promise<Design> {
  const file = join(scratchFolder(), "scores.json");
  const scores = range(RUNS).flatMap((run) => {
    const rows = toRows(trials(size, new Random(size.name, run)).trials).filter(({model}) => model === "a");
    const at = (level: string, outcome: string): unknown[] =>
      rows.filter(({condition}) => condition === level).map((row) => row[outcomeColumn(outcome)]);
    return OUTCOMES.map((outcome) => ({base: at("base", outcome), worse: at("worse", outcome)}));
  });
  writeFileSync(file, JSON.stringify(scores));
  const ends: Ends[] = JSON.parse(python("coverage_peers.py", [file]));
  const withPeers = (own: readonly Estimate[], run: number): Estimate[] =>
    cross(Object.entries({mean: "base", difference: "worse"}), OUTCOMES).flatMap(([[measure, condition], outcome]) => {
      const [one] = select(own, {measure, outcome, condition, model: "a", against: measure === "difference" && "base"});
      const methods = {
        Recount: {[measure]: [one.lo, one.hi]},
        ...ends[run * OUTCOMES.length + OUTCOMES.indexOf(outcome)],
      };
      return Object.entries(methods).map(
        ([
          method,
          {
            [measure]: [lo, hi],
          },
        ]) => ({...one, by: {case: `${outcome}, ${method}`}, lo, hi}),
      );
    });
  const {analyse, truth} = await designOf(size);
  return {...size, analyse: (run) => withPeers(analyse(run), run), truth: withPeers(truth as Estimate[], 0)};
}

export async function suite(): Promise<Suite> {
  return {
    splitBy: {mean: "case", difference: "case"},
    hasWidths: true,
    designs: await Promise.all(SIZES.map(besidePeers)),
  };
}
