import type {Estimate, Keys} from "../../study/estimate.js";
import type {View} from "../../study/view.js";

/** Something that a paper prints about one estimate. Numbers stay as printed, because their digits are the tolerance. */
export interface Claim {
  id: string;
  where: string;
  /** The paper's own words. */
  says?: string;
  /** The name of one of the project's studies. */
  entry: string;
  view: View;
  measure: string;
  /** Enough keys to pick out one estimate. */
  by: Keys;
  value?: string;
  /** Both ends, or a phrase such as "spans 0". */
  interval?: [string, string] | string;
  n?: string;
  p?: string;
  q?: string;
  /** The keys that lead from this estimate to a smaller one, or to a larger one. */
  above?: Keys;
  below?: Keys;
}

export const VERDICTS = ["match", "mismatch", "not recomputable"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Judgement {
  claim: Claim;
  verdict: Verdict;
  estimate?: Estimate;
  /** What the data give, in the claim's own units and digits. */
  found?: string;
  /** Why it does not match, or what had to be allowed for. */
  reason?: string;
}

/** What the paper prints, in one line. */
export function claimedText({value, interval, n, p, q, above, below}: Claim): string {
  const test = (name: string, text?: string): string | undefined =>
    text && `${name} ${/^[\d.]/.test(text) ? "= " : ""}${text}`;
  const ends = Array.isArray(interval) ? `[${interval.join(", ")}]` : undefined;
  const parts = [
    [value, ends].filter(Boolean).join(" "),
    typeof interval === "string" && `interval ${interval}`,
    above && `above ${Object.values(above).join(" · ")}`,
    below && `below ${Object.values(below).join(" · ")}`,
    test("p", p),
    test("q", q),
    test("n", n),
  ];
  return parts
    .filter(Boolean)
    .join(", ")
    .replace(/(?<![\p{L}\d])-(?=[\d.])/gu, "−");
}

/** "12 match, 1 mismatch" */
export function tally(judgements: readonly Judgement[]): string {
  return VERDICTS.map((verdict) => ({verdict, count: judgements.filter((one) => one.verdict === verdict).length}))
    .flatMap(({verdict, count}) => (count > 0 ? `${count} ${verdict}` : []))
    .join(", ");
}

/** Letters only, because it ends the name of a LaTeX macro: "gain-4o" gives "GainFourO". */
export function macroStem(id: string): string {
  const digits = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"];
  return (id.match(/[a-z]+|\d/gi) ?? [])
    .map((word) => digits[Number(word)] ?? word[0].toUpperCase() + word.slice(1))
    .join("");
}
