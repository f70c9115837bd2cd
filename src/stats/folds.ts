import type {Factor} from "./factor.js";
import {hash32} from "./hash.js";
import {indices} from "./vectors.js";

export const OUTER_FOLDS = 10;
export const INNER_FOLDS = 5;

/** Each group's outer fold and, for each outer fold, each group's inner fold (-1 for the groups held out). */
export interface Folds {
  outer: Int32Array;
  inner: Int32Array[];
}

/** Row numbers. */
export interface Split {
  train: Int32Array;
  test: Int32Array;
}

export interface NestedSplit extends Split {
  inner: Split[];
}

/** Deals sorted ids round `count` folds in the order of their hashes, so that the input's order cannot matter. */
export function deal(ids: readonly string[], seed: number, tag: string, count: number): Int32Array {
  const hashes = ids.map((id) => hash32(`${seed}:${tag}:${id}`));
  const order = Array.from(indices(ids.length)).sort((a, b) => hashes[a] - hashes[b] || a - b);
  const folds = new Int32Array(ids.length);
  for (let place = 0; place < order.length; place++) folds[order[place]] = place % count;
  return folds;
}

/** `groups` are sorted ids. Pass `outer` to use given outer folds, numbered from 0. */
export function assignFolds(
  groups: readonly string[],
  seed: number,
  outer: Int32Array = deal(groups, seed, "outer", OUTER_FOLDS),
): Folds {
  const count = outer.reduce((most, fold) => Math.max(most, fold + 1), 0);
  const inner = Array.from({length: count}, (_, fold) => {
    const training = groups.filter((_, group) => outer[group] !== fold);
    const dealt = deal(training, seed, `inner${fold}`, INNER_FOLDS);
    let next = 0;
    return outer.map((own) => (own === fold ? -1 : dealt[next++]));
  });
  return {outer, inner};
}

/**
 * Splits rows by the folds of their groups. With `purge`, training loses every row of anyone who has a held-out row,
 * at both levels. Outer folds with nothing to test, and inner splits with an empty side, are left out.
 */
export function nestedSplits(folds: Folds, group: Int32Array, purge?: Factor): NestedSplit[] {
  const [trainBuffer, testBuffer] = [new Int32Array(group.length), new Int32Array(group.length)];
  const isHeldOut = new Uint8Array(purge?.count ?? 0);
  const split = (pool: Int32Array, foldOf: Int32Array, fold: number): Split => {
    let tests = 0;
    let trains = 0;
    isHeldOut.fill(0);
    for (let i = 0; i < pool.length; i++) {
      if (foldOf[group[pool[i]]] !== fold) continue;
      testBuffer[tests++] = pool[i];
      if (purge) isHeldOut[purge.codes[pool[i]]] = 1;
    }
    for (let i = 0; i < pool.length; i++) {
      const isTraining = purge ? !isHeldOut[purge.codes[pool[i]]] : foldOf[group[pool[i]]] !== fold;
      if (isTraining) trainBuffer[trains++] = pool[i];
    }
    return {train: trainBuffer.slice(0, trains), test: testBuffer.slice(0, tests)};
  };
  const everyRow = indices(group.length);
  return folds.inner.flatMap((innerFolds, fold) => {
    const outer = split(everyRow, folds.outer, fold);
    if (outer.test.length === 0) return [];
    const inner = Array.from({length: INNER_FOLDS}, (_, innerFold) => split(outer.train, innerFolds, innerFold));
    return {...outer, inner: inner.filter(({train, test}) => train.length > 0 && test.length > 0)};
  });
}
