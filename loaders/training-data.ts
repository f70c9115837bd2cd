import type {Study, TrainingRun} from "../src/study/study.js";
import {countUp} from "../src/tables/get-or-add.js";
import {InputError} from "../src/tables/input-error.js";
import type {CollectJob} from "./models/job.js";
import {replay} from "./models/replay.js";
import type {Store} from "./models/store.js";

export type TrainingData = ReturnType<TrainingRun["finish"]> & {
  /** Counts by reason. */
  excluded: Map<string, number>;
};

function startRun(study: Study, {options}: CollectJob): TrainingRun {
  if (!study.training) throw new InputError(`The ${study.id} study makes no training sets.`);
  return study.training(options);
}

/** The calls that an entry's training sets need, in place of those that evaluate its models. */
export function trainingJob(study: Study, job: CollectJob): CollectJob {
  const {model, protocol} = startRun(study, job);
  return {...job, protocol, settings: {...job.settings, models: [model]}};
}

/** Builds the sets of a `trainingJob` from the store alone. */
export async function readTrainingData(study: Study, job: CollectJob, store: Store): Promise<TrainingData> {
  const {protocol, finish, describeExclusion} = startRun(study, job);
  const excluded = new Map<string, number>();
  await replay({...job, protocol}, store, {
    exclude: (table, reason) => countUp(excluded, describeExclusion(table, reason)),
  });
  return {...finish(), excluded};
}
