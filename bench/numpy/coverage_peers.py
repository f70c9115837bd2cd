"""Other 95% intervals for simulated data sets: python coverage_peers.py FILE

FILE is JSON with a list of scores for `base` and for `worse` in each data set, item by item. Each is given to the package
evalstats with its defaults, and to a plain t interval. Neither takes clusters.
"""
import json
import sys
import warnings

import evalstats
import numpy as np
import pandas as pd
from scipy import stats

warnings.simplefilter("ignore")


def student(values):
    reach = stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)
    return [np.mean(values) - reach, np.mean(values) + reach]


def intervals(scores):
    rows = pd.DataFrame(scores).rename_axis("item").reset_index().melt("item", var_name="prompt", value_name="score")
    found = evalstats.compare(evalstats.load_from(rows), factors="prompt").to_frame()
    mean, pair = found["entities"].set_index("entity").loc["base"], found["pairwise"].iloc[0]
    difference = [pair.ci_low, pair.ci_high] if pair.a == "worse" else [-pair.ci_high, -pair.ci_low]
    return {
        "evalstats": {"mean": [mean.ci_low, mean.ci_high], "difference": difference},
        "t": {"mean": student(scores["base"]), "difference": student(np.subtract(scores["worse"], scores["base"]))},
    }


with open(sys.argv[1]) as file:
    print(json.dumps([intervals(scores) for scores in json.load(file)]))
