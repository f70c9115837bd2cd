/** An address that reads and writes as an array, with no check of bounds. */
@unmanaged
export class Numbers<T> {
  @inline
  @operator("[]")
  get(index: i32): T {
    return load<T>(changetype<usize>(this) + usize(index) * sizeof<T>());
  }

  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    store<T>(changetype<usize>(this) + usize(index) * sizeof<T>(), value);
  }

  /** The same array from `index` on. */
  @inline
  from(index: i32): Numbers<T> {
    return changetype<Numbers<T>>(changetype<usize>(this) + usize(index) * sizeof<T>());
  }

  @inline
  clear(count: i32): void {
    memory.fill(changetype<usize>(this), 0, usize(count) * sizeof<T>());
  }
}

export type Doubles = Numbers<f64>;
export type Integers = Numbers<i32>;

/** Adds `factor` times the first `count` of `source` to those of `target`. */
export function addScaled(target: Doubles, source: Doubles, factor: f64, count: i32): void {
  const factors = f64x2.splat(factor);
  for (let i = 0; i < count - 1; i += 2) {
    const to = changetype<usize>(target.from(i));
    v128.store(to, f64x2.add(v128.load(to), f64x2.mul(factors, v128.load(changetype<usize>(source.from(i))))));
  }
  if (count & 1) target[count - 1] += factor * source[count - 1];
}
