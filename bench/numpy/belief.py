"""The belief study's bootstrap in vectorised NumPy: every resample ranks the facts and cuts its own buckets.

Usage: belief.py POOLS.json PERCENT RESAMPLES. A pool has `scores`, highest first, and `columns` of per-fact accuracy.
Prints the seconds taken and, for each pool, bucket (high, low, all) and column, the 95% interval of the mean.
"""

import json
import sys
import time

import numpy as np


def share_taken(level_counts, places):
    """The share of each level that fits, when levels are taken from the first on."""
    before = np.cumsum(level_counts, axis=1) - level_counts
    return np.clip((places - before) / np.maximum(level_counts, 1), 0, 1)


def intervals(scores, values, percent, resamples, rng):
    facts = len(scores)
    places = facts * percent // 100
    drawn = rng.integers(facts, size=(resamples, facts)) + facts * np.arange(resamples)[:, None]
    counts = np.bincount(drawn.ravel(), minlength=resamples * facts).reshape(resamples, facts).astype(float)
    _, starts, level = np.unique(-scores, return_index=True, return_inverse=True)
    level_counts = np.add.reduceat(counts, starts, axis=1)
    high = counts * share_taken(level_counts, places)[:, level]
    low = counts * share_taken(level_counts[:, ::-1], places)[:, ::-1][:, level]
    means = np.stack([high @ values / places, low @ values / places, counts @ values / facts])
    return np.quantile(means, [0.025, 0.975], axis=1).transpose(1, 2, 0)


def main():
    with open(sys.argv[1]) as file:
        pools = [(np.array(pool["scores"]), np.array(pool["columns"]).T.copy()) for pool in json.load(file)]
    percent, resamples = map(int, sys.argv[2:])
    rng = np.random.default_rng(1)
    intervals(*pools[0], percent, resamples, rng)
    start = time.perf_counter()
    bounds = [intervals(*pool, percent, resamples, rng) for pool in pools]
    print(json.dumps({"seconds": time.perf_counter() - start, "bounds": [one.tolist() for one in bounds]}))


main()
