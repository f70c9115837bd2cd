/** 0, 1, …, count − 1. */
export function indices(count: number): Int32Array {
  const result = new Int32Array(count);
  for (let i = 0; i < count; i++) result[i] = i;
  return result;
}

/** For a large new array that will be added to. A page of memory that is read before it is written is mapped twice. */
export function written<Values extends Int32Array | Float64Array>(zeros: Values): Values {
  return zeros.fill(0) as Values;
}

export function indicesWhere(count: number, keep: (index: number) => boolean): Int32Array {
  const result = new Int32Array(count);
  let kept = 0;
  for (let i = 0; i < count; i++) if (keep(i)) result[kept++] = i;
  return result.slice(0, kept);
}

/** `value(0), value(1), …`; several times faster than `Float64Array.from`. */
export function tabulate(count: number, value: (index: number) => number): Float64Array {
  const result = new Float64Array(count);
  for (let i = 0; i < count; i++) result[i] = value(i);
  return result;
}

export function gather(values: Float64Array, at: Int32Array): Float64Array {
  const result = new Float64Array(at.length);
  for (let i = 0; i < at.length; i++) result[i] = values[at[i]];
  return result;
}

export function gatherCodes(codes: Int32Array, at: Int32Array): Int32Array {
  const result = new Int32Array(at.length);
  for (let i = 0; i < at.length; i++) result[i] = codes[at[i]];
  return result;
}

/** Moves each value to its place. Where places are in no order, that is several times quicker than gathering. */
export function scatter<Values extends Int32Array | Float64Array>(
  values: Values,
  places: Int32Array,
  result: Values,
): Values {
  for (let i = 0; i < places.length; i++) result[places[i]] = values[i];
  return result;
}

export function subtract(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] - b[i];
  return result;
}

export function multiply(a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  for (let i = 0; i < a.length; i++) result[i] = a[i] * b[i];
  return result;
}

export function squaredErrors(predicted: Float64Array, observed: Float64Array): Float64Array {
  const errors = subtract(predicted, observed);
  return multiply(errors, errors);
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  return total;
}

export function mean(values: Float64Array): number {
  return sum(values) / values.length;
}

export function centre(values: Float64Array): Float64Array {
  const average = mean(values);
  return tabulate(values.length, (i) => values[i] - average);
}

export function sumBy(codes: Int32Array, count: number, values: Float64Array): Float64Array {
  const totals = new Float64Array(count);
  for (let i = 0; i < codes.length; i++) totals[codes[i]] += values[i];
  return totals;
}

export function countBy(codes: Int32Array, count: number): Float64Array {
  const totals = new Float64Array(count);
  for (let i = 0; i < codes.length; i++) totals[codes[i]]++;
  return totals;
}

/** NaN for a code that no row has. */
export function meanBy(codes: Int32Array, count: number, values: Float64Array): Float64Array {
  const counts = countBy(codes, count);
  return sumBy(codes, count, values).map((total, code) => total / counts[code]);
}

/** Undefined (NaN) where the denominator is zero to within rounding. */
export function ratio(numerator: number, denominator: number): number {
  return Math.abs(denominator) > 1e-12 ? numerator / denominator : Number.NaN;
}

export function clamp(value: number, lo: number, hi: number): number {
  if (value < lo) return lo;
  // biome-ignore lint/complexity/useMathMinMax: Math.min handles −0 and NaN, which slows the hottest loop.
  return value > hi ? hi : value;
}
