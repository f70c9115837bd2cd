import {range} from "d3";
import {Random} from "../../src/stats/random.js";
import {clamp} from "../../src/stats/vectors.js";
import {loadStudy} from "../../src/studies/registry.js";
import {type Estimate, select} from "../../src/study/estimate.js";
import {resolveSettings} from "../../src/study/settings.js";
import {checkTable} from "../../src/tables/check-table.js";
import {fromRecords} from "../../src/tables/raw-table.js";
import {analyse, type Design, RESAMPLES, type Suite} from "./design.js";

const SCALE = [1, 7];
const ITEMS_PER_GROUP = 3;
/** How much a trait that one model sees, and another half sees, moves people's focal ratings. */
const SIGNAL = 0.8;
/** The gains come from the check that also gives their simultaneous intervals and bounds. */
const STAGES = ["calibration", "reconstruction", "models", "screening", "formats"];

/** The process of `generate` in bench/numpy/ratings.py, with three models whose parameters are the same in every run. */
function simulate(random: Random, groups: number, people: number, ratingsEach: number): Record<string, object[]> {
  const rate = (value: number, noise: number): number => clamp(Math.round(random.normal(value, noise)), 1, 7);
  const trait = (): number[] =>
    range(groups).flatMap(() => {
      const shared = random.normal(0, 0.6);
      return range(ITEMS_PER_GROUP).map(() => random.normal(shared, 0.8));
    });
  const items = range(groups * ITEMS_PER_GROUP);
  const [quality, taste, habit, planted] = [trait(), trait(), trait(), trait()];
  const models = [
    {model: "no signal", own: trait(), formats: ["base-first"]},
    {model: "weak signal", own: trait().map((own, item) => 0.5 * planted[item] + 0.866 * own), formats: ["base-first"]},
    {model: "signal", own: planted, formats: ["base-first", "focal-first"]},
  ];
  const model_scores = models.flatMap(({model, own, formats}) => {
    const quirk = trait();
    return formats.flatMap((format) =>
      items.map((item) => {
        const base = rate(3.1 + 0.4 * quality[item] + 0.85 * taste[item] + 0.4 * quirk[item], 0.25);
        const focal = rate(2 + 0.65 * (base - 3.1) + 0.4 * habit[item] + 0.7 * own[item], 0.2);
        return {model, format, item: `i${item}`, group: `g${Math.floor(item / ITEMS_PER_GROUP)}`, base, focal};
      }),
    );
  });
  const human_ratings = range(people).flatMap((person) => {
    const [trust, keenness] = [random.normal(0, 0.8), random.normal(0, 1.4)];
    const read = new Set<number>();
    while (read.size < ratingsEach) read.add(random.pick(items));
    return [...read].map((item) => {
      const base = rate(4.3 + 0.45 * quality[item] + trust, 1.4);
      const focal = rate(3.4 + 0.6 * (base - 4.3) + SIGNAL * planted[item] + keenness, 1.2);
      return {participant: `p${person}`, item: `i${item}`, base, focal};
    });
  });
  return {model_scores, human_ratings};
}

/** Puts the audit's other claims about a gain into the form of an interval or a test. */
function asClaim(one: Estimate, _: number, all: Estimate[]): Estimate {
  const {measure, by, value, lo} = one;
  if (measure === "gain_bound") {
    return {...one, value: select(all, {...by, measure: "gain"})[0].value, lo: -Infinity, hi: value};
  }
  if (measure !== "gain") return one;
  // An interval above zero is a one-sided test at 2.5%.
  return {...one, by: {...by, case: `${by.rule}, ${by.model}`}, p: lo !== null && lo > 0 ? 0 : 1};
}

export async function suite(): Promise<Suite> {
  const study = await loadStudy("ratings");
  const design = (groups: number, people: number, ratingsEach: number): Design => ({
    name: `${groups} groups, ${people} people`,
    runs: 750,
    analyse: (run) => {
      const given = {scale: SCALE, resamples: RESAMPLES, resample_seed: run};
      const checked = Object.entries(simulate(new Random("ratings", groups, run), groups, people, ratingsEach)).map(
        ([name, rows]) => [name, checkTable([fromRecords(name, rows)], study.tables[name])],
      );
      const settings = resolveSettings(study, "recommended", given);
      const {tables} = study.prepare(Object.fromEntries(checked), settings);
      const gains = study.checks?.simultaneous.jobs(tables, settings).flatMap((job) => job()) ?? [];
      return [...gains, ...analyse(study, tables, STAGES, given)].map(asClaim);
    },
    truth: "long-run mean",
    isNull: ({by}) => by.model === "no signal",
  });
  return {
    splitBy: {
      gain: "case",
      gain_bound: "model",
      calibration_ratio: "calibration",
      calibration_difference: "calibration",
    },
    jointly: ["simultaneous_gain"],
    designs: [design(20, 64, 4), design(99, 317, 4), design(40, 600, 4), design(30, 10, 90)],
  };
}
