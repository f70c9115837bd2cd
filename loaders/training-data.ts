import {Random} from "../src/stats/random.js";
import {SETS, type TrainingRow, type TrainingSets, trainingProtocol} from "../src/studies/belief/sat/training-sets.js";
import type {Training} from "../src/studies/belief/sat/training-texts.js";
import type {Job} from "./models/job.js";
import {replay} from "./models/replay.js";
import type {Store} from "./models/store.js";

export interface TrainingData {
  facts: number;
  sets: TrainingSets;
  /** Counts by reason. */
  excluded: Map<string, number>;
}

/** The calls that a belief entry's training sets need, in place of those that evaluate its models. */
export function trainingJob(job: Job): Job {
  const models = [(job.options.training as Training).model];
  return {...job, protocol: trainingProtocol(), settings: {...job.settings, models}};
}

/** Builds the sets from the store alone. Their order does not depend on the order in which replies came. */
export async function readTrainingData(job: Job, store: Store): Promise<TrainingData> {
  const facts = new Map<string, TrainingSets>();
  const excluded = new Map<string, number>();
  const protocol = trainingProtocol((fact, sets) => facts.set(fact, sets));
  const exclude = (table: string, reason: string): void => {
    const what = table === "training_texts" ? reason : `${table} ${reason}`;
    excluded.set(what, (excluded.get(what) ?? 0) + 1);
  };
  await replay({...job, protocol}, store, {exclude});
  const inOrder = [...facts.keys()].sort().map((fact) => facts.get(fact) as TrainingSets);
  const shuffled = (set: keyof TrainingSets): TrainingRow[] =>
    new Random(set).shuffle(inOrder.flatMap((one) => one[set]));
  return {
    facts: facts.size,
    sets: Object.fromEntries(SETS.map((set) => [set, shuffled(set)])) as TrainingSets,
    excluded,
  };
}
