import type {Entry} from "../../engine/entry.js";
import type {Selection} from "../../study/estimate.js";
import {addressOf, type Estimate, select} from "../../study/estimate.js";
import type {Study} from "../../study/study.js";
import {figuresOf, pagePath} from "../manifest.js";
import {queryFromView} from "../url-state.js";
import type {Claim} from "./claim.js";

/** From the site's root to the figure that draws or lists a claim's estimate, and to that estimate's rows. */
export function linksOf(
  claim: Claim,
  study: Study,
  entry: Entry,
  estimate?: Estimate,
): {figure: string; rows?: string} {
  const subject = estimate ?? ({measure: claim.measure, by: claim.by} as Estimate);
  const holds = (selection?: Selection): boolean => selection !== undefined && select([subject], selection).length > 0;
  const figures = figuresOf(study, entry);
  const [id] = figures.find(([, {shows}]) => holds(shows)) ?? figures.find(([, {alsoLists}]) => holds(alsoLists)) ?? [];
  const address = (query: URLSearchParams): string =>
    `${pagePath(entry)}.html${query.size > 0 ? `?${query}` : ""}${id ? `#figure-${id}` : ""}`;
  const rows = estimate && address(queryFromView(claim.view, new URLSearchParams({rows: addressOf(estimate)})));
  return {figure: address(queryFromView(claim.view)), rows};
}
