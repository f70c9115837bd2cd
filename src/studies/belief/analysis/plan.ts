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
import {TestedModel} from "./subject.js";
import {Tally} from "./tally.js";

/** The facts and the models inside the filters, smallest model first. */
export function subjectsOf(
  frames: Record<string, Frame>,
  settings: BeliefSettings,
): {tally: Tally; kept: number[]; subjects: TestedModel[]} {
  const inputs = frames as unknown as Inputs;
  const tally = Tally.of(inputs, settings);
  const kept = [...tally.numbersOf(inputs.kept.columns.fact).sort()];
  const {model: names, billion_parameters: sizes} = inputs.models.columns;
  const subjects = Array.from(
    names.codes,
    (code, row) => new TestedModel(names.levels[code], sizes[row], tally, kept, settings),
  );
  subjects.sort((a, b) => (a.billionParameters || 0) - (b.billionParameters || 0));
  return {tally, kept, subjects};
}

export function plan(frames: Record<string, Frame>, settings: BeliefSettings): Plan<BeliefSettings> {
  const {tally, kept, subjects} = subjectsOf(frames, settings);
  const hasSizes = new Set(subjects.map(({billionParameters}) => billionParameters).filter(Boolean)).size > 1;
  const forEach = (stage: string, run: (subject: TestedModel) => Estimate[]): Job[] =>
    subjects.map((subject) => ({stage, run: () => run(subject)}));
  const jobs = [
    ...forEach("main", mainTable),
    {stage: "inventory", run: () => stimuli(tally, kept)},
    ...forEach("inventory", (subject) => [...inventory(subject), ...illusion(subject)]),
    ...forEach("conditions", (subject) => [
      ...eachCondition(subject),
      ...curves(subject, hasSizes && subject.billionParameters > 0),
      ...outcomes(subject),
    ]),
    {stage: "checkpoints", run: () => checkpoints(frames as unknown as Inputs, subjects, kept, settings)},
    ...forEach("scores", predictors),
    // Last, because a page gets a copy of all estimates so far whenever a stage ends, and these are the most numerous.
    ...forEach("scores", factScores),
  ];
  const pooled = new Set(subjects.flatMap(({pool}) => pool));
  const count = subjects.length > 0 ? kept.length - pooled.size : 0;
  const reason = subjects.length > 1 ? "in no model's pool" : "outside the pool";
  const unreadable = sum(subjects.map(({knowledge}) => sum(kept.map((fact) => knowledge.unreadable[fact]))));
  const unread =
    unreadable > 0 ? [{table: "neighbour_samples", reason: "with an unreadable reply", count: unreadable}] : [];
  return {jobs, excluded: [{table: "facts", reason, count}, ...unread], settings};
}
