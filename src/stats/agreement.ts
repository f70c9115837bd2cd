import {ratio} from "./vectors.js";

/**
 * How two raters agree, from their square table of counts, given row by row. `byChance` is the agreement of two who
 * chose at random at the same rates. Cohen's kappa is undefined (NaN) where both always chose one and the same class.
 */
export function raterAgreement(counts: ArrayLike<number>): {agreement: number; byChance: number; kappa: number} {
  const classes = Math.sqrt(counts.length);
  let [total, same, products] = [0, 0, 0];
  for (let a = 0; a < classes; a++) {
    let [first, second] = [0, 0];
    for (let b = 0; b < classes; b++) {
      first += counts[a * classes + b];
      second += counts[b * classes + a];
    }
    total += first;
    same += counts[a * classes + a];
    products += first * second;
  }
  const kappa = ratio(same * total - products, total * total - products);
  return {agreement: same / total, byChance: products / (total * total), kappa};
}
