import {once} from "../../study/once.js";
import type {Job} from "../../study/study.js";
import type {Frame} from "../../tables/frame.js";
import type {Contrast} from "../design.js";
import type {Grid} from "../grid.js";
import type {Scores} from "../scores.js";
import {judgeAgreement, peopleAgreement} from "./agreement.js";
import {Corrected} from "./corrected.js";
import {imbalanceNote, imbalances} from "./imbalance.js";
import {Judged} from "./judged.js";

/** For an outcome with a `truth`. `whole` has the trials before the reader's filters. */
export function judgeRuns(
  grid: Grid,
  whole: Frame,
  scores: () => Scores,
  contrasts: readonly Contrast[],
): Job["run"][] {
  const {factors, breakdowns} = grid.design;
  const judged = once(() => new Judged(scores().name, grid, scores().scale, whole));
  const balance = once(() => imbalances(judged()));
  const correctedWithin = (breakdown?: string): Corrected =>
    new Corrected(judged(), scores(), imbalanceNote(balance()), breakdown);
  const corrected = once(correctedWithin);
  const paired = contrasts.filter(({factor}) => factors.includes(factor));
  const runs: Job["run"][] = [
    () => [
      ...corrected().means(grid.whole),
      ...paired.flatMap((contrast) => corrected().differences(grid.whole, contrast)),
    ],
    () => [...judgeAgreement(judged()), ...peopleAgreement(judged()), ...balance()],
    ...breakdowns.map((breakdown) => () => {
      const own = correctedWithin(breakdown);
      return [
        ...grid
          .brokenDown(breakdown)
          .flatMap((subset) => [own.means(subset), ...paired.map((one) => own.differences(subset, one))]),
        ...contrasts
          .filter(({factor}) => factor === breakdown)
          .map((contrast) => own.differences(grid.whole, contrast)),
      ].flat();
    }),
  ];
  return runs.map((run) => () => (judged().labelled.length > 0 ? run() : []));
}
