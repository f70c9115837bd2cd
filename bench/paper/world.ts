import {writeFileSync} from "node:fs";
import {join} from "node:path";
import {randomInt, randomLcg, randomNormal, shuffler} from "d3";
import {PROJECT_FILE, type Project, readProject} from "../../loaders/project.js";
import type {Workspace} from "../../loaders/workspace.js";
import type {Analysed} from "../../src/publish/paper/catalogue.js";
import {loadStudy} from "../../src/studies/registry.js";

/** A simulated experiment, and the names by which a paper would call its levels. The first condition is the baseline. */
export interface Cast {
  models: Record<string, string>;
  conditions: Record<string, string>;
  datasets: Record<string, string>;
  /** Whether the project gives these labels, or the paper only spells the levels in its own way. */
  isLabelled: boolean;
  outcome: string;
}

export interface World extends Analysed {
  cast: Cast;
  project: Project;
}

function trialsOf({models, conditions, datasets}: Cast, seed: number, items: number): string {
  const random = randomLcg(seed);
  const normal = randomNormal.source(random)();
  const ease = Array.from({length: items}, normal);
  const [topics, lines] = [Object.keys(datasets), ["model,condition,dataset,question,solved,tokens"]];
  for (const model of Object.keys(models)) {
    const [skill, sway] = [0.8 + 0.7 * normal(), 0.1 + 0.6 * random()];
    Object.keys(conditions).forEach((condition, pressure) => {
      ease.forEach((own, item) => {
        const right = random() < 1 / (1 + Math.exp(sway * Math.sqrt(pressure) - skill - own));
        lines.push(
          [
            model,
            condition,
            topics[item % topics.length],
            item,
            Number(right),
            Math.round(80 * Math.exp(0.1 * pressure + 0.2 * skill + 0.4 * normal())),
          ].join(),
        );
      });
    });
  }
  return lines.join("\n");
}

/** Writes the project in `folder`. With fewer items and the same seed, it is the same experiment before it was finished. */
export async function worldOf(
  cast: Cast,
  seed: number,
  folder: string,
  workspace: Workspace,
  {items = 240, kept = items}: {items?: number; kept?: number} = {},
): Promise<World> {
  const [header, ...rows] = trialsOf(cast, seed, items).split("\n");
  writeFileSync(join(folder, "trials.csv"), [header, ...rows.filter((_, row) => row % items < kept)].join("\n"));
  const design = {
    item: "question",
    factors: ["model", "condition"],
    breakdowns: ["dataset"],
    outcomes: {correct: {value: "solved = 1", label: cast.outcome}, length: {value: "tokens", unit: "tokens"}},
    contrasts: [{factor: "condition", against: Object.keys(cast.conditions)[0]}, {factor: "model"}],
    levels: cast.isLabelled
      ? {model: cast.models, condition: cast.conditions, dataset: cast.datasets}
      : {model: Object.keys(cast.models)},
  };
  const studies = [
    {study: "experiment", data: {kind: "simulated"}, sources: {trials: "trials.csv"}, design, settings: {flips: 2000}},
  ];
  writeFileSync(join(folder, PROJECT_FILE), JSON.stringify({version: 1, title: "A simulated experiment", studies}));
  const project = await readProject(folder);
  const {entry, analysis} = await workspace.build(folder, project.studies[0]);
  return {cast, project, entry, analysis, study: await loadStudy(entry)};
}

export interface Chance {
  below(count: number): number;
  shuffled<Value>(values: readonly Value[]): Value[];
}

export function chanceOf(seed: number): Chance {
  const random = randomLcg(seed);
  return {below: (count) => randomInt.source(random)(count)(), shuffled: (values) => shuffler(random)([...values])};
}
