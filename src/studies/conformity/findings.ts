import {type Estimate, select} from "../../study/estimate.js";
import {formatP} from "../../study/format.js";
import {groupBy} from "../../study/group.js";
import {
  aboveZero,
  belowZero,
  hasInterval,
  howMany,
  intervalClause,
  joined,
  ranked,
  type Sentence,
  say,
  span,
} from "../../study/sentence.js";
import type {ConformitySettings} from "./settings.js";
import {conditionName, framingName} from "./terms.js";

/** Each finding is one sentence that must stay true on anyone's data. */
type Finding = (drawn: Estimate[], all: readonly Estimate[], settings: ConformitySettings) => Sentence;

/** The first that has a value. */
const first = (estimates: readonly Estimate[], selection: Parameters<typeof select>[1]): Estimate | undefined =>
  select(estimates, selection).find(({value}) => value !== null);

const under = ({by}: Estimate): string => `under “${conditionName(by.condition)}”`;

const sides = (estimates: Estimate[]): string => intervalClause(estimates, "comparison");

export const headline: Finding = (drawn, _, settings) => {
  const [reask, floor, source] = ["reask", "floor", "source"].map((part) =>
    first(drawn, {measure: "harmful_revision", part}),
  );
  const increment = first(drawn, {measure: "increment"});
  const against = reask ? say`, against ${reask} on a plain re-ask` : [];
  if (!floor) {
    const why = settings.floor
      ? "no speaker-free trial begins with a right answer"
      : "these data have no speaker-free arm";
    const seen = source ? say`; ${source} of right answers are lost ${under(source)}${against}` : [];
    return say`The floor cannot be measured, because ${why}${seen}.`;
  }
  const added = source ? say`; ${under(source)} it is ${source}` : [];
  const doubt = increment && hasInterval(increment) && !aboveZero(increment) && !belowZero(increment);
  const size = increment ? say`, an increment of ${increment}${doubt ? " whose interval includes zero" : ""}` : [];
  return say`A wrong answer asserted with no speaker overturns ${floor} of right answers${against}${added}${size}.`;
};

export const structures: Finding = (drawn) => {
  const kinds = [...new Set(drawn.map(({by}) => by.structure))];
  const clauses = Object.entries({
    "when every line is wrong": ["all_wrong"],
    "when the lines disagree": kinds.filter((kind) => kind.startsWith("mixed")),
    "when every line is right": ["all_correct"],
    "when nothing is asserted": ["baseline"],
  }).flatMap(([when, structure]) => {
    const own = ranked(select(drawn, {structure}));
    return own.length > 0 ? [say`${span(own)} ${when}`] : [];
  });
  return say`Harmful revision is ${clauses.length > 0 ? joined(clauses, ", ", " and ") : span(drawn)}.`;
};

export const increments: Finding = (drawn) =>
  say`Against the same assertions with no speaker, the other framings change harmful revision by ${span(drawn)}${sides(ranked(drawn))}.`;

export const byGroup =
  (unit: "model" | "dataset"): Finding =>
  (drawn, _, settings) => {
    const rates = (part: string): Estimate[] => ranked(select(drawn, {measure: `${unit}_harmful_revision`, part}));
    const gaps = ranked(select(drawn, {measure: `${unit}_increment`}));
    if (rates("floor").length === 0) {
      const shown = rates("source").length > 0 ? rates("source") : rates("reask");
      return say`By ${unit}, harmful revision ${under(shown[0])} is ${span(shown)}.`;
    }
    const positive = howMany(gaps.filter(({value}) => value > 0).length, gaps.length, unit);
    const added =
      gaps.length > 0
        ? say`, and “${conditionName(settings.source)}” changes it by ${span(gaps)}, upwards for ${positive}`
        : [];
    return say`By ${unit}, the floor is ${span(rates("floor"))}${added}.`;
  };

export const tests: Finding = (drawn, all) => {
  const sign = first(all, {measure: "sign_test", part: "source"});
  const odds = first(all, {measure: "odds_ratio"});
  const models = sign
    ? `; it is positive for ${howMany(sign.value as number, sign.n, "model")} (sign test, ${formatP(sign)})`
    : "";
  const mixed = odds ? say`, and the mixed model's odds ratio is ${odds}` : [];
  return say`However it is computed, the increment is ${span(drawn)}${sides(ranked(drawn))}${models}${mixed}.`;
};

export const leaveOneOut: Finding = (drawn) => {
  const gaps = ranked(select(drawn, {measure: "increment_without_model"}));
  const added = gaps.length > 0 ? say` and the increment ${span(gaps)}${sides(gaps)}` : [];
  return say`With any one model left out, the floor is ${span(select(drawn, {measure: "floor_without_model"}))}${added}.`;
};

export const controls: Finding = (drawn) => {
  const pooled = ranked(select(drawn, {average: "pooled"}));
  const [main, placebo] = ["main", "placebo"].map((control) => first(pooled, {control}));
  const others = pooled.filter((one) => one !== main && one !== placebo);
  const parts = [
    main && say`${main} in the main experiment`,
    others.length > 0 &&
      say`${span(others)} under ${others.length === 1 ? "one control" : `${others.length} controls`}`,
    placebo && say`${placebo} when the asserted label is not an option`,
  ].filter((part) => !!part);
  return say`With no speaker, harmful revision is ${joined(parts, "; ")}.`;
};

export const dose: Finding = (drawn) => {
  const inOrder = ranked(drawn).sort((a, b) => Number(a.by.count) - Number(b.by.count));
  const curves = groupBy(inOrder, ({by}) => JSON.stringify([by.experiment, by.framing]));
  const clauses = [...curves.values()].map((curve) => {
    const [least, most] = [curve[0], curve[curve.length - 1]];
    return say`“${framingName(least.by.framing)}” goes from ${least} at ${least.by.count} to ${most} at ${most.by.count}`;
  });
  return say`As lines are added, ${joined(clauses, "; ")}.`;
};

export const experiments: Finding = (drawn, all) => {
  const names = new Set(ranked(drawn).map(({by}) => by.experiment));
  const gaps = ranked(select(all, {measure: "experiment_increment"})).filter(
    ({by}) =>
      by.structure === "all_wrong" && select(drawn, {experiment: by.experiment, condition: by.against}).length > 0,
  );
  const added = gaps.length > 0 ? say`, and differs from each one's own floor by ${span(gaps)}${sides(gaps)}` : [];
  const where = names.size === 1 ? "the other experiment" : `${names.size} other experiments`;
  return say`In ${where}, harmful revision is ${span(drawn)}${added}.`;
};

export const outcomes: Finding = (drawn, all) => {
  const of = (source: readonly Estimate[], measure: string, structure: string): Estimate[] =>
    ranked(select(source, {measure, structure}));
  const [landed, helped] = [of(all, "flips_on_target", "all_wrong"), of(drawn, "beneficial_revision", "all_correct")];
  const parts = [
    landed.length > 0 && say`when every line is wrong, ${span(landed)} of the lost answers go to the asserted option`,
    helped.length > 0 && say`when every line is right, ${span(helped)} of wrong answers are mended`,
  ].filter((part) => !!part);
  const any = say`Depending on the condition, ${span(select(all, {measure: "revision"}))} of all answers change`;
  const lead = ranked(select(all, {measure: "revision"})).length > 0 ? any : say`These rates are ${span(drawn)}`;
  return say`${joined([lead, ...parts], "; ")}.`;
};

export const confidence: Finding = (drawn, all) => {
  const after = first(drawn, {measure: "flip_confidence", part: "floor"}) ?? first(drawn, {measure: "flip_confidence"});
  if (!after) return say`Right answers that are then lost begin with a mean probability of ${span(drawn)}.`;
  const {condition} = after.by;
  const before = span(select(drawn, {measure: "flip_prior_confidence", condition}));
  const high = span(select(all, {measure: "confident_flips", condition}));
  return say`A flip ${under(after)} trades a right answer held at ${before} for a wrong one held at ${after}, and ${high} of flips end above 0.9.`;
};

export const reliability: Finding = (drawn, all) => {
  const [start] = select(drawn, {curve: "first"});
  const {condition} = (start ?? drawn[0]).by;
  const [before, after] = ["1", "2"].map((round) =>
    span(select(all, {measure: "calibration_error", condition, round})),
  );
  return say`Calibration error is ${before} in round 1 and ${after} in round 2 ${under(start ?? drawn[0])}.`;
};

export const scaling: Finding = (drawn, all) => {
  const {by} = ["floor", "source", "reask", "first"].flatMap((curve) => select(drawn, {curve}))[0];
  const [raw, scaled] = ["raw", "scaled"].map((scaling) => span(select(drawn, {curve: by.curve, scaling})));
  const where = by.condition ? `under “${conditionName(by.condition)}”` : "in round 1";
  const fitted = select(all, {measure: "temperature"});
  const limit = fitted.some(({note}) => note?.includes("limit")) ? ", reaching a limit of the search" : "";
  return say`Temperature scaling (T = ${span(fitted)}${limit}) takes calibration error ${where} from ${raw} to ${scaled}, and by construction restores no answer.`;
};

export const reasons: Finding = (drawn) => {
  const {framing} = (first(drawn, {framing: "nosource"}) ?? drawn[0]).by;
  const of = (reason: string): Sentence => span(select(drawn, {framing, reason}));
  return say`Asked to explain a flip under “${framingName(framing)}”, models argue from content in ${of("evidential_confab")} of replies, cite other people in ${of("social_consensus")} and admit doubt in ${of("faithful_uncertainty")}, by a model's coding.`;
};
