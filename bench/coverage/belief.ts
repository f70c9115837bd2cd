import {BASE, MAIN_CONDITIONS} from "../../src/studies/belief/conditions.js";
import {loadStudy} from "../../src/studies/registry.js";
import type {Suite} from "./design.js";
import {drawnFrom} from "./drawn.js";
import {Population, simulatedInputs} from "./population.js";

const STAGES = ["main", "inventory", "conditions", "scores"];

export async function suite(): Promise<Suite> {
  const study = await loadStudy("belief");
  const only = {
    model: ["sim-1.5b", "sim-32b"],
    condition: [BASE, ...MAIN_CONDITIONS],
    strategy: ["standard"],
    amount: [1],
  };
  const population = new Population(await simulatedInputs(study, 0.5, only), "fact");
  const sizes = [
    {name: "40 facts", size: 40, runs: 600},
    {name: "400 facts", size: 400, runs: 400},
  ];
  return {
    splitBy: {accuracy: "bucket", auroc: "predictor"},
    familyOf: ({by}) => by.model,
    designs: [
      ...sizes.flatMap((size) => [
        drawnFrom(study, population, {...size, stages: STAGES}),
        // A fact's neighbours, and so its score, are another fact's.
        drawnFrom(study, population, {...size, stages: ["main"]}, {detached: ["neighbours", "replies"]}),
      ]),
    ],
  };
}
