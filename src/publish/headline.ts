import type {Estimate} from "../study/estimate.js";
import type {Sentence} from "../study/sentence.js";
import type {Study} from "../study/study.js";
import {InputError, quoted} from "../tables/input-error.js";
import {findEstimate} from "./claims/judge.js";

/** Puts estimates in an author's own words. `{mean: model=a, condition=doubt}` names one by its measure and keys. */
export function fillHeadline(text: string, study: Study, estimates: readonly Estimate[]): Sentence {
  return text.split(/\{([^{}]*)\}/).map((part, place) => {
    if (place % 2 === 0) return part;
    const [, measure, keys = ""] = /^\s*([^:]*?)\s*(?::(.*))?$/s.exec(part) as RegExpExecArray;
    const pairs = keys.split(/,(?=[^,]*=)/).filter((pair) => pair.trim() !== "");
    const by = pairs.map((pair) => {
      const [, key, value] = /^\s*([^=]+?)\s*=\s*(.*?)\s*$/s.exec(pair) ?? [];
      if (key === undefined) throw new InputError(`In the headline, write ${quoted(pair.trim())} as key=value.`);
      return [key, value];
    });
    const found = findEstimate(study, estimates, measure, Object.fromEntries(by));
    if (found.value === null) throw new InputError(`The headline's {${part}} is undefined, because ${found.reason}.`);
    return found;
  });
}
