import {UNCHANGED} from "../engine/specification-curve.js";
import {type Estimate, keyOf, type Measure, measureOf, remarksOn} from "../study/estimate.js";
import type {Channel} from "../study/figure.js";
import {formatCount, formatInterval, formatP, formatValue} from "../study/format.js";
import type {Settings, Study, Terms} from "../study/study.js";

/** Estimates that a channel gives the same label. */
export interface Group {
  label: string;
  estimates: Estimate[];
}

/** A study's estimates in its readers' words. */
export class Wording {
  private readonly terms: Terms;

  constructor(
    readonly study: Study,
    settings: Settings,
  ) {
    const measure = Object.fromEntries(Object.entries(study.measures).map(([name, {label}]) => [name, label]));
    this.terms = {measure, change: {[UNCHANGED]: UNCHANGED}, ...study.terms(settings)};
  }

  measureOf(estimate: Pick<Estimate, "measure" | "format">): Measure {
    return measureOf(this.study.measures, estimate);
  }

  term(key: string, value: string): string {
    const known = this.terms[key] ?? {};
    return Object.hasOwn(known, value) ? known[value] : value;
  }

  label(estimate: Estimate, channel: Channel = []): string {
    const words = [channel].flat().flatMap((key) => {
      const value = keyOf(estimate, key);
      return value === undefined ? [] : this.term(key, value);
    });
    return words.join(" · ");
  }

  /** The values of a key that the study has an order for. */
  orderOf(key: string): readonly string[] {
    return this.study.order?.[key] ?? Object.keys(this.terms[key] ?? {});
  }

  /** In the order of the study's terms, where it has them, and otherwise as they come. */
  groups(estimates: readonly Estimate[], channel: Channel = []): Group[] {
    const ranks = [channel].flat().map((key) => {
      const order = new Set([...this.orderOf(key), ...estimates.map((one) => keyOf(one, key))]);
      const rank = new Map([...order].map((value, index) => [value, index]));
      return (one: Estimate): number => rank.get(keyOf(one, key)) as number;
    });
    const groups = new Map<string, Group>();
    for (const one of estimates) {
      const label = this.label(one, channel);
      if (!groups.has(label)) groups.set(label, {label, estimates: []});
      groups.get(label)?.estimates.push(one);
    }
    return [...groups.values()].sort(
      ({estimates: [a]}, {estimates: [b]}) => ranks.map((rank) => rank(a) - rank(b)).find(Boolean) ?? 0,
    );
  }

  labels(estimates: readonly Estimate[], channel?: Channel): string[] {
    return this.groups(estimates, channel).map(({label}) => label);
  }

  /** "model-a · Main · Fixed rule" */
  keys(estimate: Estimate): string {
    const words = Object.entries(estimate.by).map(([key, value]) => this.term(key, value));
    return [...new Set(words)].filter(Boolean).join(" · ");
  }

  /** "Gain · model-a · Main · Fixed rule" */
  name(estimate: Estimate): string {
    return [this.measureOf(estimate).label, this.keys(estimate)].filter(Boolean).join(" · ");
  }

  value(estimate: Estimate): string {
    return formatValue(estimate.value, this.measureOf(estimate));
  }

  /** "+11.65% [+4.90, +17.90]" */
  valueAndInterval(estimate: Estimate): string {
    return `${this.value(estimate)} ${formatInterval(estimate, this.measureOf(estimate))}`.trim();
  }

  /** "n = 1,256 records; p = 0.012" */
  support(estimate: Estimate): string {
    const {n, reason} = estimate;
    const count = `n = ${formatCount(n)} ${this.measureOf(estimate).counts}`;
    return [count, formatP(estimate), reason && `undefined because ${reason}`, remarksOn(estimate)]
      .filter(Boolean)
      .join("; ");
  }

  /** All of it in one line, for a screen reader. */
  describe(estimate: Estimate): string {
    return `${this.name(estimate)}: ${this.valueAndInterval(estimate)}, ${this.support(estimate)}`;
  }
}
