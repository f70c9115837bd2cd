"""The package evalstats on a table from experiment.py: python experiment_peer.py DIR

It needs a score in every row and every row present, so a missing one counts as wrong. It gets one of the two outcomes.
"""
import sys
import warnings

import evalstats
import pandas as pd

warnings.simplefilter("ignore")
trials = pd.read_csv(f"{sys.argv[1]}/trials.csv")
trials["item"] = trials.dataset + "/" + trials.question.astype(str)
trials["score"] = (trials.answer == trials.gold).astype(float)
keys = ["model", "prompt", "item", "run"]
scores = trials.rename(columns={"condition": "prompt", "sample": "run"}).set_index(keys).score
whole = scores.reindex(pd.MultiIndex.from_product(scores.index.levels, names=keys), fill_value=0).reset_index()
evalstats.compare(evalstats.load_from(whole), factors=["model", "prompt"]).summary()
