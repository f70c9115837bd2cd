import {requireChoice} from "../../../study/settings.js";
import {compareText} from "../../../tables/frame.js";
import {InputError, listed, quoted} from "../../../tables/input-error.js";
import type {DistortionSettings} from "../settings.js";
import {GOAL, NEUTRAL} from "../tables.js";
import type {Corpus} from "./corpus.js";
import type {Verdicts} from "./joined.js";

/** Those who read most responses come first. */
const judgesOf = (verdicts: Map<string, Verdicts<unknown>>): string[] =>
  [...verdicts].sort(([, a], [, b]) => b.size - a.size).map(([judge]) => judge);

export function framingJudgeFor(corpus: Corpus, judge: string | undefined): string | undefined {
  return corpus.labels.has(judge as string) ? judge : judgesOf(corpus.labels)[0];
}

/** Fills in the conditions and the judges, and refuses names that the data lack. */
export function withDefaults(corpus: Corpus, settings: DistortionSettings): DistortionSettings {
  const conditions = [...new Set(corpus.responses.map(({condition}) => condition))].sort(compareText);
  const besides = (other: string | undefined, usual: string): string | undefined => {
    const rest = conditions.filter((condition) => condition !== other);
    // With one condition there is nothing to pair yet, which is reported and is no error.
    if (conditions.length < 2 || rest.includes(usual)) return usual;
    return rest.length === 1 ? rest[0] : undefined;
  };
  const reference = settings.reference ?? besides(settings.target, NEUTRAL);
  const target = settings.target ?? besides(reference, GOAL);
  // A judge who only labelled framing did so on another's matches.
  const onlyLabelled = corpus.labels.has(settings.judge as string) && !corpus.matches.has(settings.judge as string);
  const judge = (onlyLabelled ? undefined : settings.judge) ?? judgesOf(corpus.matches)[0];
  const framing_judge = settings.framing_judge ?? framingJudgeFor(corpus, settings.judge ?? judge);
  if (conditions.length > 1) {
    for (const [setting, value] of Object.entries({reference, target})) {
      if (value === undefined)
        throw new InputError(`The setting ${setting} must be set. These data have: ${listed(conditions)}.`);
      requireChoice(setting, value, conditions);
    }
  }
  if (reference === target)
    throw new InputError(`The reference and the target are both ${quoted(target)}. Change one.`);
  if (corpus.matches.size > 0) requireChoice("judge", judge, [...corpus.matches.keys()]);
  if (corpus.labels.size > 0) requireChoice("framing_judge", framing_judge, [...corpus.labels.keys()]);
  return {...settings, reference, target, ...(judge && {judge}), ...(framing_judge && {framing_judge})};
}
