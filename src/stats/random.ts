import {hash32} from "./hash.js";

/** A seeded generator for simulations and shuffles: SFC32, from Chris Doty-Humphrey's PractRand. */
export class Random {
  private readonly state: Int32Array;

  /** Each list of keys, such as a seed and an item's id, has a stream of its own, so no draw depends on task order. */
  constructor(...keys: (string | number)[]) {
    const name = JSON.stringify(keys.map(String));
    this.state = Int32Array.of(hash32(`a${name}`), hash32(`b${name}`), hash32(`c${name}`), 1);
    for (let i = 0; i < 12; i++) this.uniform();
  }

  /** In [0, 1). */
  uniform(): number {
    const {state} = this;
    const bits = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + bits;
    return (bits >>> 0) / 2 ** 32;
  }

  /** One of 0 to `count` − 1. */
  integer(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  chance(probability: number): boolean {
    return this.uniform() < probability;
  }

  /** By the Box–Muller transform. */
  normal(mean = 0, sd = 1): number {
    return mean + sd * Math.sqrt(-2 * Math.log(1 - this.uniform())) * Math.cos(2 * Math.PI * this.uniform());
  }

  pick<Value>(values: ArrayLike<Value>): Value {
    return values[this.integer(values.length)];
  }

  /** Shuffles in place (Fisher–Yates) and returns `values`. */
  shuffle<Values extends {length: number; [index: number]: unknown}>(values: Values): Values {
    for (let last = values.length - 1; last > 0; last--) {
      const other = this.integer(last + 1);
      const held = values[last];
      values[last] = values[other];
      values[other] = held;
    }
    return values;
  }
}
