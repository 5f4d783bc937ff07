"""The commands as functions. Their options are the commands' flags in snake case."""

import inspect
import os
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import wraps
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, Unpack, cast

import numpy as np
import pandas as pd

from . import _options as flags
from ._inputs import points_file, states_file, texts_file
from ._process import SCRATCH, UserError, call
from ._results import Array, Explanations, Interventions, Result, Run, with_own_ids

Function = TypeVar("Function", bound=Callable[..., Any])
Folder = str | os.PathLike[str]


def with_options(options: Any) -> Callable[[Function], Function]:
    """Lists the options in a function's help, and refuses any other."""

    def decorate(function: Function) -> Function:
        known = [*inspect.signature(function).parameters, *options.__annotations__]

        @wraps(function)
        def checked(*arguments: Any, **given: Any) -> Any:
            for name in sorted(given.keys() - known):
                likely = "".join(f"Use {own}, or see" for own in get_close_matches(name, known, 1)) or "See"
                raise UserError(f"{function.__name__} has no option {name}. {likely} its help.")
            return function(*arguments, **given)

        checked.__doc__ = f"{function.__doc__}\n\n{options.__doc__}"
        return cast(Function, checked)

    return decorate


def call_on(command: str, texts: Any, options: Mapping[str, object]) -> dict[str, Any]:
    with TemporaryDirectory(prefix=SCRATCH) as folder:
        return call(command, [] if texts is None else [texts_file(texts, folder)], options)


@with_options(flags.SweepOptions)
def sweep(texts: Any = None, states: Any = None, **options: Unpack[flags.SweepOptions]) -> Run:
    """Runs a model on the texts, or takes their `states`, and tests each layer. The run is saved in `out`."""
    if options.get("checkpoints"):
        raise UserError("A sweep of checkpoints makes several runs. Use the command line, and open each with Run.")
    if states is None:
        return Run(call_on("sweep", texts, options)["run"])
    with TemporaryDirectory(prefix=SCRATCH) as folder:
        table = None if texts is None else texts_file(texts, folder)
        stack = states_file(states, folder, options.get("layer_axis"))
        return Run(call("sweep", [stack], {**options, "texts": table})["run"])


@with_options(flags.AnalyzeOptions)
def analyze(run: Folder, **options: Unpack[flags.AnalyzeOptions]) -> Run:
    """Tests a run's layers again, as for another column, and redraws its report."""
    call("analyze", [run], options)
    call("report", [run], {name: options.get(name) for name in ("threads", "quiet")})
    return Run(run)


@with_options(flags.InterveneOptions)
def intervene(run: Folder, **options: Unpack[flags.InterveneOptions]) -> Interventions:
    """Steers along a run's ring, or steers and erases a label, to see at which layers the model uses it."""
    result = call("intervene", [run], options)
    return Interventions({**result, "csv": os.path.abspath(result["csv"])})


@with_options(flags.CompareOptions)
def compare(*runs: Folder, **options: Unpack[flags.CompareOptions]) -> Result:
    """Sets runs of the same texts side by side."""
    return Result(call("compare", runs, options))


@with_options(flags.FinetuneOptions)
def finetune(texts: Any, **options: Unpack[flags.FinetuneOptions]) -> Result:
    """Trains a classifier on labelled texts. Its folder is the result's "model"."""
    return Result(call_on("finetune", texts, options))


@with_options(flags.PredictOptions)
def predict(texts: Any, **options: Unpack[flags.PredictOptions]) -> pd.DataFrame:
    """Gives a classifier's answer for each text, with a column for each class's probability."""
    return with_own_ids(pd.json_normalize(call_on("predict", texts, options)["predictions"]))


@with_options(flags.ExplainOptions)
def explain(texts: Any = None, **options: Unpack[flags.ExplainOptions]) -> Explanations:
    """Explains a classifier's answers by Kernel SHAP: for texts, for a run, or for one `text`."""
    return Explanations(call_on("explain", texts, options))


@with_options(flags.FeaturesOptions)
def features(texts: Any, **options: Unpack[flags.FeaturesOptions]) -> pd.DataFrame:
    """Measures each text's readability, grammar, meaning and sentence topology."""
    rows = call_on("features", texts, options)["rows"]
    return with_own_ids(pd.DataFrame({"id": row["id"], "label": row["label"], **row["features"]} for row in rows))


@with_options(flags.HomologyOptions)
def persistence(points: Any, **options: Unpack[flags.HomologyOptions]) -> list[Array]:
    """Gives a [bars, 2] array of births and deaths for each dimension. Pass input="distances" for a matrix of those."""
    with TemporaryDirectory(prefix=SCRATCH) as folder:
        threshold = None if options.get("threshold") == np.inf else options.get("threshold")
        given = {**options, "threshold": threshold, "cycles": 0}
        diagrams = call("homology", [points_file(points, folder)], given)["diagrams"]
    # JSON has null for a death that never comes.
    return [np.nan_to_num(np.array(bars, dtype=float).reshape(-1, 2), nan=np.inf) for bars in diagrams]
