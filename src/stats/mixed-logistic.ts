import type {Factor} from "./factor.js";
import {clamp} from "./vectors.js";

/** The priors of statsmodels' BinomialBayesMixedGLM: fixed effects N(0, 2²), each log standard deviation N(0, 1). */
const FIXED_PRECISION = 1 / 4;

/** The positive half of the 8-point Gauss–Hermite rule for a standard normal. */
const NODES = [0.5390798113513751, 1.636519042435108, 2.802485861287542, 4.144547186125894];
const WEIGHTS = [0.3730122576790775, 0.117239907661759, 0.009635220120788263, 0.0001126145383753679];

const MAX_STEPS = 1000;
const BOLD_STEPS = 40;
const SWEEPS_PER_STEP = 2;
const TOLERANCE = 1e-4;

/** Coefficients of which each row has at most one (code −1 for none), with independent normal posteriors. */
interface Block {
  codes: Int32Array;
  means: Float64Array;
  variances: Float64Array;
  /** The prior's. For random intercepts, its expectation under the posterior of their log standard deviation. */
  precision: number;
}

/** By row: the expected log-likelihood's slope, and its curvature with the sign changed. */
type Expansion = Record<"slopes" | "curvatures", Float64Array>;

export interface MixedFit {
  /** The posterior mean and standard deviation of the treatment's coefficient; NaN if the fit does not settle. */
  logOdds: number;
  sd: number;
}

/**
 * Fits logit P(outcome) = b₀ + b·treated + one random intercept for each factor, by mean-field variational Bayes. Each
 * step takes the expected log-likelihood's slope and curvature by quadrature, then solves that quadratic block by block.
 */
export function fitMixedLogistic(outcome: Float64Array, treated: Float64Array, factors: readonly Factor[]): MixedFit {
  const block = ({codes, count}: Factor, precision: number): Block => ({
    codes,
    means: new Float64Array(count),
    variances: new Float64Array(count).fill(0.1),
    precision,
  });
  const intercept = block({codes: new Int32Array(outcome.length), count: 1}, FIXED_PRECISION);
  const treatment = block({codes: Int32Array.from(treated, (value) => value - 1), count: 1}, FIXED_PRECISION);
  const random = factors.map((factor) => block(factor, 1));
  const blocks = [intercept, treatment, ...random];
  const watched = (): number[] => [treatment.means[0], ...random.map(({precision}) => Math.log(precision) / 2)];

  for (let step = 0; step < MAX_STEPS; step++) {
    const before = watched();
    const expansion = expandLikelihood(outcome, blocks);
    // Where nearly all outcomes agree, full steps overshoot and circle the optimum.
    const stride = step < BOLD_STEPS ? 1 : 0.25;
    for (let sweep = 0; sweep < SWEEPS_PER_STEP; sweep++) {
      for (const one of blocks) solveBlock(one, expansion, stride);
      for (const one of random) {
        shareWithIntercept(one, intercept);
        rescale(one, updateSpread(one), expansion, stride);
        updateSpread(one);
      }
    }
    if (watched().every((value, index) => Math.abs(value - before[index]) < stride * TOLERANCE)) {
      return {logOdds: treatment.means[0], sd: Math.sqrt(treatment.variances[0])};
    }
  }
  return {logOdds: Number.NaN, sd: Number.NaN};
}

function expandLikelihood(outcome: Float64Array, blocks: Block[]): Expansion {
  const [centres, spreads, slopes, curvatures] = [0, 1, 2, 3].map(() => new Float64Array(outcome.length));
  for (const {codes, means, variances} of blocks) {
    for (let row = 0; row < codes.length; row++) {
      if (codes[row] < 0) continue;
      centres[row] += means[codes[row]];
      spreads[row] += variances[codes[row]];
    }
  }
  for (let row = 0; row < outcome.length; row++) {
    const oddsAgainst = Math.exp(-centres[row]);
    const sd = Math.sqrt(spreads[row]);
    slopes[row] = outcome[row];
    for (let node = 0; node < NODES.length; node++) {
      const stretch = Math.exp(sd * NODES[node]);
      const below = 1 / (1 + oddsAgainst * stretch);
      const above = 1 / (1 + oddsAgainst / stretch);
      slopes[row] -= WEIGHTS[node] * (below + above);
      curvatures[row] += WEIGHTS[node] * (below * (1 - below) + above * (1 - above));
    }
  }
  return {slopes, curvatures};
}

function solveBlock(
  {codes, means, variances, precision}: Block,
  {slopes, curvatures}: Expansion,
  stride: number,
): void {
  const [moves, totals] = [new Float64Array(means.length), new Float64Array(means.length)];
  for (let row = 0; row < codes.length; row++) {
    if (codes[row] < 0) continue;
    moves[codes[row]] += slopes[row];
    totals[codes[row]] += curvatures[row];
  }
  for (let code = 0; code < means.length; code++) {
    const variance = 1 / (precision + totals[code]);
    variances[code] += stride * (variance - variances[code]);
    // Far from the current fit the quadratic is no guide.
    moves[code] = stride * clamp((moves[code] - precision * means[code]) * variance, -1, 1);
    means[code] += moves[code];
  }
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) slopes[row] -= curvatures[row] * moves[codes[row]];
}

/** The likelihood cannot tell a shift of all of a factor's intercepts from one of b₀, so the priors settle it at once. */
function shareWithIntercept({means, precision}: Block, intercept: Block): void {
  const pull = precision * means.reduce((total, mean) => total + mean, 0) - FIXED_PRECISION * intercept.means[0];
  const shift = pull / (precision * means.length + FIXED_PRECISION);
  intercept.means[0] += shift;
  for (let code = 0; code < means.length; code++) means[code] -= shift;
}

/**
 * With log sd ~ N(m, s²) and K intercepts whose expected squares add up to S, the optimum has E[1/sd²] = exp(2s² − 2m),
 * S·E[1/sd²] = K + m and 1/s² = 1 + 2(K + m). Sets the precision and returns m.
 */
function updateSpread(block: Block): number {
  const {means, variances} = block;
  const squares = means.reduce((total, mean, code) => total + mean * mean + variances[code], 0);
  let [lo, hi] = [-Math.min(means.length, 30), 30];
  for (let step = 0; step < 50; step++) {
    const m = (lo + hi) / 2;
    const weight = means.length + m;
    if (squares * Math.exp(2 / (1 + 2 * weight) - 2 * m) > weight) lo = m;
    else hi = m;
  }
  block.precision = (means.length + hi) / squares;
  return hi;
}

/**
 * A Newton step that stretches a factor's intercepts and their standard deviation together. Updated in turn, each holds
 * the other back, and a small standard deviation takes hundreds of steps to reach.
 */
function rescale(
  {codes, means, variances}: Block,
  logSd: number,
  {slopes, curvatures}: Expansion,
  stride: number,
): void {
  let gradient = -logSd;
  let curvature = 1 + Math.abs(logSd);
  for (let row = 0; row < codes.length; row++) {
    const mean = means[codes[row]];
    gradient += slopes[row] * mean - curvatures[row] * variances[codes[row]];
    curvature += curvatures[row] * (mean * mean + variances[codes[row]]);
  }
  const stretch = 1 + stride * clamp(gradient / curvature, -0.5, 1);
  for (let row = 0; row < codes.length; row++) slopes[row] -= curvatures[row] * (stretch - 1) * means[codes[row]];
  for (let code = 0; code < means.length; code++) {
    means[code] *= stretch;
    variances[code] *= stretch * stretch;
  }
}
