import type {Entry} from "../engine/entry.js";
import {type Estimate, shortfallSentence} from "../study/estimate.js";
import {type Sentence, sentences} from "../study/sentence.js";
import type {Study} from "../study/study.js";
import {InputError, isInputError, quoted} from "../tables/input-error.js";
import {findEstimate} from "./claims/judge.js";

/** The entry's `headline`, if it has one, with an estimate in each slot such as `{mean: model=a, condition=doubt}`. */
export function authorsHeadline(
  study: Study,
  {name, headline}: Pick<Entry, "name" | "headline">,
  estimates: readonly Estimate[],
): Sentence | undefined {
  if (headline === undefined) return undefined;
  const filled = headline.split(/\{([^{}]*)\}/).map((part, place) => {
    try {
      return place % 2 === 0 ? part : estimateIn(part, study, estimates);
    } catch (error) {
      throw isInputError(error)
        ? new InputError(`The headline of ${name} cannot have {${part}}. ${error.message}`)
        : error;
    }
  });
  const shortfall = shortfallSentence(filled.filter((part) => typeof part !== "string"));
  return sentences(filled, shortfall !== "" && [shortfall]);
}

function estimateIn(slot: string, study: Study, estimates: readonly Estimate[]): Estimate {
  const [measure, keys = ""] = slot.split(/:(.*)/s);
  // A level may hold a comma, so only one that leads to another key ends it.
  const pairs = keys.split(/,(?=[^,]*=)/).filter((pair) => pair.trim() !== "");
  const by = pairs.map((pair) => {
    if (!pair.includes("=")) throw new InputError(`Write ${quoted(pair.trim())} as key=value.`);
    return pair.split(/=(.*)/s, 2).map((side) => side.trim());
  });
  const found = findEstimate(study, estimates, measure.trim(), Object.fromEntries(by));
  if (found.value === null) throw new InputError(`It is undefined, because ${found.reason}.`);
  return found;
}
