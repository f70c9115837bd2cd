import {sum} from "../../../stats/vectors.js";
import type {Estimate} from "../../../study/estimate.js";
import type {Job, Plan} from "../../../study/study.js";
import type {Frame} from "../../../tables/frame.js";
import {checkpoints} from "../sat/checkpoints.js";
import type {BeliefSettings} from "../settings.js";
import {eachCondition, mainTable} from "./accuracy.js";
import {curves} from "./curves.js";
import {factScores, inventory, stimuli} from "./facts.js";
import {illusion} from "./illusion.js";
import type {Inputs} from "./inputs.js";
import {outcomes} from "./outcomes.js";
import {predictors} from "./predictors.js";
import {Tally} from "./tally.js";
import {TestedModel} from "./tested-model.js";

/** The facts and the models inside the filters, smallest model first. */
export function testedModels(
  frames: Record<string, Frame>,
  settings: BeliefSettings,
): {tally: Tally; kept: number[]; models: TestedModel[]} {
  const inputs = frames as unknown as Inputs;
  const tally = Tally.of(inputs, settings);
  const kept = [...tally.numbersOf(inputs.kept.columns.fact).sort()];
  const {model: names, billion_parameters: sizes} = inputs.models.columns;
  const models = Array.from(
    names.codes,
    (code, row) => new TestedModel(names.levels[code], sizes[row], tally, kept, settings),
  );
  models.sort((a, b) => (a.billionParameters || 0) - (b.billionParameters || 0));
  return {tally, kept, models};
}

export function plan(frames: Record<string, Frame>, settings: BeliefSettings): Plan<BeliefSettings> {
  const {tally, kept, models} = testedModels(frames, settings);
  const hasSizes = new Set(models.map(({billionParameters}) => billionParameters).filter(Boolean)).size > 1;
  const forEach = (stage: string, run: (tested: TestedModel) => Estimate[]): Job[] =>
    models.map((tested) => ({stage, run: () => run(tested)}));
  const jobs = [
    ...forEach("main", mainTable),
    {stage: "inventory", run: () => stimuli(tally, kept)},
    ...forEach("inventory", (tested) => [...inventory(tested), ...illusion(tested)]),
    ...forEach("conditions", (tested) => [
      ...eachCondition(tested),
      ...curves(tested, hasSizes && tested.billionParameters > 0),
      ...outcomes(tested),
    ]),
    {stage: "checkpoints", run: () => checkpoints(frames as unknown as Inputs, models, kept, settings)},
    ...forEach("scores", predictors),
    // Last, because a page gets a copy of all estimates so far whenever a stage ends, and these are the most numerous.
    ...forEach("scores", factScores),
  ];
  const pooled = new Set(models.flatMap(({pool}) => pool()));
  const count = models.length > 0 ? kept.length - pooled.size : 0;
  const reason = models.length > 1 ? "in no model's pool" : "outside the pool";
  const unreadable = sum(models.map(({knowledge}) => sum(kept.map((fact) => knowledge.unreadable[fact]))));
  const unread =
    unreadable > 0 ? [{table: "neighbour_samples", reason: "with an unreadable reply", count: unreadable}] : [];
  return {jobs, excluded: [{table: "facts", reason, count}, ...unread], settings};
}
