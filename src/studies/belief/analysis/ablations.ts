import type {Check} from "../../../study/study.js";
import {ablationFigure} from "../figures.js";
import type {BeliefSettings} from "../settings.js";
import {Comparison} from "./comparison.js";
import {testedModels} from "./plan.js";
import type {Scoring} from "./score.js";

/** Each changes one thing in the score. */
const ABLATIONS: Record<string, Partial<Scoring>> = {
  chosen: {},
  paper: {score: "paper"},
  arithmetic: {aggregation: "arithmetic"},
  prerequisite: {weights: [2, 1, 1]},
  implication: {weights: [1, 2, 1]},
  thematic: {weights: [1, 1, 2]},
  percent_80: {neighbour_percent: 80},
  percent_40: {neighbour_percent: 40},
  percent_20: {neighbour_percent: 20},
};

/** Each variant ranks and resamples the pool anew, which together would double the time of every view. */
export const ablations: Check<BeliefSettings> = {
  figure: ablationFigure,
  jobs: (frames, settings) =>
    testedModels(frames, settings).models.map((tested) => () => {
      const conditions = tested.conditions("stress", "standard");
      return Object.entries(conditions.length > 0 ? ABLATIONS : {}).map(([variant, scoring]) => {
        const comparison = new Comparison(tested, tested.rankingUnder(scoring));
        return comparison.gap("ablation_gap", {variant}, comparison.share(conditions));
      });
    }),
  summarise: (results) => results,
};
