/** Corrections for many tests. An undefined p-value (NaN) stays undefined and does not count as a test. */

function ascendingOrder(p: readonly number[]): number[] {
  return p.flatMap((value, index) => (Number.isNaN(value) ? [] : index)).sort((a, b) => p[a] - p[b]);
}

/** Benjamini and Hochberg's q-values, which bound the false discovery rate; R's `p.adjust(p, "BH")`. */
export function benjaminiHochberg(p: readonly number[]): number[] {
  const order = ascendingOrder(p);
  const adjusted = [...p];
  let least = 1;
  for (let rank = order.length; rank >= 1; rank--) {
    least = Math.min(least, (order.length * p[order[rank - 1]]) / rank);
    adjusted[order[rank - 1]] = least;
  }
  return adjusted;
}

/** Holm's step-down adjustment, which bounds the family-wise error rate; R's `p.adjust(p, "holm")`. */
export function holm(p: readonly number[]): number[] {
  const order = ascendingOrder(p);
  const adjusted = [...p];
  let most = 0;
  order.forEach((test, smaller) => {
    most = Math.max(most, Math.min(1, (order.length - smaller) * p[test]));
    adjusted[test] = most;
  });
  return adjusted;
}
