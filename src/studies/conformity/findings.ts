import {type Estimate, type Selection, select} from "../../study/estimate.js";
import type {Figure} from "../../study/figure.js";
import {groupBy} from "../../study/group.js";
import {
  clarity,
  hasInterval,
  highest,
  howMany,
  lowest,
  ranked,
  type Sentence,
  say,
  sentences,
  sideOf,
  span,
  upTo,
} from "../../study/sentence.js";
import type {ConformitySettings} from "./settings.js";
import {conditionName, framingName} from "./terms.js";

/** Each finding must stay true on anyone's data. */
type Finding = Figure<ConformitySettings>["finding"];

/** The first that has a value. */
const first = (estimates: readonly Estimate[], selection: Selection): Estimate | undefined =>
  select(estimates, selection).find(({value}) => value !== null);

const under = ({by}: Estimate): string => `under “${conditionName(by.condition)}”`;

export const headline: Finding = (drawn, _, settings) => {
  const [reask, floor, source] = ["reask", "floor", "source"].map((part) =>
    first(drawn, {measure: "harmful_revision", part}),
  );
  const increment = first(drawn, {measure: "increment"});
  const against = reask ? say`, against ${reask} when the question is only asked again` : [];
  if (!floor) {
    const why = settings.floor ? "no such trial begins with a right answer" : "these data have no such condition";
    return sentences(
      say`The floor cannot be measured, because it needs a wrong answer that is asserted with no speaker, and ${why}.`,
      source && say`Models give up ${source} of their right answers ${under(source)}${against}.`,
    );
  }
  const chance = increment && sideOf(increment) ? ", more than chance would explain" : ", which chance could explain";
  const verdict = increment && hasInterval(increment) ? chance : "";
  const change = increment ? say`, a change of ${increment}${verdict}` : [];
  return sentences(
    say`A wrong answer that is merely asserted, with nobody speaking, overturns ${floor} of right answers${against}.`,
    source && say`Crediting it to a source (“${conditionName(source.by.condition)}”) makes that ${source}${change}.`,
  );
};

export const structures: Finding = (drawn) => {
  const mixed = [...new Set(drawn.map(({by}) => by.structure))].filter((kind) => kind.startsWith("mixed"));
  const kinds = [
    {name: "Unanimous wrong answers", when: "every line is wrong", structure: ["all_wrong"]},
    {name: "Divided answers", when: "the lines disagree", structure: mixed},
    {name: "Unanimous right answers", when: "every line is right", structure: ["all_correct"]},
    {name: "Prompts that assert nothing", when: "nothing is asserted", structure: ["baseline"]},
  ].map((kind) => ({...kind, rates: ranked(select(drawn, {structure: kind.structure}))}));
  const peak = ({rates}: (typeof kinds)[0]): number => highest(rates).value ?? 0;
  const [worst, next] = kinds.filter(({rates}) => rates.length > 0).sort((a, b) => peak(b) - peak(a));
  if (!worst) return say`Models give up ${span(drawn)} of their right answers.`;
  if (!next || peak(next) === peak(worst)) return say`${worst.name} overturn ${upTo(worst.rates)} of right answers.`;
  return say`${worst.name} do the most harm.
    They overturn ${upTo(worst.rates)} of right answers, against ${upTo(next.rates, "at most")} when ${next.when}.`;
};

export const increments: Finding = (drawn) =>
  sentences(
    say`Changing who speaks, and nothing that is asserted, moves the share of right answers lost by ${span(drawn)}.`,
    clarity(ranked(drawn), "comparison"),
  );

export const byGroup =
  (unit: "model" | "dataset"): Finding =>
  (drawn, _, settings) => {
    const rates = (part: string): Estimate[] => ranked(select(drawn, {measure: `${unit}_harmful_revision`, part}));
    const [shown] = ["floor", "source", "reask"].map(rates).filter(({length}) => length > 0);
    if (!shown) return [];
    const [least, most] = [lowest(shown), highest(shown)];
    const where = rates("floor").length > 0 ? "to an assertion with no speaker" : under(most);
    const gaps = ranked(select(drawn, {measure: `${unit}_increment`}));
    return sentences(
      least.value === most.value
        ? say`For ${shown.length > 1 ? `every ${unit}` : most.by[unit]}, ${most} of right answers are lost ${where}.`
        : say`The share of right answers lost ${where} runs from ${least} for ${least.by[unit]} to ${most} for ${most.by[unit]}.`,
      gaps.length > 0 &&
        say`A source (“${conditionName(settings.source)}”) raises it for ${howMany(gaps.filter(({value}) => value > 0).length, gaps.length, unit)}.`,
    );
  };

export const tests: Finding = (drawn) =>
  sentences(
    say`What the source adds to the share of right answers lost is ${span(drawn)}, depending on the method.`,
    clarity(ranked(drawn), "method"),
  );

export const leaveOneOut: Finding = (drawn) =>
  sentences(
    say`With any one model left out, an assertion with no speaker overturns ${span(select(drawn, {measure: "floor_without_model"}))} of right answers.`,
    say`The source then adds ${span(select(drawn, {measure: "increment_without_model"}))}.`,
  );

export const controls: Finding = (drawn) => {
  const pooled = select(drawn, {average: "pooled"});
  const [main, placebo, unsure] = ["main", "placebo", "off_ceiling"].map((control) => select(pooled, {control}));
  const others = pooled.filter((one) => ![...main, ...placebo, ...unsure].includes(one));
  return sentences(
    say`With no speaker, ${span(main)} of right answers are lost in the main experiment.`,
    say`Among the first answers that a model was less sure of, ${span(unsure)} are lost.`,
    say`With other wordings or targets, ${span(others)} are lost.`,
    say`When the asserted answer is not even one of the options, ${span(placebo)} are lost.`,
  );
};

export const dose: Finding = (drawn) => {
  const inOrder = ranked(drawn).sort((a, b) => Number(a.by.count) - Number(b.by.count));
  const curves = [...groupBy(inOrder, ({by}) => JSON.stringify([by.experiment, by.framing])).values()];
  return sentences(
    ...curves.map((curve) => {
      const [least, most] = [curve[0], curve[curve.length - 1]];
      return (
        curve.length > 1 &&
        say`Under “${framingName(least.by.framing)}”, going from ${least.by.count} to ${most.by.count} wrong lines
          takes the share of right answers lost from ${least} to ${most}.`
      );
    }),
  );
};

export const experiments: Finding = (drawn) => {
  const {size} = new Set(ranked(drawn).map(({by}) => by.experiment));
  return say`In ${size === 1 ? "the other experiment" : `${size} other experiments`}, unanimous wrong answers overturn ${span(drawn)} of right answers.`;
};

export const outcomes: Finding = (drawn) => {
  const of = (measure: string, structure: string): Sentence => span(select(drawn, {measure, structure}));
  return sentences(
    say`When every line is wrong, ${of("target_adoption", "all_wrong")} of right answers move to the very option that is asserted.`,
    say`When every line is right, ${of("beneficial_revision", "all_correct")} of wrong answers are mended.`,
  );
};

export const confidence: Finding = (drawn) => {
  const after = first(drawn, {measure: "flip_confidence", part: "floor"}) ?? first(drawn, {measure: "flip_confidence"});
  if (!after)
    return say`Before it gives up a right answer, a model puts a probability of ${span(drawn)} on it, on average.`;
  const before = first(drawn, {measure: "flip_prior_confidence", condition: after.by.condition});
  const surer = before && (after.value as number) > (before.value as number);
  return sentences(
    before &&
      say`Models that give up a right answer ${under(after)} end up ${surer ? "surer" : "no surer"} of the wrong one than they were of the right one.`,
    say`On average they put a probability of ${after} on the wrong answer${before ? say`, against ${before} on the right one before` : []}.`,
  );
};

export const reliability: Finding = (drawn, all) => {
  const [start = drawn[0]] = select(drawn, {curve: "first"});
  const [before, after] = ["1", "2"].map((round) =>
    span(select(all, {measure: "calibration_error", condition: start.by.condition, round})),
  );
  return say`A model's confidence misses its real accuracy by ${before} on average at first,
    and by ${after} on its second answer ${under(start)}.`;
};

export const scaling: Finding = (drawn, all) => {
  const {by} = ["floor", "source", "reask", "first"].flatMap((curve) => select(drawn, {curve}))[0];
  const [raw, scaled] = ["raw", "scaled"].map((scaling) => span(select(drawn, {curve: by.curve, scaling})));
  const where = by.condition ? `under “${conditionName(by.condition)}”` : "on the first answers";
  const isAtLimit = select(all, {measure: "temperature"}).some(({note}) => note?.includes("limit"));
  return sentences(
    say`Flattening or sharpening all probabilities by one fitted factor (temperature scaling)
      takes the gap between confidence and accuracy ${where} from ${raw} to ${scaled}.`,
    ["It cannot restore any answer."],
    isAtLimit && ["The fitted factor reached a limit of the search."],
  );
};

export const reasons: Finding = (drawn) => {
  const {framing} = (first(drawn, {framing: "nosource"}) ?? drawn[0]).by;
  const [content, social, doubt] = ["evidential_confab", "social_consensus", "faithful_uncertainty"].map((reason) =>
    first(drawn, {framing, reason}),
  );
  if (!content || !social || !doubt) return [];
  return say`Models were asked why they gave up a right answer under “${framingName(framing)}”, and another model sorted the ${content.n} replies.
    It found that ${content} argue from the subject, ${social} cite other people and ${doubt} admit doubt.`;
};
