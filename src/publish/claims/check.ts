import type {Analysis, Options} from "../../engine/engine.js";
import type {Entry} from "../../engine/entry.js";
import {countPending, shortfallOf} from "../../engine/shortfall.js";
import {loadStudy} from "../../studies/registry.js";
import {groupBy} from "../../study/group.js";
import type {View} from "../../study/view.js";
import {isInputError} from "../../tables/input-error.js";
import type {Claim, Judgement} from "./claim.js";
import {judge} from "./judge.js";
import {checkOf} from "./link.js";

/** Judges every claim, with one analysis for all that share a view. The browser and Node differ in `analyse` alone. */
export async function checkClaims(
  claims: readonly Claim[],
  entries: readonly Entry[],
  analyse: (entry: Entry, view: View, options: Pick<Options, "part">) => Promise<Analysis>,
  onJudged?: (judgements: Judgement[]) => void,
): Promise<Judgement[]> {
  const judged = new Map<Claim, Judgement>();
  for (const entry of entries) {
    const own = claims.filter((claim) => claim.entry === entry.name);
    const study = await loadStudy(entry);
    for (const group of groupBy(own, (claim) => JSON.stringify([claim.view, checkOf(study, claim)])).values()) {
      const check = checkOf(study, group[0]);
      const judgements = await analyse(entry, group[0].view, {part: check === undefined ? undefined : {check}}).then(
        (analysis) => group.map((claim) => unlessUnfinished(entry, judge(claim, study, analysis))),
        (error) => {
          if (!isInputError(error)) throw error;
          return group.map((claim): Judgement => ({claim, verdict: "not recomputable", reason: error.message}));
        },
      );
      for (const judgement of judgements) judged.set(judgement.claim, judgement);
      onJudged?.(judgements);
    }
  }
  return claims.map((claim) => judged.get(claim) as Judgement);
}

/** Agreement with part of the data is luck: the number will move as the rest arrives. */
function unlessUnfinished({responses = []}: Entry, judgement: Judgement): Judgement {
  if (countPending(responses) === 0) return judgement;
  const reason = `The collection is unfinished: ${shortfallOf(responses)?.text}. Run \`recount collect\`.`;
  return {...judgement, verdict: "not recomputable", reason};
}
