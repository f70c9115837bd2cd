import {addressOf, type Estimate, type Keys} from "../../src/study/estimate.js";
import type {Chance, World} from "./world.js";

/** A value that a generated manuscript prints, with the truth about it. */
export interface Spot {
  /** Absent for a number that is no estimate of the project's. */
  estimate?: Estimate;
  /** In the units that it is printed in, with the sign that it is printed with. */
  amount: number;
  digits: number;
  /** From the estimate's own units to those. */
  scale: number;
  isSigned: boolean;
  unit: "" | "percent" | "points";
  /** Counts from 1. In prose it is 0. */
  table: number;
}

export interface Look {
  digits?: number;
  unit?: Spot["unit"];
  /** As 0.612 and not 61.2. */
  isShare?: boolean;
  /** With no sign, because a word gives the direction. */
  isSize?: boolean;
}

/** A style writes a whole manuscript. Its numbers are placeholders until `printed` fills them in. */
export type Style = {ending: "tex" | "md"; write(writer: Writer): string};

export const PLACEHOLDER = /⟦(\d+)⟧/g;

/** What a style writes with: the paper's names for the levels, and numbers whose truth is recorded. */
export class Writer {
  readonly spots: Spot[] = [];
  readonly models: string[];
  readonly conditions: string[];
  readonly baseline: string;
  readonly treatments: string[];
  readonly datasets: string[];
  readonly outcome: string;
  private readonly estimates: Map<string, Estimate>;
  private tables = 0;
  private isInTable = false;

  constructor(
    private readonly world: World,
    readonly chance: Chance,
  ) {
    const {models, conditions, datasets, outcome} = world.cast;
    [this.models, this.conditions, this.datasets] = [models, conditions, datasets].map(Object.values);
    [this.baseline, ...this.treatments] = this.conditions;
    this.outcome = outcome;
    this.estimates = new Map(world.analysis.estimates.map((one) => [addressOf(one), one]));
  }

  /** The mean at the levels that have these names. "length" names the second outcome. */
  mean(...names: string[]): Estimate {
    return this.find("mean", this.keysOf(names));
  }

  /** The difference from the baseline condition. */
  change(...names: string[]): Estimate {
    return this.find("difference", {
      ...this.keysOf(names),
      contrast: "condition",
      against: this.keysOf([this.baseline]).condition,
    });
  }

  /** A later model less an earlier one. */
  lead(model: string, earlier: string, ...names: string[]): Estimate {
    return this.find("difference", {
      ...this.keysOf([model, ...names]),
      contrast: "model",
      against: this.keysOf([earlier]).model,
    });
  }

  value(estimate: Estimate, {isShare, isSize, unit = "", digits = isShare ? 3 : 1}: Look = {}): string {
    const size = estimate.by.outcome === "length" || isShare ? 1 : 100;
    const scale = isSize && (estimate.value as number) < 0 ? -size : size;
    const isSigned = estimate.measure === "difference" && !isSize;
    return this.add({estimate, amount: (estimate.value as number) * scale, digits, scale, isSigned, unit});
  }

  percent = (estimate: Estimate): string => this.value(estimate, {unit: "percent"});
  points = (estimate: Estimate): string => this.value(estimate, {unit: "points", isSize: true});

  /** A number that looks like a result, but is not in the project. */
  foreign(unit: Spot["unit"] = ""): string {
    return this.add({amount: 20 + this.chance.below(750) / 10, digits: 1, scale: 1, isSigned: false, unit});
  }

  ends({lo, hi}: Estimate, digits = 1, scale = 100): string[] {
    return [lo, hi].map((end) => ((end as number) * scale).toFixed(digits));
  }

  half = ({lo, hi}: Estimate): string => (50 * ((hi as number) - (lo as number))).toFixed(1);
  stars = ({q = 1}: Estimate): string => "*".repeat([0.05, 0.01, 0.001].filter((level) => q < level).length);
  /** One of two words, by the sign of a difference. */
  way = ({value}: Estimate, down: string, up: string): string => ((value as number) < 0 ? down : up);

  table(write: () => string): string {
    [this.tables, this.isInTable] = [this.tables + 1, true];
    const text = write();
    this.isInTable = false;
    return text;
  }

  private add(spot: Omit<Spot, "table">): string {
    return `⟦${this.spots.push({...spot, table: this.isInTable ? this.tables : 0}) - 1}⟧`;
  }

  private keysOf(names: readonly string[]): Keys {
    const {models, conditions, datasets} = this.world.cast;
    const levels = Object.entries({model: models, condition: conditions, dataset: datasets}).flatMap(([key, labels]) =>
      Object.entries(labels).flatMap(([level, label]) => (names.includes(label) ? [[key, level]] : [])),
    );
    return {outcome: names.includes("length") ? "length" : "correct", ...Object.fromEntries(levels)};
  }

  private find(measure: string, by: Keys): Estimate {
    return this.estimates.get(addressOf({measure, by})) as Estimate;
  }
}

export function printed({amount, digits, isSigned, unit}: Spot, ending: Style["ending"]): string {
  const size = amount.toFixed(digits);
  return (
    (isSigned && amount > 0 ? `+${size}` : size) +
    {"": "", percent: ending === "tex" ? "\\%" : "%", points: " points"}[unit]
  );
}

export const row = (...cells: (string | string[])[]): string => `${cells.flat().join(" & ")} \\\\`;
export const pipes = (...cells: (string | string[])[]): string => `| ${cells.flat().join(" | ")} |`;
export const lines = (...parts: (string | string[])[]): string => parts.flat().join("\n");

/** A float with booktabs' rules, unless the rows bring their own. */
export function float(caption: string, head: string | string[], ...body: (string | string[])[]): string {
  return lines(
    "\\begin{table}[t]\\centering",
    `\\caption{${caption}}`,
    "\\begin{tabular}{l*{20}{c}}\\toprule",
    head,
    "\\midrule",
    ...body,
    "\\bottomrule\\end{tabular}\\end{table}",
    "",
  );
}

export const article = (preamble: string, ...body: (string | string[])[]): string =>
  lines(
    "\\documentclass{article}",
    "\\usepackage{booktabs,graphicx}",
    preamble,
    "\\begin{document}",
    ...body,
    "\\end{document}",
    "",
  );
