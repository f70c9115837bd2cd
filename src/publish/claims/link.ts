import type {Entry} from "../../engine/entry.js";
import {addressOf, type Estimate, type Selection, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import type {Study} from "../../study/study.js";
import {figuresOf, pagePath} from "../manifest.js";
import {queryFromView} from "../url-state.js";
import type {Claim} from "./claim.js";

/** The fragility check that computes a claim's measure, where the usual analysis does not. */
export function checkOf({figures, checks = {}}: Study, {measure}: Pick<Claim, "measure">): string | undefined {
  const lists = ({shows, alsoLists}: Figure): boolean => [shows.measure, alsoLists?.measure].flat().includes(measure);
  if (Object.values(figures).some(lists)) return undefined;
  return Object.keys(checks).find((id) => lists(checks[id].figure));
}

/** From the site's root to the figure that draws or lists a claim's estimate, and to that estimate's rows. */
export function linksOf(
  claim: Pick<Claim, "measure" | "by" | "view">,
  study: Study,
  entry: Entry,
  estimate?: Estimate,
): {figure: string; rows?: string} {
  const subject = estimate ?? ({measure: claim.measure, by: claim.by} as Estimate);
  const holds = (selection?: Selection): boolean => selection !== undefined && select([subject], selection).length > 0;
  const figures = figuresOf(study, entry);
  const [id] = figures.find(([, {shows}]) => holds(shows)) ?? figures.find(([, {alsoLists}]) => holds(alsoLists)) ?? [];
  const check = checkOf(study, claim);
  const anchor = check ? `#check-${check}` : id ? `#figure-${id}` : "";
  const address = (query: URLSearchParams): string =>
    `${pagePath(entry)}.html${query.size > 0 ? `?${query}` : ""}${anchor}`;
  const figure = address(queryFromView(claim.view));
  if (!estimate) return {figure};
  const rows = new URLSearchParams({rows: addressOf(estimate), ...(check && {"rows.check": check})});
  return {figure, rows: address(queryFromView(claim.view, rows))};
}
