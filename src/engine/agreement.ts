import {addressOf, type Estimate} from "../study/estimate.js";

export interface Agreement {
  total: number;
  /** Estimates that only one side has, or whose numbers differ. */
  differing: Estimate[];
}

/** Browsers may differ from Node in the last digit of a logarithm. */
const TOLERANCE = 1e-9;

function same(a: number | null | undefined, b: number | null | undefined): boolean {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  return Math.abs(a - b) <= TOLERANCE * Math.max(1, Math.abs(a));
}

export function agreementOf(built: readonly Estimate[], recomputed: readonly Estimate[]): Agreement {
  const unmatched = new Map(built.map((one) => [addressOf(one), one]));
  const differing = recomputed.filter((one) => {
    const address = addressOf(one);
    const twin = unmatched.get(address);
    unmatched.delete(address);
    return !twin || (["value", "lo", "hi", "n", "p", "q"] as const).some((field) => !same(one[field], twin[field]));
  });
  return {total: recomputed.length + unmatched.size, differing: [...differing, ...unmatched.values()]};
}
