import {addressOf, type Estimate} from "../study/estimate.js";
import {groupBy} from "../study/group.js";
import {once} from "../study/once.js";

/** The keys that name what a difference is measured from. */
export const BASELINE_KEYS = ["against", "across_against", "baseline"];
/** The keys whose values are the names of other keys. */
export const POINTER_KEYS = ["contrast", "across"];

/** The significance levels that one, two and three stars stand for. */
export const STAR_LEVELS = [0.05, 0.01, 0.001];

export const starsFor = (p = 1, levels: readonly number[] = STAR_LEVELS): number =>
  levels.findLastIndex((level) => p < level) + 1;

/** Leads from a mean to its differences from other levels, whose tests a paper's stars report. */
export class Comparisons {
  /** For each factor whose levels are all compared with one level, that level. */
  readonly baselines = new Map<string, string>();
  private readonly byMean: () => Map<string, Estimate[]>;
  private readonly corrected: Map<string, Estimate[]>;

  constructor(estimates: readonly Estimate[]) {
    const differences = estimates.filter(({measure, by}) => /^(corrected_)?difference$/.test(measure) && by.contrast);
    for (const [factor, [first, ...rest]] of groupBy(differences, ({by}) => by.contrast))
      if (rest.every(({by}) => by.against === first.by.against)) this.baselines.set(factor, first.by.against);
    this.byMean = once(() =>
      groupBy(differences, ({measure, by: {contrast, against, ...by}}) =>
        addressOf({measure: measure.replace("difference", "mean"), by}),
      ),
    );
    this.corrected = groupBy(
      estimates.filter(({measure}) => measure.startsWith("corrected_")),
      ({measure, by}) => addressOf({measure: measure.replace("corrected_", ""), by}),
    );
  }

  /** The same mean or difference, corrected by people's labels. */
  correctionOf(estimate: Estimate): Estimate | undefined {
    return this.corrected.size > 0 ? this.corrected.get(addressOf(estimate))?.[0] : undefined;
  }

  of(mean: Estimate): Estimate[] {
    return this.byMean().get(addressOf(mean)) ?? [];
  }
}
