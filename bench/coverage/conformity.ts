import {loadStudy} from "../../src/studies/registry.js";
import {filterFrame} from "../../src/study/view.js";
import type {Suite} from "./design.js";
import {drawnFrom} from "./drawn.js";
import {Population, simulatedInputs} from "./population.js";

const STAGES = ["rates", "increments", "groups", "checks", "metrics", "tests", "reasons"];

export async function suite(): Promise<Suite> {
  const study = await loadStudy("conformity");
  const only = {grid: ["mechanism"], target_mode: ["top"], dataset: ["set-1", "set-2"]};
  const inputs = await simulatedInputs(study, 0.6, only, ["readings", "open_trials", "items", "options"]);
  const of = (letters: string): Population => {
    const model = {only: [...letters].map((letter) => `model-${letter}`)};
    const kept = Object.entries(inputs).map(([name, frame]) => [name, filterFrame(frame, {model})]);
    return new Population(Object.fromEntries(kept), "id", "dataset");
  };
  const sizes = [
    {population: of("ab"), name: "80 items, 2 models", size: 80, runs: 800},
    {population: of("abcdef"), name: "400 items, 6 models", size: 400, runs: 200},
  ];
  return {
    designs: sizes.flatMap(({population, ...size}) => [
      drawnFrom(study, population, {...size, stages: STAGES}),
      drawnFrom(study, population, {...size, stages: ["increments", "tests"]}, {shuffled: "condition"}),
    ]),
  };
}
