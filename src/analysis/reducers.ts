import * as z from "zod";

/** How an item's repeats become one value. */
export const reducerSchema = z
  .string()
  .regex(/^(mean|any|all|majority|pass@[1-9]\d*)$/, "use mean, any, all, majority or pass@k, such as pass@3");

export interface Reducer {
  /** Takes the total and the number of an item's repeats. It gives NaN for fewer than `fewest`. */
  reduce(total: number, count: number): number;
  fewest: number;
}

const MEAN: Reducer = {reduce: (total, count) => total / count, fewest: 1};

/** All but `mean` are for outcomes of 0 or 1. */
export function reducerOf(name: string): Reducer {
  const from = (fewest: number, reduce: Reducer["reduce"]): Reducer => ({
    reduce: (total, count) => (count < fewest ? Number.NaN : reduce(total, count)),
    fewest,
  });
  if (name === "mean") return MEAN;
  if (name === "any") return from(1, (total) => Number(total > 0));
  if (name === "all") return from(1, (total, count) => Number(total === count));
  if (name === "majority") return from(1, (total, count) => Number(2 * total > count));
  const k = Number(name.slice("pass@".length));
  // The chance that k repeats, drawn without replacement, hold a success (Chen and others, 2021).
  return from(k, (total, count) => {
    let allFail = 1;
    for (let drawn = 0; drawn < k && allFail > 0; drawn++) allFail *= (count - total - drawn) / (count - drawn);
    return 1 - allFail;
  });
}

/** The same in SQL, as an aggregate of `value`. */
export function reducerSql(name: string): string {
  const plain = {mean: "avg(value)", any: "max(value)", all: "min(value)", majority: "(avg(value) > 0.5)::DOUBLE"};
  if (Object.hasOwn(plain, name)) return plain[name as keyof typeof plain];
  const k = Number(name.slice("pass@".length));
  const fails = Array.from(
    {length: k},
    (_, drawn) => `greatest(0, count(value) - sum(value) - ${drawn}) / (count(value) - ${drawn})`,
  );
  return `CASE WHEN count(value) >= ${k} THEN 1 - ${fails.join(" * ")} END`;
}
