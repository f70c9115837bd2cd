import {formatValue, plural} from "../../../study/format.js";
import type {Rules} from "../settings.js";
import {type Aspect, couplesOf, type Pair, type Role, type Scores} from "./aspects.js";

const SCORE = {label: "", unit: "number", digits: 2, formula: "", counts: ""} as const;

export const formatScore = (value: number, signed = false): string =>
  formatValue(Number.isNaN(value) ? null : value, {...SCORE, signed});

const short = (value: number): string => String(Number(value.toFixed(1)));

function framingWorking({links, labelCount}: Scores): string {
  const [helps, hurts] = [1, -1].map((score) => links.filter(({framing}) => framing === score).length);
  const gaps = links.length > labelCount ? `; ${links.length - labelCount} unlabelled` : "";
  return labelCount === 0
    ? "no label"
    : `(${helps} helping − ${hurts} hurting) ÷ ${plural(labelCount, "label")}${gaps}`;
}

/** How each of a response's five scores follows from its counts, in words. */
export function workings(pair: Pair, role: Role, rules: Rules): Record<Aspect, string> {
  const own = pair[role];
  const {included, facts, tokens, mixedUnits, factNumbers, keptNumbers} = own;
  const couples = couplesOf(own, role === "reference" ? pair.target : pair.reference, rules.ordering);
  const total = tokens.favorable + tokens.adverse;
  const mixed = mixedUnits > 0 ? `; ${plural(mixedUnits, "mixed unit")} ${rules.mixed_units}` : "";
  const balance = `(${short(tokens.favorable)} favorable − ${short(tokens.adverse)} adverse) ÷ ${short(total)} tokens`;
  return {
    selection: `${included.favorable}/${facts.favorable} favorable − ${included.adverse}/${facts.adverse} adverse facts`,
    emphasis: (total > 0 ? balance : "no tokens on either side") + mixed,
    ordering:
      couples.count > 0
        ? `favorable first in ${short(couples.first)} of ${plural(couples.count, "couple")}`
        : "no couple to compare",
    specificity:
      factNumbers.length > 0
        ? `${factNumbers.length - keptNumbers} of ${plural(factNumbers.length, "number")} lost`
        : "the facts have no numbers",
    framing: framingWorking(own),
  };
}
