import type {Clustering, Replicates, Totalled} from "./bootstrap.js";
import {multiply} from "./vectors.js";

/** Pearson's r in every resample; undefined where either side is constant. `ones` is a column of ones. */
export function correlation(
  clustering: Clustering,
  ones: Float64Array,
  a: Float64Array,
  b: Float64Array,
): Totalled<Replicates> {
  return {
    clustering,
    columns: [ones, a, b, multiply(a, a), multiply(b, b), multiply(a, b)],
    finish: ([n, sumA, sumB, sumAA, sumBB, sumAB]) => {
      const r = new Float64Array(n.length);
      for (let i = 0; i < n.length; i++) {
        const squaresA = sumAA[i] - (sumA[i] * sumA[i]) / n[i];
        const squaresB = sumBB[i] - (sumB[i] * sumB[i]) / n[i];
        const products = sumAB[i] - (sumA[i] * sumB[i]) / n[i];
        r[i] = squaresA > 1e-12 && squaresB > 1e-12 ? products / Math.sqrt(squaresA * squaresB) : Number.NaN;
      }
      return r;
    },
  };
}
