import {type Estimate, select} from "../study/estimate.js";
import {columnWords} from "../study/format.js";
import {groupBy} from "../study/group.js";
import {highest, howMany, largest, lowest, ranked, type Sentence, say, sideOf} from "../study/sentence.js";
import {isSignificant} from "./comparisons.js";
import {type Design, declaredLevels, groupingColumns, outcomeLabel} from "./design.js";

const FRAGILE = " This conclusion depends on the missing outcomes";

/** Sentences about one outcome of a design, in the author's words for its levels. */
export class Findings {
  readonly label: string;

  constructor(
    private readonly design: Design,
    private readonly outcome: string,
  ) {
    const label = outcomeLabel(design, outcome);
    // A bare name such as "correct" does not read as the subject of a sentence.
    this.label = design.outcomes[outcome].label ? label : `“${label}”`;
  }

  table(drawn: Estimate[], all: readonly Estimate[]): Sentence {
    const lacking = ranked(select(all, {measure: "missing", ...this.only(this.design.factors)})).at(-1);
    const gaps =
      lacking && lacking.value >= 0.05
        ? say` It is missing from as many as ${lacking} of the rows, for ${this.place(lacking)}.`
        : [];
    return [...this.extremes(drawn), ...gaps];
  }

  extremes(drawn: Estimate[]): Sentence {
    const [least, most] = [lowest(drawn), highest(drawn)];
    if (least.value === most.value)
      return say`${this.label} is ${most}${ranked(drawn).length > 1 ? " everywhere" : ""}.`;
    return say`${this.label} is highest for ${this.place(most)}, at ${most}, and lowest for ${this.place(least)}, at ${least}.`;
  }

  contrast(factor: string, drawn: Estimate[], all: readonly Estimate[], {isBrief = false} = {}): Sentence {
    const pooled = ranked(select(all, {measure: "difference", contrast: factor, ...this.only([factor])}));
    const tested = pooled.length > 0 ? pooled : ranked(drawn);
    const clear = tested.filter(isSignificant);
    const lead = largest(clear.length > 0 ? clear : tested);
    const others = this.design.factors.filter(
      (name) => name !== factor && !(name in lead.by) && this.levels(name).length > 1,
    );
    const averaged = others.length > 0 ? `, averaged over every ${others.map(columnWords).join(" and ")}` : "";
    const pair = `${this.place(lead)} than for ${this.term(factor, lead.by.against)}`;
    const opening =
      lead.value === 0
        ? say`${this.label} is no different for ${pair}${averaged}.`
        : say`${this.label} is ${direction(lead)} for ${pair}: the difference is ${lead}${averaged}.`;
    const fragility = this.fragility(lead, all);
    const details = isBrief
      ? say`${fragility.length > 0 ? `${FRAGILE}.` : ""}`
      : [...(clear.length > 0 ? [] : this.power(lead, all)), ...this.opposites(lead, all), ...fragility];
    return say`${opening} ${verdict(clear.length, tested.length)}${details}`;
  }

  ranks(factor: string, drawn: Estimate[]): Sentence {
    const sorted = ranked(drawn);
    const first = this.term(factor, sorted[0].by[factor]);
    const rivals = sorted.filter(({lo}) => lo === 1).length - 1;
    if (rivals === 0) return say`${first} ranks first, and the tests set it apart from all the others.`;
    return say`${first} ranks first by its mean, but ${howMany(rivals, sorted.length - 1, "other")} could be first as well.`;
  }

  breakdown(name: string, drawn: Estimate[]): Sentence {
    const lead = largest(ranked(drawn));
    const {contrast, against} = lead.by;
    const alike = ranked(select(drawn, {[contrast]: lead.by[contrast], against}));
    const pair = `${this.term(contrast, lead.by[contrast])} and ${this.term(contrast, against)}`;
    const [least, most] = [alike[0], alike[alike.length - 1]];
    const at = (one: Estimate): Sentence => say`${one} in ${this.term(name, one.by[name])}`;
    return least === most
      ? say`The difference between ${pair} is ${at(most)}.`
      : say`The difference between ${pair} runs from ${at(least)} to ${at(most)}.`;
  }

  interaction(drawn: Estimate[]): Sentence {
    const tested = ranked(drawn);
    const clear = tested.filter(isSignificant);
    const lead = largest(clear.length > 0 ? clear : tested);
    const {contrast, against, across, across_against} = lead.by;
    const effect = `${this.term(contrast, lead.by[contrast])} against ${this.term(contrast, against)}`;
    const between = `${this.term(across, lead.by[across])} and ${this.term(across, across_against)}`;
    const depends = `effect of the ${columnWords(contrast)} depends on the ${columnWords(across)}`;
    const example = say`That of ${effect} differs by ${lead} between ${between}`;
    return clear.length > 0
      ? say`The ${depends}. ${example}.`
      : say`These data do not show that the ${depends}. ${example}, which chance could explain.`;
  }

  repeats(drawn: Estimate[]): Sentence {
    const total = (measure: string): number => select(drawn, {measure}).reduce((sum, {value}) => sum + (value ?? 0), 0);
    return total("variance_between") >= total("variance_within")
      ? say`${this.label} varies at least as much between items as among one item's repeats,
        so more items would narrow the intervals more than further repeats.`
      : say`${this.label} varies more among one item's repeats than between items, so further repeats would still narrow the intervals.`;
  }

  /** Selects this outcome's estimates that name these factors and breakdowns, and no other. */
  only(named: readonly string[]): Record<string, string | boolean> {
    return {
      outcome: this.outcome,
      ...Object.fromEntries(groupingColumns(this.design).map((name) => [name, named.includes(name)])),
    };
  }

  private power(lead: Estimate, all: readonly Estimate[]): Sentence {
    const [least] = this.alike(lead, all, "detectable_difference");
    return least?.value ? say` This sample would reliably detect a difference of ${least} or more.` : [];
  }

  /** Where a pooled difference hides two that point opposite ways, each by more than chance would explain. */
  private opposites(lead: Estimate, all: readonly Estimate[]): Sentence {
    const {contrast} = lead.by;
    const pooled = [lead, ...select(all, {measure: "difference", contrast, ...this.only([contrast])})];
    for (const name of groupingColumns(this.design)
      .toReversed()
      .filter((one) => !(one in lead.by))) {
      const parts = select(all, {measure: "difference", contrast, ...this.only([contrast, name])});
      const pairOf = ({by}: Estimate): string => JSON.stringify([by[contrast], by.against]);
      const clear = groupBy(ranked(parts).filter(sideOf), pairOf);
      for (const one of pooled) {
        const {by} = one;
        const own = select(clear.get(pairOf(one)) ?? [], by);
        const [down, up] = [lowest(own), highest(own)];
        if (sideOf(down) >= 0 || sideOf(up) <= 0) continue;
        const pair =
          by === lead.by
            ? "That difference"
            : `The difference between ${this.term(contrast, by[contrast])} and ${this.term(contrast, by.against)}`;
        return say` ${pair} hides opposite ones: ${up} for ${this.term(name, up.by[name])} and ${down} for ${this.term(name, down.by[name])}.`;
      }
    }
    return [];
  }

  private fragility(lead: Estimate, all: readonly Estimate[]): Sentence {
    const other = this.alike(lead, all, "bounded_difference").find((one) => conclusionOf(one) !== conclusionOf(lead));
    if (!other) return [];
    return say`${FRAGILE}: if each had the ${other.by.missing} possible value,
      the difference would be ${other}, which chance could ${isSignificant(other) ? "not " : ""}explain.`;
  }

  private alike({by}: Estimate, all: readonly Estimate[], measure: string): Estimate[] {
    return select(all, {...this.only([]), ...by, measure});
  }

  levels(column: string): string[] {
    return this.design.found?.levels[column] ?? [];
  }

  /** The author's name for a level. */
  name(column: string, level = this.levels(column)[0]): string {
    return declaredLevels(this.design, column).find(([known]) => known === level)?.[1] ?? level;
  }

  /** The same in a sentence, where a bare number means nothing without its column's name. */
  term(column: string, level: string): string {
    const name = this.name(column, level);
    return /^-?[\d.]+$/.test(name) ? `${columnWords(column)} ${name}` : name;
  }

  place({by}: Estimate): string {
    const named = groupingColumns(this.design).filter((name) => name in by);
    const varying = named.filter((name) => this.levels(name).length > 1);
    return (varying.length > 0 ? varying : named).map((name) => this.term(name, by[name])).join(" with ");
  }
}

export const direction = ({value}: Estimate): string => ((value ?? 0) > 0 ? "higher" : "lower");

/** −1 or 1 for a difference whose test chance would not explain, and otherwise 0. */
export const conclusionOf = (one: Estimate): number => (isSignificant(one) ? sideOf(one) : 0);

function verdict(clear: number, tested: number): string {
  if (clear === 0) return `Chance could explain ${tested === 1 ? "that" : "that, and each of the other differences"}.`;
  if (tested === 1) return "That is more than chance would explain.";
  const which = `${howMany(clear, tested, "difference")} ${clear === 1 ? "is" : "are"}`;
  return `After allowing for the number of comparisons, ${which} more than chance would explain.`;
}
