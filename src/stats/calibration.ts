export const BINS = 10;

/** Bins are closed on the right: (0, 0.1] is bin 0 and (0.9, 1] is bin 9. */
export const binOf = (confidence: number): number => Math.max(0, Math.ceil(confidence * BINS) - 1);

/** Σ over bins of (bin size / n) · |accuracy − mean confidence|. */
export function calibrationError(correct: ArrayLike<number>, confidence: ArrayLike<number>): number {
  const gaps = new Float64Array(BINS);
  for (let i = 0; i < correct.length; i++) gaps[binOf(confidence[i])] += correct[i] - confidence[i];
  return gaps.reduce((total, gap) => total + Math.abs(gap), 0) / correct.length;
}

/** A distribution over options, as log-probabilities less their largest. An impossible option is left out. */
export interface Distribution {
  logits: number[];
  /** The right option's, if it is possible. */
  right?: number;
}

/** The largest probability of q ∝ p^(1/T). */
export function confidenceAt({logits}: Distribution, temperature: number): number {
  let total = 0;
  for (let i = 0; i < logits.length; i++) total += Math.exp(logits[i] / temperature);
  return 1 / total;
}

/** Where a model is always right, or no better than chance, the best temperature is 0 or infinite. */
export const TEMPERATURE_LIMITS = [0.01, 100] as const;

/** The first two derivatives of the right options' negative log-likelihood, with respect to 1/T. */
function derivatives(distributions: readonly Distribution[], sharpness: number): {slope: number; curvature: number} {
  let slope = 0;
  let curvature = 0;
  for (const {logits, right} of distributions) {
    let total = 0;
    let first = 0;
    let second = 0;
    for (let i = 0; i < logits.length; i++) {
      const weight = Math.exp(sharpness * logits[i]);
      total += weight;
      first += weight * logits[i];
      second += weight * logits[i] * logits[i];
    }
    slope += first / total - (right as number);
    curvature += second / total - (first / total) ** 2;
  }
  return {slope, curvature};
}

/** Maximises the right options' likelihood, which has one peak in 1/T, by Newton's method within a bracket. */
export function fitTemperature(distributions: readonly Distribution[]): number {
  const usable = distributions.filter(({right, logits}) => right !== undefined && logits.length > 1);
  if (usable.length === 0) return Number.NaN;
  const [coldest, hottest] = TEMPERATURE_LIMITS;
  let [lo, hi, sharpness] = [1 / hottest, 1 / coldest, 1];
  if (derivatives(usable, lo).slope >= 0) return hottest;
  if (derivatives(usable, hi).slope <= 0) return coldest;
  for (let step = 0; step < 100; step++) {
    const {slope, curvature} = derivatives(usable, sharpness);
    if (slope > 0) hi = sharpness;
    else lo = sharpness;
    const newton = sharpness - slope / curvature;
    if (Math.abs(newton - sharpness) < 1e-10 * sharpness) break;
    sharpness = newton > lo && newton < hi ? newton : Math.sqrt(lo * hi);
  }
  return 1 / sharpness;
}
