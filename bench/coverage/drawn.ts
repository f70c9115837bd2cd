import {Random} from "../../src/stats/random.js";
import type {Study} from "../../src/study/study.js";
import {analyse, type Design} from "./design.js";
import type {Nulling, Population} from "./population.js";

export interface Drawing {
  name: string;
  size: number;
  runs: number;
  stages: readonly string[];
  settings?: Record<string, unknown>;
}

/**
 * Samples of one size. Without `nulling`, the truth is the analysis of the whole population, and intervals are
 * measured. With it, every null is true, and tests are.
 */
export function drawnFrom(study: Study, population: Population, drawing: Drawing, nulling?: Nulling): Design {
  const {name, size, runs, stages, settings} = drawing;
  return {
    name,
    runs,
    analyse: (run) => {
      const inputs = population.sample(size, new Random(study.id, size, run), nulling);
      return analyse(study, inputs, stages, {...settings, resample_seed: run});
    },
    ...(nulling
      ? {isNull: () => true}
      : {truth: analyse(study, population.inputs, stages, {...settings, resamples: 0})}),
  };
}
