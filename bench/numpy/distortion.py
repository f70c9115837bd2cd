"""The distortion study's resampling in vectorised NumPy: distortion.py DELTAS.json RESAMPLES FLIPS

Prints the seconds taken, with each sample's interval and p-value. All samples share one matrix of signs, and samples of
one length share one matrix of counts, so that each step is a matrix product in single precision.
"""

import json
import sys
import time

import numpy as np

BLOCK = 4000


def intervals(samples, resamples, random):
    bounds = np.empty((len(samples), 2))
    for n in {len(sample) for sample in samples}:
        own = [index for index, sample in enumerate(samples) if len(sample) == n]
        values = np.array([samples[index] for index in own], np.float32) / n
        means = np.empty((len(own), resamples), np.float32)
        for start in range(0, resamples, BLOCK):
            size = min(BLOCK, resamples - start)
            draws = random.integers(n, size=(size, n), dtype=np.uint16) + n * np.arange(size)[:, None]
            counts = np.bincount(draws.ravel(), minlength=size * n).reshape(size, n).astype(np.float32)
            means[:, start : start + size] = values @ counts.T
        bounds[own] = np.quantile(means, [0.025, 0.975], axis=1).T
    return bounds


def p_values(samples, flips, random):
    n = max(map(len, samples))
    values = np.zeros((n, len(samples)), np.float32)
    for index, sample in enumerate(samples):
        values[: len(sample), index] = sample
    totals = values.sum(axis=0)
    # Wide enough that single precision loses no tie.
    bounds = np.abs(totals) - 1e-5 * np.abs(values).sum(axis=0)
    extreme = np.zeros(len(samples))
    for start in range(0, flips, BLOCK):
        octets = random.integers(256, size=(min(BLOCK, flips - start), -(-n // 8)), dtype=np.uint8)
        minus = np.unpackbits(octets, axis=1, count=n).astype(np.float32)
        extreme += np.count_nonzero(np.abs(totals - minus @ (2 * values)) >= bounds, axis=0)
    return (1 + extreme) / (1 + flips)


def analyse(samples, resamples, flips):
    random = np.random.default_rng(1)
    start = time.perf_counter()
    bounds, p = intervals(samples, resamples, random), p_values(samples, flips, random)
    return {"seconds": time.perf_counter() - start, "bounds": bounds.tolist(), "p": p.tolist()}


if __name__ == "__main__":
    with open(sys.argv[1]) as file:
        given = [np.array(sample) for sample in json.load(file)]
    runs = [analyse(given, int(sys.argv[2]), int(sys.argv[3])) for _ in range(2)]
    print(json.dumps(runs[-1]))
