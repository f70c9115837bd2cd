import type {Estimate} from "../../study/estimate.js";
import {type Row, toLabels} from "../../tables/frame.js";
import {type Design, groupingColumns} from "../design.js";
import {Grid} from "../grid.js";
import {scaleOf} from "../outcome-scale.js";
import {placementOf} from "../placement.js";
import {outcomeColumn, truthColumn} from "../sql.js";
import {pooledAgreement} from "./agreement.js";
import {Judged} from "./judged.js";
import {JUDGE_VALUE} from "./sample.js";

/** How the judge agrees with one reader's labels. It needs only the sampled trials, so it can follow each label. */
export function ownAgreement(
  design: Design,
  outcome: string,
  given: readonly {trial: Row; label: number}[],
  isYesNo: boolean,
): Estimate[] {
  const keys = [...design.item, ...(design.cluster ?? []), ...groupingColumns(design)];
  const scores = Float64Array.from(given, ({trial}) => Number(trial[JUDGE_VALUE]));
  const columns = {
    ...Object.fromEntries(keys.map((name) => [name, toLabels(given.map(({trial}) => trial[name] as string | null))])),
    [outcomeColumn(outcome)]: scores,
    [truthColumn(outcome)]: Float64Array.from(given, ({label}) => label),
  };
  const trials = {rowCount: given.length, columns};
  const scale = {...scaleOf(outcome, design.outcomes[outcome], trials), isBinary: isYesNo};
  return pooledAgreement(new Judged(outcome, new Grid(design, placementOf(design, trials)), scale));
}
