import {Random} from "../../../stats/random.js";
import type {TrainingRun} from "../../../study/study.js";
import {SETS, type TrainingSets, trainingProtocol} from "./training-sets.js";
import type {Training} from "./training-texts.js";

/** The order of the sets' rows does not depend on the order in which replies came. */
export function trainingRun(options: Record<string, unknown>): TrainingRun {
  const facts = new Map<string, () => TrainingSets>();
  return {
    model: (options.training as Training).model,
    protocol: trainingProtocol((fact, build) => facts.set(fact, build)),
    finish() {
      const inOrder = [...facts.keys()].sort().map((fact) => (facts.get(fact) as () => TrainingSets)());
      const sets = SETS.map((set) => [set, new Random(set).shuffle(inOrder.flatMap((one) => one[set]))]);
      return {facts: facts.size, sets: Object.fromEntries(sets)};
    },
    describeExclusion: (table, reason) => (table === "training_texts" ? reason : `${table} ${reason}`),
  };
}
