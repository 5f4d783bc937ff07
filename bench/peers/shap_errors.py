"""Mean squared errors of shap's KernelExplainer, without feature selection: shap_errors.py GAMES.json SEEDS

A game has `values`, a table indexed by the members' bits, or `terms`, each paid if all its members are present.
"""

import json
import sys

import numpy as np
import shap


def value_function(game):
    players = len(game["shapley"])
    if "values" in game:
        table = np.array(game["values"])
        return lambda present: table[present.astype(int) @ (1 << np.arange(players))]
    members = np.array([np.isin(np.arange(players), term["members"]) for term in game["terms"]], float)
    payments = np.array([term["payment"] for term in game["terms"]])
    return lambda present: (present @ members.T == members.sum(1)) @ payments


def squared_error(game, seed):
    players = len(game["shapley"])
    np.random.seed(seed)
    explainer = shap.KernelExplainer(value_function(game), np.zeros((1, players)))
    # Its samples do not count the empty and the full coalition, so it gets two evaluations more.
    found = explainer.shap_values(np.ones(players), nsamples=game["evaluations"], l1_reg=False, silent=True)
    return np.mean((found - game["shapley"]) ** 2)


with open(sys.argv[1], encoding="utf-8") as file:
    games = json.load(file)
errors = [np.mean([squared_error(game, seed) for seed in range(int(sys.argv[2]))]) for game in games]
print(json.dumps({"version": shap.__version__, "errors": errors}))
