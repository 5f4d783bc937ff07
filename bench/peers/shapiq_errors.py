"""Mean squared errors of shapiq's estimators on tabulated games: shapiq_errors.py GAMES.jsonl ORDER EVALUATIONS SEEDS

Order 1 is Shapley values, and order 2 the pairs' Shapley interaction index. Each estimator runs in several settings.
"""

import itertools
import json
import sys
import warnings
from functools import partial

import numpy as np
import shapiq
from shapiq.approximator import KernelSHAPIQ, OddSHAP, ProxySHAP

warnings.simplefilter("ignore")
path, order, evaluations, seeds = sys.argv[1], *map(int, sys.argv[2:])
PAIRS = {"index": "SII", "max_order": 2}
ESTIMATORS = {
    1: {"OddSHAP": OddSHAP},
    2: {
        "KernelSHAP-IQ": partial(KernelSHAPIQ, **PAIRS),
        "KernelSHAP-IQ, paired": partial(KernelSHAPIQ, **PAIRS, pairing_trick=True),
        **{
            f"ProxySHAP, {model}{', adjusted' * adjusted}": partial(ProxySHAP, **PAIRS, proxy_model=model, adjustment=adjusted)
            for model in ("xgboost", "lightgbm", "tree")
            for adjusted in (False, True)
        },
    },
}[order]

errors = {name: [] for name in ESTIMATORS}
with open(path, encoding="utf-8") as file:
    for line in file:
        table = np.array(json.loads(line)["values"])
        players = len(table).bit_length() - 1
        keys = list(itertools.combinations(range(players), order))

        def game(present):
            return table[np.atleast_2d(present).astype(int) @ (1 << np.arange(players))]

        exact = shapiq.ExactComputer(game=game, n_players=players)("SII", order)
        for name, make in ESTIMATORS.items():
            found = [make(players, random_state=seed).approximate(evaluations, game) for seed in range(seeds)]
            errors[name].append(np.mean([(own[key] - exact[key]) ** 2 for own in found for key in keys]))
print(json.dumps({"version": shapiq.__version__, "errors": errors}))
