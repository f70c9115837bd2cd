/** Tail probabilities, good to about 12 digits. */

/** By Stirling's series, once the recurrence has taken x to 15 or more. */
function logGamma(x: number): number {
  let skipped = 1;
  for (; x < 15; x++) skipped *= x;
  const r = 1 / (x * x);
  const series = (1 / 12 - r * (1 / 360 - r * (1 / 1260 - r * (1 / 1680 - r / 1188)))) / x;
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series - Math.log(skipped);
}

/** The regularised incomplete beta function Iₓ(a, b), by the continued fraction DLMF 8.17.22 and Lentz's method. */
export function incompleteBeta(x: number, a: number, b: number): number {
  if (x <= 0 || x >= 1) return Number(x >= 1);
  // The fraction would never settle.
  if (Number.isNaN(x + a + b)) return Number.NaN;
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(1 - x, b, a);
  let [fraction, upper, lower] = [1, 1, 0];
  for (let step = 1, change = 0; Math.abs(change - 1) > 1e-15 && step < 1e6; step++) {
    const m = Math.floor(step / 2);
    const term = (x * (step % 2 === 0 ? m * (b - m) : -(a + m) * (a + b + m))) / ((a + step - 1) * (a + step));
    upper = 1 + term / upper || Number.MIN_VALUE;
    lower = 1 / (1 + term * lower || 1e-300);
    change = upper * lower;
    fraction *= change;
  }
  const logFront = a * Math.log(x) + b * Math.log1p(-x) + logGamma(a + b) - logGamma(a) - logGamma(b);
  return Math.exp(logFront) / (a * fraction);
}

/** The chance of at most `heads` in `tosses` of a fair coin. */
export function fairCoinAtMost(heads: number, tosses: number): number {
  return heads >= tosses ? 1 : incompleteBeta(0.5, tosses - heads, heads + 1);
}

/** The chance that Student's t is at least as far from zero as `t`. */
export function studentTwoSided(t: number, degrees: number): number {
  return incompleteBeta(degrees / (degrees + t * t), degrees / 2, 0.5);
}

/** Degrees of freedom at which Student's tail is only slightly longer than the normal one. */
export const NEARLY_NORMAL = 10_000;

const nearlyNormal = new Map<number, number>();

/** The t whose two-sided p-value is `p`. It starts from the first term of Fisher's expansion about the normal one. */
export function studentCritical(p: number, degrees: number): number {
  const z = nearlyNormal.get(p) ?? climbToCritical(p, NEARLY_NORMAL, 0);
  nearlyNormal.set(p, z);
  return climbToCritical(p, degrees, z + ((z ** 3 + z) / 4) * (1 / degrees - 1 / NEARLY_NORMAL));
}

/** The tail is convex, so Newton's method climbs to the root from below. */
function climbToCritical(p: number, degrees: number, t: number): number {
  const peak = Math.exp(logGamma((degrees + 1) / 2) - logGamma(degrees / 2)) / Math.sqrt(degrees * Math.PI);
  for (let round = 0, step = Infinity; Math.abs(step) > 1e-7 * t && round < 200; round++) {
    step = (studentTwoSided(t, degrees) - p) / (2 * peak * (1 + (t * t) / degrees) ** (-(degrees + 1) / 2));
    t += step;
  }
  return t;
}
