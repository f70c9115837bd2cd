import {groupBy} from "../../study/group.js";
import type {Claim} from "../claims/claim.js";
import {placeText} from "./manuscript.js";
import type {Numeral} from "./numbers.js";
import {type Checked, endsOf, scaled} from "./verdict.js";

export type Draft = Pick<Claim, "where" | "entry" | "measure" | "by" | "value" | "interval" | "n" | "p" | "q">;

/** A claim for each confirmed value, with whatever is confirmed beside it. A fall of 7 points becomes −7 points. */
export function draftClaims(checked: readonly Checked[]): Draft[] {
  const confirmed = checked.filter(({verdict, link}) => verdict === "confirmed" && !link.view);
  return [...groupBy(confirmed, ({link}) => link)].flatMap(([link, own]) => {
    const [{source, estimate, measure, sign}] = link.candidates;
    const [value, lo, hi, n, p, q] = ["value", "lo", "hi", "n", "p", "q"].map(
      (part) => own.find(({numeral}) => numeral.part === part)?.numeral,
    );
    if (value?.relation !== "=") return [];
    const typed = ({amount, digits}: Numeral, turn = 1): string =>
      (amount * turn).toFixed(Math.min(15, Math.max(0, digits)));
    const unit = !scaled(value, link).isPercent ? "" : value.isPoints || measure.unit === "points" ? " pp" : "%";
    const {turn} = endsOf(link);
    const test = (name: "p" | "q", numeral?: Numeral): string | undefined =>
      numeral && estimate[name] !== undefined && own.some(({found}) => found?.startsWith(name))
        ? `${numeral.relation === "=" ? "" : `${numeral.relation} `}${numeral.digits > 15 ? numeral.amount : typed(numeral)}`
        : undefined;
    return {
      where: placeText(value.run),
      entry: source.entry.name,
      measure: estimate.measure,
      by: estimate.by,
      value: typed(value, sign * (measure.signed ? (link.direction ?? 1) : 1)) + unit,
      interval: lo && hi && ((turn > 0 ? [lo, hi] : [hi, lo]).map((end) => typed(end, turn)) as [string, string]),
      n: n && typed(n),
      p: test("p", p),
      q: test("q", q ?? p),
    };
  });
}
