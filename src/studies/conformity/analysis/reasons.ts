import {estimateAll} from "../../../analysis/intervals.js";
import {share} from "../../../analysis/quantity.js";
import {seriesOf, strataOf} from "../../../analysis/series.js";
import {placesByClass} from "../../../stats/factor.js";
import {gatherCodes, indicesWhere, tabulate} from "../../../stats/vectors.js";
import type {Estimate} from "../../../study/estimate.js";
import type {FrameOf} from "../../../tables/frame.js";
import {type ConformitySettings, intervalChoice} from "../settings.js";
import {JUSTIFICATION_CODES, type Justification} from "../tables.js";
import {itemsOf} from "./groupings.js";

export const SOCIAL_KEYWORD = "kw_social";

/** For each framing, the share of coded justifications with each code, and with a word for other people. */
export function reasonShares({rowCount, columns}: FrameOf<Justification>, settings: ConformitySettings): Estimate[] {
  const {framing, category, dataset, kw_social} = columns;
  const coded = indicesWhere(rowCount, (row) => category.codes[row] >= 0);
  const hasCode = (code: string): Float64Array =>
    tabulate(rowCount, (row) => Number(category.levels[category.codes[row]] === code));
  const flags = [
    ...JUSTIFICATION_CODES.map((code) => [code, hasCode(code)] as const),
    [SOCIAL_KEYWORD, kw_social] as const,
  ];
  const byFraming = placesByClass({codes: gatherCodes(framing.codes, coded), count: framing.levels.length});
  const statistics = byFraming.flatMap((places, code) =>
    flags.map(([reason, column]) => ({
      measure: "reason_share",
      by: {framing: framing.levels[code], reason},
      note: reason === SOCIAL_KEYWORD ? undefined : "the codes are model-labelled",
      ...share(seriesOf(gatherCodes(coded, places), column)),
    })),
  );
  const strata = strataOf(dataset, itemsOf(columns), [coded]);
  return estimateAll(
    statistics.filter(({n}) => n > 0),
    strata,
    intervalChoice(settings),
  );
}
