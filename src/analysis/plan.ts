import {addressOf, type Estimate} from "../study/estimate.js";
import {once} from "../study/once.js";
import {requireChoice} from "../study/settings.js";
import type {Job, Plan} from "../study/study.js";
import type {View} from "../study/view.js";
import type {Frame} from "../tables/frame.js";
import {
  boundedDifferences,
  breakdownDifferences,
  differences,
  interactions,
  isSignificant,
  means,
  ranks,
} from "./comparisons.js";
import {missingShares, varianceParts} from "./descriptions.js";
import {type Contrast, contrastsOf, type Design, groupingColumns} from "./design.js";
import {Grid, type Subset} from "./grid.js";
import {judgeRuns} from "./judge/plan.js";
import {type Scale, scaleOf} from "./outcome-scale.js";
import {narrowed, placementOf} from "./placement.js";
import {countAbsent} from "./repeats.js";
import {Scores} from "./scores.js";
import type {DesignSettings} from "./settings.js";
import {TRIALS} from "./trials.js";

/** A breakdown with at most this many levels has every pair of them compared without being asked. */
const MOST_COMPARED_LEVELS = 6;

export const stageOf = (part: "table" | "judge" | "contrasts" | "breakdowns" | "more", outcome: string): string =>
  `${part} ${outcome}`;

/** The main table's columns: the first contrast's factor that has a baseline, or else the factor with fewest levels. */
export function leadingContrast(design: Design): Contrast | undefined {
  const contrasts = contrastsOf(design).filter(({factor}) => design.factors.includes(factor));
  const size = ({factor}: Contrast): number => design.found?.levels[factor]?.length ?? 0;
  return (
    contrasts.find(({against}) => against !== undefined) ??
    contrasts.filter((one) => size(one) > 1).sort((a, b) => size(a) - size(b))[0]
  );
}

/** Marks each mean that differs from the one at the contrast's baseline, which is its first level if it names none. */
function marked(found: Estimate[], tested: readonly Estimate[], {factor, against}: Contrast, grid: Grid): Estimate[] {
  const marks = new Map<string, string>();
  for (const {
    measure,
    by: {contrast, against: other, ...by},
    value,
    q,
  } of tested) {
    if (measure !== "difference" || other !== (against ?? grid.levels[factor][0]) || !isSignificant({q})) continue;
    marks.set(addressOf({measure: "mean", by}), (value ?? 0) > 0 ? "▲" : "▼");
  }
  return found.map((one) =>
    marks.has(addressOf(one)) ? {...one, detail: {...one.detail, mark: marks.get(addressOf(one)) as string}} : one,
  );
}

function jobsOf(name: string, grid: Grid, whole: Frame, settings: DesignSettings): Job[][] {
  const {design} = grid;
  const scale = (): Scale => scaleOf(name, design.outcomes[name], whole);
  const under = (change: Partial<DesignSettings>): Scores => new Scores(name, grid, scale(), {...settings, ...change});
  const scores = once(() => under({}));
  const declared = contrastsOf(design);
  const paired = declared.filter(({factor}) => design.factors.includes(factor));
  const leading = paired.find(({factor}) => factor === leadingContrast(design)?.factor);
  const unpaired = design.breakdowns.flatMap(
    (factor) =>
      declared.find((one) => one.factor === factor) ??
      (grid.levels[factor].length <= MOST_COMPARED_LEVELS ? {factor} : []),
  );
  const compared = (subset: Subset, contrast: Contrast): Estimate[] => {
    const found = differences(scores(), subset, contrast);
    const isRanked = contrast.against === undefined && grid.levels[contrast.factor].length > 1;
    return isRanked ? [...found, ...ranks(scores(), subset, contrast.factor, found)] : found;
  };
  const table = (): Estimate[] => {
    const found = means(scores(), grid.whole);
    const tested = leading ? compared(grid.whole, leading) : [];
    return [
      ...(leading ? marked(found, tested, leading, grid) : found),
      ...tested,
      ...missingShares(grid, name, grid.whole),
    ];
  };
  const bounds = (): Estimate[] => {
    if (!scale().range || countAbsent(grid.placement, name) === 0) return [];
    return (["lowest", "highest"] as const).flatMap((missing) => {
      const filled = under({missing});
      return paired.flatMap((contrast) => boundedDifferences(filled, contrast));
    });
  };
  const within = (subset: Subset): Estimate[] => [
    ...means(scores(), subset),
    ...paired.flatMap((contrast) => compared(subset, contrast)),
    ...missingShares(grid, name, subset),
  ];
  const variances = (): Estimate[] => (scores().reducer === "mean" ? varianceParts(grid, name) : []);
  const runs = {
    table: [table],
    judge: design.outcomes[name].truth ? judgeRuns(grid, whole, scores, [...paired, ...unpaired]) : [],
    contrasts: [
      ...paired.flatMap((contrast) => (contrast === leading ? [] : () => compared(grid.whole, contrast))),
      bounds,
    ],
    breakdowns: design.breakdowns.flatMap((breakdown) =>
      grid.levels[breakdown].map((_, at) => () => within(grid.brokenDown(breakdown)[at])),
    ),
    more: [
      () => interactions(scores()),
      variances,
      ...unpaired.map((contrast) => () => breakdownDifferences(scores(), contrast)),
    ],
  };
  return (["table", "judge", "contrasts", "breakdowns", "more"] as const).map((part) =>
    runs[part].map((run) => ({stage: stageOf(part, name), shares: name, run})),
  );
}

/** Every outcome's main table comes first. `whole` has all the trials. Given the `filters` that left `trials` of them, it is quicker. */
export function planOf(
  design: Design,
  trials: Frame,
  settings: DesignSettings,
  whole = trials,
  filters: View["filters"] = {},
): Plan<DesignSettings> {
  requireChoice("weigh_equally", settings.weigh_equally, design.breakdowns);
  const columns = Object.keys(filters);
  const narrows = columns.length > 0 && columns.every((column) => groupingColumns(design).includes(column));
  const placement = narrows
    ? narrowed(design, placementOf(design, whole), filters, trials)
    : placementOf(design, trials);
  const grid = new Grid(design, placement);
  const names = Object.keys(design.outcomes);
  const parts = names.map((name) => jobsOf(name, grid, whole, settings));
  const excluded = names.map((name) => ({
    table: TRIALS,
    reason: `with no value of ${name}`,
    count: settings.missing === "left-out" ? countAbsent(grid.placement, name) : 0,
  }));
  return {jobs: parts[0].flatMap((_, part) => parts.flatMap((jobs) => jobs[part])), excluded, settings};
}
