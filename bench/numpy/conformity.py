"""The conformity study's resampling step in vectorised NumPy, as a baseline for bench/conformity.ts.

Usage: conformity.py FOLDER. Reads FOLDER/trials.csv (dataset, item, condition, harmful: one row for each main-grid
trial that begins right), and prints JSON: the seconds taken once the columns are in memory, and each condition's
harmful revision with a 95% interval from 5,000 resamples of items within datasets.
"""

import json
import sys
import time

import numpy as np
import pandas as pd

RESAMPLES = 5000
# Few enough resamples at once that their counts stay in the processor's cache.
BLOCK = 100


def intervals(dataset, item, condition, harmful, rng):
    conditions, items = condition.max() + 1, item.max() + 1
    cell = item * conditions + condition
    per_item = [np.bincount(cell, weights, items * conditions).reshape(items, -1) for weights in (harmful, None)]
    # Counts are whole numbers far below 2**24, so single precision is exact, and twice as fast.
    columns = np.hstack(per_item).astype(np.float32)
    dataset_of = np.zeros(items, dtype=int)
    dataset_of[item] = dataset
    totals = np.zeros((RESAMPLES, 2 * conditions))
    for code in range(dataset.max() + 1):
        own = columns[dataset_of == code]
        size = len(own)
        offsets = size * np.arange(BLOCK)[:, None]
        for start in range(0, RESAMPLES, BLOCK):
            draws = rng.integers(0, size, (BLOCK, size)) + offsets
            counts = np.bincount(draws.ravel(), minlength=BLOCK * size).reshape(BLOCK, size)
            totals[start : start + BLOCK] += counts.astype(np.float32) @ own
    lo, hi = np.quantile(totals[:, :conditions] / totals[:, conditions:], [0.025, 0.975], axis=0)
    return per_item[0].sum(axis=0) / per_item[1].sum(axis=0), lo, hi


def main(folder):
    trials = pd.read_csv(f"{folder}/trials.csv")
    condition, names = pd.factorize(trials.condition)
    codes = [pd.factorize(trials[name])[0] for name in ("dataset", "item")]
    arguments = (*codes, condition, trials.harmful.to_numpy(float), np.random.default_rng(1))
    intervals(*arguments)
    start = time.perf_counter()
    result = intervals(*arguments)
    seconds = time.perf_counter() - start
    print(json.dumps({"seconds": seconds, "rates": dict(zip(names, np.transpose(result).tolist()))}))


if __name__ == "__main__":
    main(sys.argv[1])
