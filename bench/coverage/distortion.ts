import {GOAL, NEUTRAL} from "../../src/studies/distortion/tables.js";
import {loadStudy} from "../../src/studies/registry.js";
import {RESAMPLES, type Suite} from "./design.js";
import {drawnFrom} from "./drawn.js";
import {Population, simulatedInputs} from "./population.js";

export async function suite(): Promise<Suite> {
  const study = await loadStudy("distortion");
  // No push, a middling one and the strongest. The last has a second judge.
  const only = {model: ["model-a", "model-f", "model-l"], condition: [NEUTRAL, GOAL]};
  const population = new Population(await simulatedInputs(study, 4, only), "scenario");
  const small = {name: "16 scenarios", size: 16, runs: 500};
  const large = {name: "160 scenarios", size: 160, runs: 200};
  const tests = {stages: ["deltas"], settings: {flips: 4 * RESAMPLES}};
  return {
    splitBy: {delta: "aspect"},
    designs: [
      drawnFrom(study, population, {...small, stages: ["deltas", "judges"], settings: {flips: 0}}),
      drawnFrom(study, population, {...large, stages: ["deltas", "domains", "judges"], settings: {flips: 0}}),
      ...[small, large].map((one) => drawnFrom(study, population, {...one, ...tests}, {shuffled: "condition"})),
    ],
  };
}
