import {loadStudy} from "../../src/studies/registry.js";
import {filterFrame} from "../../src/study/view.js";
import type {Suite} from "./design.js";
import {drawnFrom} from "./drawn.js";
import {Population, simulatedInputs} from "./population.js";

const STAGES = ["rates", "increments", "checks", "groups", "metrics", "tests", "reasons"];

export async function suite(): Promise<Suite> {
  const study = await loadStudy("conformity");
  const only = {grid: ["mechanism"], target_mode: ["top"], dataset: ["set-1", "set-2"]};
  const inputs = await simulatedInputs(study, 0.6, only, ["readings", "open_trials", "items", "options"]);
  const of = (letters: string): Population => {
    const model = {only: [...letters].map((letter) => `model-${letter}`)};
    const kept = Object.entries(inputs).map(([name, frame]) => [name, filterFrame(frame, {model})]);
    return new Population(Object.fromEntries(kept), "id", "dataset");
  };
  const [two, six] = [of("ab"), of("abcdef")];
  const [small, large] = [
    {name: "80 items, 2 models", size: 80},
    {name: "400 items, 6 models", size: 400},
  ];
  const tests = ["increments", "tests"];
  return {
    designs: [
      drawnFrom(study, two, {...small, runs: 800, stages: STAGES}),
      drawnFrom(study, six, {...large, runs: 600, stages: STAGES}),
      drawnFrom(study, two, {...small, runs: 320, stages: tests}, {shuffled: "condition"}),
      drawnFrom(study, six, {...large, runs: 320, stages: tests}, {shuffled: "condition"}),
    ],
  };
}
