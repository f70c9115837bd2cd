import {addressOf, type Estimate, select} from "../study/estimate.js";
import type {Control} from "../study/study.js";
import type {Design} from "./design.js";
import {hasTruth} from "./judge/judged.js";

const USUAL_K = [2, 3, 5, 10, 20, 50, 100];

/** The ways to reduce repeats, where a right-or-wrong outcome follows the setting and items have repeats. */
function reducers(design: Design, estimates: readonly Estimate[]): string[] {
  const rows = new Map(
    select(estimates, {measure: "missing"}).map((one) => [addressOf({...one, measure: "mean"}), one.n]),
  );
  const repeats = select(estimates, {measure: "mean"})
    .filter(({by, n, format}) => {
      const {repeats, unit} = design.outcomes[by.outcome];
      return (
        n > 0 &&
        format?.unit === "fraction" &&
        !repeats &&
        unit !== "share" &&
        design.factors.every((factor) => factor in by)
      );
    })
    .map((one) => (rows.get(addressOf(one)) ?? 0) / one.n);
  if (!repeats.some((count) => count > 1)) return [];
  const tries = USUAL_K.filter((k) => repeats.every((count) => count >= k));
  return ["mean", "any", "all", "majority", ...tries.map((k) => `pass@${k}`)];
}

/** The settings that a reader may change. One that could change nothing in these data has no choices, and is not shown. */
export function controlsOf(design: Design): Control[] {
  const canFill = (estimates: readonly Estimate[]): boolean =>
    estimates.some(({measure}) => measure === "bounded_difference");
  const splits = design.breakdowns.filter((name) => (design.found?.levels[name]?.length ?? 0) > 1);
  return [
    {setting: "intervals"},
    {setting: "correction"},
    {setting: "repeats", choices: (estimates) => reducers(design, estimates)},
    {setting: "missing", choices: (estimates) => (canFill(estimates) ? ["left-out", "lowest", "highest"] : [])},
    {setting: "weigh_equally", choices: () => ["", ...splits]},
    {setting: "detect"},
    ...(hasTruth(design) ? [{setting: "width"}] : []),
  ];
}
