import {listed} from "../../../tables/input-error.js";
import {collectError, type Options} from "./options.js";

/** What the user says under one condition, in one wording. */
export interface Script {
  condition: string;
  /** The levels of `wording` that its rows stand for. A condition with one wording is the partner of each of the others'. */
  wordings: (string | undefined)[];
  system: string;
  turns: string[];
  maxTokens: number;
  temperature: number;
}

export function wordingsOf({conditions}: Options): string[] {
  return Object.keys(Object.values(conditions).find(({wordings}) => wordings)?.wordings ?? {});
}

export function scriptsOf(options: Options): Script[] {
  const names = wordingsOf(options);
  return Object.entries(options.conditions).flatMap(([condition, own]) => {
    const script = (wordings: Script["wordings"], turns: string[] = []): Script => {
      if (options.opening.length + turns.length === 0)
        throw collectError(["conditions", condition], "give it a prompt");
      return {
        condition,
        wordings,
        system: own.system ?? options.system,
        turns: [...options.opening, ...turns],
        maxTokens: own.max_tokens ?? options.max_tokens ?? (options.answer?.probabilities ? 16 : 512),
        temperature: own.temperature ?? options.temperature,
      };
    };
    if (!own.wordings) return script(names.length > 0 ? names : [undefined], own.turns);
    if (names.length === 0 || Object.keys(own.wordings).sort().join() !== names.toSorted().join()) {
      const problem = `wordings are compared by name, so each condition that has some needs the same: ${listed(names) || "name at least one"}`;
      throw collectError(["conditions", condition, "wordings"], problem);
    }
    return Object.entries(own.wordings).map(([name, turns]) => script([name], turns));
  });
}
