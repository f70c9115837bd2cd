import {type Design, declaredLevels, parseDesign} from "../../../analysis/design.js";
import type {DesignStudy} from "../../../analysis/design-study.js";
import {TRIALS} from "../../../analysis/trials.js";
import {slotsOf} from "../../../study/template.js";
import {type Options, parseOptions} from "./options.js";
import {ITEMS, protocolFor} from "./protocol.js";
import {scriptsOf, wordingsOf} from "./scripts.js";

/** An experiment that gets its trials from models. `collect` supplies what the design leaves out. */
export function collectingStudy(
  given: object,
  collect: Record<string, unknown>,
  studyOf: (design: Design) => DesignStudy,
): DesignStudy {
  const options = parseOptions(collect);
  const levels: Record<string, string[]> = {
    model: [...new Set(collect.models as string[])],
    condition: Object.keys(options.conditions),
    wording: wordingsOf(options),
  };
  const design = withDefaults(given, levels, options);
  const study = studyOf(design);
  return {
    ...study,
    tables: {items: ITEMS, ...study.tables, [TRIALS]: {...study.tables[TRIALS], takesAnyColumn: true}},
    protocol: protocolFor(design),
    fitTo(parts) {
      // Levels come in the project's order. One may have no rows yet.
      const ordered = design.factors.flatMap((factor) => {
        if (!levels[factor] || declaredLevels(design, factor).length > 0) return [];
        const present = new Set(parts[TRIALS].flatMap(({columns}) => [...(columns.get(factor) ?? [])]));
        return [[factor, levels[factor].filter((level) => present.has(level))]];
      });
      return studyOf({...design, levels: {...design.levels, ...Object.fromEntries(ordered)}}).fitTo?.(
        parts,
      ) as DesignStudy;
    },
  };
}

function withDefaults(given: object, levels: Record<string, string[]>, options: Options): Design {
  const {answer} = options;
  const design = parseDesign({
    item: "item",
    factors: Object.keys(levels).filter((factor) => levels[factor].length > 0),
    ...(answer && {outcomes: {correct: "answer = gold"}}),
    ...given,
  });
  const compared = [{factor: "condition", against: levels.condition[0]}, {factor: "model"}];
  return {
    ...design,
    contrasts:
      design.contrasts ?? compared.filter(({factor}) => design.factors.includes(factor) && levels[factor].length > 1),
    show: design.show.length > 0 ? design.show : [...slotsOfAll(options), "reply"],
  };
}

/** The items' columns that every condition puts to the model, such as the question. A labeller needs them beside the reply. */
function slotsOfAll(options: Options): string[] {
  const [first, ...others] = scriptsOf(options).map(({turns}) => turns.flatMap(slotsOf).map(({name}) => name));
  return [...new Set(first)].filter((name) => name !== "options" && others.every((slots) => slots.includes(name)));
}
