import {measureOf, shortfallSentence} from "../../study/estimate.js";
import {formatCount, formatInterval, formatValue} from "../../study/format.js";
import {type Judgement, macroStem} from "../claims/claim.js";
import {intervalMeasureOfClaim, measureOfClaim} from "../claims/judge.js";
import {KIND_NAMES} from "../manifest.js";
import type {Analysed} from "../paper/catalogue.js";
import {latexNumber, latexText} from "./latex-text.js";

const HEADING = `% Written by Recount. Each claim has \\claimNAME, its value; \\intervalNAME; and \\countNAME, its n.
% They hold what the data give, in the claim's units and digits, and work in text and in formulas.
`;

/** A claim that cannot be recomputed gets macros that stop LaTeX, so that no wrong number is printed. */
export function toMacros(judgements: readonly Judgement[], analysed: readonly Analysed[]): string {
  const blocks = judgements.map(({claim, verdict, estimate}) => {
    const {study, entry} = analysed.find((one) => one.entry.name === claim.entry) as Analysed;
    const measure = measureOf(study.measures, estimate ?? claim);
    const known = verdict === "not recomputable" ? undefined : estimate;
    const texts = {
      claim: known && formatValue(known.value, measureOfClaim(claim, measure)),
      interval: known && formatInterval(known, intervalMeasureOfClaim(claim, measure)),
      count: known && formatCount(known.n),
    };
    const macros = Object.entries(texts).map(([prefix, text]) => {
      const name = prefix + macroStem(claim.id);
      const refusal = `\\PackageError{recount}{The data give no ${name}}{Run recount check.}`;
      return `\\newcommand{\\${name}}{${text ? latexNumber(text) : refusal}}\n`;
    });
    const shortfall = shortfallSentence(estimate ? [estimate] : []);
    return `% ${latexText(claim.where)}: ${verdict}. ${KIND_NAMES[entry.origin.kind]}.${shortfall && ` ${latexText(shortfall)}`}\n${macros.join("")}`;
  });
  return [HEADING, ...blocks].join("\n");
}
