"""The notebook benchmark's baseline: a mean with its cluster bootstrap interval, by model, from columns in memory."""

import json
import sys
import time

import numpy as np

rows, resamples, seed = map(int, sys.argv[1:])
i = np.arange(rows)
model = np.char.add("m", (i % 8).astype(str))
item = np.char.add("i", (i // 40).astype(str))
score = np.sin(i // 40 + seed) + np.cos(i)

start = time.perf_counter()
rng = np.random.default_rng(seed)
models, model_code = np.unique(model, return_inverse=True)
items, item_code = np.unique(item, return_inverse=True)
cell = item_code * len(models) + model_code
size = len(items) * len(models)
totals = np.hstack([np.bincount(cell, weights, size).reshape(len(items), -1) for weights in (score, None)])
draws = np.stack([np.bincount(rng.integers(len(items), size=len(items)), minlength=len(items)) for _ in range(resamples)])
sums, counts = np.hsplit(np.vstack([totals.sum(0), draws.astype(float) @ totals]), 2)
means = sums / counts
lo, hi = np.quantile(means[1:], [0.025, 0.975], axis=0)
print(json.dumps({"seconds": time.perf_counter() - start, "value": means[0, 0], "width": hi[0] - lo[0]}))
