"""Bettiscope shows what each layer of a transformer does to the shape of a set of texts, and tests what it finds."""

from ._capture import capture
from ._commands import analyze, compare, explain, features, finetune, intervene, persistence, predict, sweep
from ._process import EXAMPLES, BettiscopeError, UserError
from ._results import Explanations, Interventions, Result, Run

__all__ = [
    "EXAMPLES",
    "BettiscopeError",
    "Explanations",
    "Interventions",
    "Result",
    "Run",
    "UserError",
    "analyze",
    "capture",
    "compare",
    "explain",
    "features",
    "finetune",
    "intervene",
    "persistence",
    "predict",
    "sweep",
]
