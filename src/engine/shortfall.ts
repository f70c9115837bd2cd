import {sum} from "../stats/vectors.js";
import type {Estimate} from "../study/estimate.js";
import {formatCount} from "../study/format.js";
import type {Outcome} from "../study/protocol.js";

/** One model's responses in an entry that collects. */
export interface ModelRecord {
  name: string;
  revision: string;
  /** What the server called the model. */
  reported: string[];
  /** Whether those names may be different models. */
  isMixed?: boolean;
  /** The dates of the first and the last response. */
  days?: [string, string];
  outcomes: Record<Outcome, number>;
  /** The ids of the first few exchanges of each outcome but `answered`. */
  failures: string[];
  pending: number;
}

const CAUSES = {
  pending: "not collected yet",
  truncated: "cut off",
  unparsable: "unreadable",
  refused: "refused",
  filtered: "blocked by a filter",
} as const;

export function countPending(models: readonly ModelRecord[] = []): number {
  return sum(models.map(({pending}) => pending));
}

/** Says what share of these models' calls gave nothing to analyse, and why. Undefined where all is there. */
export function shortfallOf(models: readonly ModelRecord[], tested?: string): Estimate["shortfall"] {
  const count = (kind: Outcome | "pending"): number =>
    sum(models.map(({outcomes, pending}) => ({...outcomes, pending})[kind]));
  const causes = (Object.keys(CAUSES) as (keyof typeof CAUSES)[]).filter((kind) => count(kind) > 0);
  const missing = sum(causes.map(count));
  const total = missing + count("answered");
  const percent = (100 * missing) / total;
  const share = percent < 1 ? "under 1%" : `${Math.floor(percent + (percent < 99 ? 0.5 : 0))}%`;
  const why = causes.map((kind) => CAUSES[kind]).join(" or ");
  const mixed = models.filter(({isMixed}) => isMixed);
  const clauses = [
    ...(missing > 0
      ? [
          `${formatCount(missing)} of ${formatCount(total)} model replies (${share})${tested ? ` for ${tested}` : ""} are ${why}`,
        ]
      : []),
    ...mixed.map(({name, reported}) => `the replies of ${name} came from ${reported.join(" and ")}`),
  ];
  return clauses.length > 0 ? {text: clauses.join("; "), share: missing / total} : undefined;
}

/** An estimate of one tested model answers for that model's calls and the judges'. Any other answers for all. */
export function withShortfalls(
  estimates: Estimate[],
  models: readonly ModelRecord[],
  tested: readonly string[],
): Estimate[] {
  const ofAll = shortfallOf(models);
  if (!ofAll) return estimates;
  const behind = (model: string): ModelRecord[] => models.filter(({name}) => name === model || !tested.includes(name));
  const ofModel = new Map(
    tested.map((model) => [model, shortfallOf(behind(model), tested.length > 1 ? model : undefined)]),
  );
  return estimates.map((one) => {
    const named = Object.values(one.by).filter((key) => ofModel.has(key));
    const shortfall = named.length === 1 ? ofModel.get(named[0]) : ofAll;
    return shortfall ? {...one, shortfall} : one;
  });
}
