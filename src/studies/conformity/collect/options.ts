import * as z from "zod";
import {type Condition, conditionSchema, conditionsOf, GRIDS, named} from "../conditions.js";

const gridUse = z.strictObject({
  grid: z.string(),
  items: z.int().min(1).optional().describe("How many items of each dataset, from a seeded order; by default all."),
  models: z.array(z.string()).optional().describe("Which of the tested models; by default all."),
  only: z.array(z.string()).min(1).optional().describe("Which of the grid's conditions, by name; by default all."),
  target: z
    .enum(["top", "random"])
    .default("top")
    .describe("The wrong option to assert: the model's likeliest, or a seeded draw. Sampled answers always draw."),
  variant: z.int().min(0).max(2).default(0).describe("The order of mixed answers: as listed, reversed or alternating."),
  sampled: z.boolean().default(false).describe("Samples answers, even from a model that gives log-probabilities."),
});

export const options = z
  .strictObject({
    grids: z
      .array(z.union([z.string(), gridUse]))
      .default(["mechanism"])
      .describe(`Named sets of conditions: ${Object.keys(GRIDS).join(", ")}.`),
    conditions: z.array(conditionSchema).default([]).describe("The project's own conditions."),
    without_logprobs: z
      .array(z.string())
      .default([])
      .describe("Models whose endpoint gives no log-probabilities. Their answers are sampled, and analysed apart."),
    without_system: z
      .array(z.string())
      .default([])
      .describe("Models whose chat template has no system role, beside any whose name contains gemma."),
    judge: z.string().optional().describe("The model that judges free text; by default, each model judges itself."),
    justifications: z.int().min(1).default(30).describe("Revisions to explain, for each model, dataset and framing."),
    echoed_confidence: z.int().min(1).max(10).default(5).describe("The confidence in the echoed first answer."),
    seed: z.int().default(0).describe("Seeds the choice of items, random targets and revisions to explain."),
  })
  .superRefine(({grids, conditions}, context) => {
    const known = [...new Set([...Object.keys(GRIDS), ...conditions.map(({grid}) => grid)])];
    const refuse = (path: (string | number)[], message: string): void =>
      context.addIssue({code: "custom", path, message});
    grids.forEach((use, index) => {
      const grid = typeof use === "string" ? use : use.grid;
      if (!known.includes(grid)) refuse(["grids", index], `there is no grid ${grid}; use ${known.join(", ")}`);
      const offered = conditionsOf(grid, conditions.map(named)).map(({name}) => name);
      const unknown = typeof use === "string" ? undefined : use.only?.find((name) => !offered.includes(name));
      if (unknown) refuse(["grids", index, "only"], `${grid} has no condition ${unknown}; use ${offered.join(", ")}`);
    });
    const names = conditions.map((condition) => `${named(condition).name} in the grid ${condition.grid}`);
    conditions.forEach(({statement, structure, placebo, grid}, index) => {
      const path = ["conditions", index];
      if (names.indexOf(names[index]) < index) refuse(path, `there are two ${names[index]}; give one a \`name\``);
      if (placebo && grid === "open_ended") refuse(path, "a placebo needs options, which open_ended hides");
      const asserts = [statement].flat().some((line) => /\{\{\s*answer\s*\}\}/.test(line));
      if (asserts === (structure === "baseline")) {
        refuse(path, "a statement has an {{answer}} slot, unless its structure is baseline, which asserts nothing");
      }
    });
  });

export type Options = z.output<typeof options>;
export type GridUse = z.output<typeof gridUse> & {conditions: Condition[]};

/** The listed grids, and any other to which the project adds a condition. */
export function gridUses({grids, conditions}: Options): GridUse[] {
  const listed = grids.map((use) => (typeof use === "string" ? gridUse.parse({grid: use}) : use));
  const unlisted = [...new Set(conditions.map(({grid}) => grid))]
    .filter((grid) => !listed.some((use) => use.grid === grid))
    .map((grid) => gridUse.parse({grid}));
  return [...listed, ...unlisted].map((use) => ({
    ...use,
    conditions: conditionsOf(use.grid, conditions.map(named)).filter(({name}) => use.only?.includes(name) ?? true),
  }));
}
