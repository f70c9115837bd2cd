import {type Estimate, select} from "../study/estimate.js";
import {type Figure, findingOf} from "../study/figure.js";
import {aboveZero, belowZero, hasInterval, howMany, ranked, say, sentences} from "../study/sentence.js";
import type {Study} from "../study/study.js";
import {InputError, quoted} from "../tables/input-error.js";
import type {Analysis, Options} from "./engine.js";
import {EXTREMES, MOST_LEFT_OUT, UNCHANGED} from "./specification-curve.js";

export const SPECIFICATIONS = "specifications";

/** A check as a page or the command line offers it. */
export interface Fragility {
  figure: Figure;
  /** What to ask the engine for, given the analysis in view. Undefined where that has nothing to check. */
  part(analysis: Analysis, subject?: Estimate): Options["part"];
}

/** The headline figure's estimates, led by those that its finding names, the largest first. */
export function headlineEstimates({figures, headline}: Study, {estimates, settings}: Analysis): Estimate[] {
  const drawn = select(estimates, figures[headline].shows).filter(({value}) => value !== null);
  const named = (findingOf(figures[headline], estimates, settings) ?? []).flatMap((part) =>
    drawn.filter((one) => one === part),
  );
  named.sort((a, b) => Math.abs(b.value as number) - Math.abs(a.value as number));
  return [...new Set([...named, ...drawn])];
}

const curveFigure: Figure = {
  title: "Other settings, and parts of the data left out",
  stages: [],
  shows: {},
  chart: {kind: "intervals", rows: "specification", series: "change", reference: 0},
  finding(drawn) {
    const [shown] = select(drawn, {change: UNCHANGED});
    const sorted = ranked(drawn);
    if (drawn.length === 1) return say`The estimate is ${shown}, and nothing else has been tried.`;
    const [least, most] = [sorted[0], sorted[sorted.length - 1]];
    const side = (one: Estimate): number => Number(aboveZero(one)) - Number(belowZero(one));
    const others = sorted.filter((one) => one !== shown && hasInterval(one));
    const changed = others.filter((one) => side(one) !== side(shown)).length;
    return sentences(
      hasInterval(shown) &&
        others.length > 0 &&
        say`The conclusion changes in ${howMany(changed, others.length, "other analysis", "other analyses")} drawn here.`,
      say`As one choice at a time is changed, the estimate runs from ${least} to ${most}.`,
      say`On this page it is ${shown}.`,
    );
  },
  caption:
    `Each row is the same estimate under one other choice, lowest first. Where more than ${2 * EXTREMES} values ` +
    `are left out in turn, the ${EXTREMES} lowest and highest results are drawn.`,
  method:
    "This check recomputes one of the main estimates many times. Each time it changes one setting that could reasonably " +
    `differ, or leaves out one part of the data, such as a model or a dataset (where there are at most ${MOST_LEFT_OUT}).`,
  caveat: "The points share most of their rows, so their agreement does not show that new data would agree.",
  whenAbsent: "These data do not give the study's headline estimate.",
};

export function checksOf(study: Study): Record<string, Fragility> {
  const curve: Fragility = {
    figure: curveFigure,
    part(analysis, subject = headlineEstimates(study, analysis)[0]) {
      return (
        subject && {curve: {measure: subject.measure, by: subject.by}, stages: study.figures[study.headline].stages}
      );
    },
  };
  const own = Object.entries(study.checks ?? {}).map(([check, {figure}]) => [check, {figure, part: () => ({check})}]);
  return {[SPECIFICATIONS]: curve, ...Object.fromEntries(own)};
}

export function checkNamed(study: Study, name: string): Fragility {
  const checks = checksOf(study);
  if (Object.hasOwn(checks, name)) return checks[name];
  throw new InputError(`The ${study.id} study has no check ${quoted(name)}. Use ${Object.keys(checks).join(", ")}.`);
}
