import {type Design, parseDesign} from "../../analysis/design.js";
import {hasTruth} from "../../analysis/judge/judged.js";
import {outcomesByScale} from "../../analysis/scales.js";
import type {Labels} from "../../tables/frame.js";
import type {Samples} from "./tables.js";

export const ITEM = ["task", "item"];

/** `mismatched` counts the items whose input and target both differ between arms. */
export type CompareDesign = Design & {mismatched?: number};

/** The experiment that these samples make: arms are its factor, tasks its breakdown, and each metric an outcome. */
export function designOf(samples?: Samples): Design {
  const {task, score, metric} = samples?.columns ?? {};
  const hasTasks = task && task.levels.length > 1 && !task.codes.includes(-1);
  return parseDesign({
    item: ITEM,
    cluster: "group",
    factors: "arm",
    breakdowns: hasTasks ? "task" : [],
    outcomes: score
      ? outcomesByScale(
          {header: "score", values: score},
          {header: "metric", ...(metric as Labels)},
          {header: "task", ...(task as Labels)},
        )
      : {score: "score"},
  });
}

/** More than one pair's worth of results: several arms, several metrics, or people's labels. */
export function hasOverview(design: Design): boolean {
  return Object.keys(design.outcomes).length > 1 || (design.found?.levels.arm.length ?? 0) > 2 || hasTruth(design);
}
