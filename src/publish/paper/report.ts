import type {Keys} from "../../study/estimate.js";
import {formatCount} from "../../study/format.js";
import {nameOf} from "./catalogue.js";
import type {Place} from "./manuscript.js";
import type {Part} from "./numbers.js";
import {agrees, type Checked, NUMBER_VERDICTS} from "./verdict.js";

/** The verdict on one number, as plain data. */
export interface PaperNumber extends Place, Pick<Checked, "verdict" | "found" | "reason"> {
  text: string;
  part: Part;
  /** The estimate that it is linked to, or the first few that it could be. */
  estimates: {study: string; measure: string; by: Keys; name: string; value: string}[];
  /** How many it could be. */
  candidates: number;
}

const MOST_CANDIDATES = 4;
const PARTS: Record<Part, string> = {
  value: "",
  lo: "Lower end of: ",
  hi: "Upper end of: ",
  margin: "Half the interval of: ",
  p: "p of: ",
  q: "q of: ",
  n: "n of: ",
  stars: "Stars of: ",
};

export function describeNumber({numeral: {run, text, part}, link, verdict, found, reason}: Checked): PaperNumber {
  // A candidate that agrees is the one that the author most likely means.
  const likely = link.candidates.toSorted((a, b) => Number(agrees(b, link)) - Number(agrees(a, link)));
  const estimates = likely.slice(0, MOST_CANDIDATES).map((one) => ({
    study: one.source.entry.name,
    measure: one.estimate.measure,
    by: one.estimate.by,
    name: nameOf(one),
    value: one.source.wording.value(one.estimate),
  }));
  const {file, line} = run;
  return {file, line, text: text || "no star", part, verdict, found, reason, estimates, candidates: likely.length};
}

/** What to tell the author of a number, beyond its verdict, in lines. */
export function explanationOf({verdict, part, found, reason, estimates, candidates}: PaperNumber): string[] {
  const sentence = (text?: string | false): string[] => (text ? [`${text[0].toUpperCase()}${text.slice(1)}.`] : []);
  if (candidates === 1) {
    const remarks = [...sentence(verdict !== "confirmed" && found && `the data give ${found}`), ...sentence(reason)];
    return [PARTS[part] + estimates[0].name, remarks.join(" ")].filter(Boolean);
  }
  const more = candidates - estimates.length;
  return [
    ...sentence(reason),
    ...estimates.map(({name, value}) => `${name}: ${value}`),
    ...(more > 0 ? [`and ${formatCount(more)} more`] : []),
  ];
}

/** "52 confirmed, 1 wrong, 0 ambiguous, 9 not linked" */
export function tallyNumbers(numbers: readonly Pick<Checked, "verdict">[]): string {
  const count = (verdict: string): string => formatCount(numbers.filter((one) => one.verdict === verdict).length);
  return NUMBER_VERDICTS.map((verdict) => `${count(verdict)} ${verdict}`).join(", ");
}
