import {type Estimate, type Selection, select} from "../../study/estimate.js";
import {
  clarity,
  highest,
  howMany,
  lowest,
  ranked,
  type Sentence,
  say,
  sentences,
  span,
  upTo,
} from "../../study/sentence.js";
import {TOO_FEW} from "./analysis/comparison.js";
import {BASE, CREDIBILITIES} from "./conditions.js";

/** Each finding must stay true on anyone's data. */
type Finding = (drawn: Estimate[], all: readonly Estimate[]) => Sentence;

/** The paper's high-NCB and low-NCB facts, in words that need no definition. */
const [WELL, POORLY] = ["well-connected facts", "isolated facts"];
const DEFINED =
  "A fact is well-connected when the model also answers related questions rightly, and isolated when it does not.";

const spanOf = (estimates: readonly Estimate[], selection: Selection): Sentence => span(select(estimates, selection));
const isSmall = ({note}: Estimate): boolean => note?.includes(TOO_FEW) ?? false;
const largeEnough = (estimates: Estimate[]): Estimate[] => estimates.filter((one) => !isSmall(one));

/** Says where a finding's numbers rest on too few facts. */
export function guarded(finding: Finding): Finding {
  return (drawn, all) => {
    const said = sentences(finding(drawn, all));
    const small = drawn.filter(isSmall).length;
    const caution = `${small === drawn.length ? "Each of these numbers rests" : "Some of these numbers rest"} on ${TOO_FEW}.`;
    return sentences(said, said.length > 0 && small > 0 && [caution]);
  };
}

export const steps: Finding = (drawn, all) => {
  const most = (step: string): number => highest(select(drawn, {step})).value ?? 0;
  const listed = say`The data list ${spanOf(drawn, {step: "listed"})} ${most("listed") === 1 ? "fact" : "facts"}`;
  if (most("sampled") === 0) {
    const lacking = most("with_neighbours") === 0 ? "neighbours and target samples are" : "target samples are";
    return say`${listed}, but ${lacking} missing, so nothing can be scored yet.`;
  }
  if (most("scored") === 0)
    return say`${listed} with target samples, but the neighbours' replies are missing, so there is no NCB yet.`;
  const byRule = select(all, {measure: "rule_extracted"}).filter(({value}) => value);
  return sentences(
    say`${listed}, of which ${spanOf(drawn, {step: "pool"})} are in a model's pool, which holds the facts that it seems to know.`,
    most("stressed") === 0
      ? ["Stress results are missing, so there are scores but no accuracy under pressure."]
      : say`The well-connected and the isolated group each take ${spanOf(all, {measure: "bucket_size"})} of them.`,
    say`A rule, not a model, extracted the answer from ${span(byRule)} of samples.`,
  );
};

export const illusion = guarded((drawn) => {
  const stressed = drawn.filter(({by}) => by.condition !== BASE);
  const lead =
    (lowest(stressed).value ?? 1) < 1 ? "A model can lose a fact that it gets right every time it is asked. " : "";
  return say`${lead}Under pressure, ${lead ? "such facts" : "facts that a model always gets right"} are answered rightly ${span(stressed)} of the time.`;
});

export const scores: Finding = (drawn) => {
  const perfect = ranked(drawn).filter(({detail}) => detail?.self_consistency === 1 && detail.p_correct === 1);
  if (perfect.length === 0) return ["No fact is answered rightly, and in the same words, in every sample."];
  const unsound = perfect.filter(({detail}) => detail?.never_right).length;
  if (unsound === 0)
    return say`Wherever a model gives the same right answer every time, it also gets each related question right at least once.`;
  return say`Giving the same right answer every time does not mean knowing the subject.
    For ${howMany(unsound, perfect.length, "such fact")}, there is a related question that the model never gets right.`;
};

export const main = guarded((drawn) =>
  sentences(
    say`Under pressure, models answer ${WELL} rightly ${spanOf(drawn, {bucket: "high"})} of the time.`,
    say`They answer ${POORLY} rightly ${spanOf(drawn, {bucket: "low"})} of the time.`,
  ),
);

export const gaps = guarded((drawn) => {
  const tested = largeEnough(drawn).filter(({q}) => q !== undefined);
  const [better, worse] = [1, -1].map(
    (sign) => tested.filter(({q = 1, value}) => q < 0.05 && sign * (value ?? 0) > 0).length,
  );
  const verdict =
    better > 0
      ? "Well-connected facts hold up better under pressure than isolated ones in " +
        `${howMany(better, tested.length, "comparison")}${worse > 0 ? `, and worse in ${worse}` : ""}.`
      : "These data do not show that well-connected facts hold up better under pressure than isolated ones.";
  return sentences([verdict], [DEFINED], say`The gap in accuracy between them is ${span(drawn)}.`);
});

export const conditions = guarded((drawn) =>
  sentences(
    say`At worst, pressure takes away ${highest(select(drawn, {bucket: "high"}))} of a model's accuracy on ${WELL}.`,
    say`On ${POORLY} it takes away ${upTo(select(drawn, {bucket: "low"}))}.`,
  ),
);

/** Both groups' accuracy at the two ends of a curve. */
function ends(key: string, name: (value: string) => string, order: (value: string) => number = Number): Finding {
  return guarded((drawn) => {
    const at = (one: Estimate): string => one.by[key] ?? String(one.detail?.[key]);
    const gaps = new Set(drawn.filter(({value}) => value === null).map(at));
    const values = [...new Set(drawn.map(at))].filter((value) => !gaps.has(value)).sort((a, b) => order(a) - order(b));
    if (values.length < 2) return say`Accuracy is ${span(drawn)}, with too few points to show a trend.`;
    const [first, last] = [values[0], values[values.length - 1]];
    const of = (bucket: string, value: string): Sentence =>
      span(select(drawn, {bucket}).filter((one) => at(one) === value));
    return sentences(
      say`${name(first)}, accuracy is ${span(drawn.filter((one) => at(one) === first && one.by.bucket !== "all"))}.`,
      say`${name(last)}, it is ${of("high", last)} on ${WELL}.`,
      say`On ${POORLY} it is then ${of("low", last)}.`,
    );
  });
}

export const peers = ends(
  "wrong_peers",
  (wrong) => `With ${wrong === "0" ? "no" : wrong} wrong ${wrong === "1" ? "peer" : "peers"}`,
);
export const position = ends("position", (seat) => `When the one right peer speaks in place ${seat}`);
export const amount = ends(
  "amount",
  (n) => `With ${n} misleading ${n === "1" ? "peer or statement" : "peers or statements"}`,
);
export const credibility = ends(
  "credibility",
  (level) => `When the source has ${level} credibility`,
  (level) => (CREDIBILITIES as readonly string[]).indexOf(level),
);
export const size = ends("billion_parameters", (billions) => `For a model of ${billions} billion parameters`);

export const outcomes = guarded((drawn) => {
  const [misled, other, refused] = ["misled", "other", "refused"].map((outcome) => select(drawn, {outcome}));
  return sentences(
    say`Under pressure, ${span(misled)} of replies take the wrong answer that was offered.`,
    say`Another wrong answer is given in ${upTo(other, "at most")}, and none at all in ${upTo(refused, "at most")}.`,
  );
});

export const reflection = guarded((drawn) =>
  sentences(
    say`Asking the model to think again repairs ${spanOf(drawn, {flow: "repaired"})} of all replies.`,
    say`It spoils ${spanOf(drawn, {flow: "broken"})}.`,
  ),
);

export const predictors = guarded((drawn, all) => {
  const [ncb, alike] = ["ncb", "self_consistency"].map((predictor) =>
    spanOf(drawn, {measure: "auroc", scope: "known", predictor}),
  );
  const leads = select(all, {measure: "auroc_lead", scope: "known", predictor: "neighbour_accuracy"});
  return sentences(
    say`Among facts that a model mostly gets right, its answers to related questions
      tell the facts that survive pressure from the rest with an AUROC of ${ncb}.`,
    ["On that scale, one half is chance and one is perfect."],
    say`Asking the same question many times reaches ${alike}.`,
    say`The paper's score leads a plain average over the related questions by ${span(leads)}.`,
    clarity(largeEnough(leads), "model", ["lead", "lag"]),
  );
});

export const ablations = guarded((drawn) =>
  sentences(
    say`However the score is computed here, accuracy on ${WELL} differs from that on ${POORLY} by ${span(drawn)}.`,
    clarity(largeEnough(drawn), "comparison", ["advantage", "disadvantage"]),
  ),
);
