"""What the functions return. Each reads the files that the command has saved."""

import html
import json
import os
import re
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from ._process import UserError

Array = np.ndarray[Any, Any]
FRAME_HEIGHT = 760


def framed(report: str | os.PathLike[str] | None) -> str | None:
    """The page needs no other file, so it goes into a notebook's cell whole."""
    if report is None or not Path(report).exists():
        return None
    page = html.escape(Path(report).read_text(encoding="utf-8"))
    return f'<div><iframe srcdoc="{page}" width="100%" height="{FRAME_HEIGHT}" style="border: 0"></iframe></div>'


def table_by_layer(path: str | os.PathLike[str]) -> pd.DataFrame:
    """A layer's name is text, or 01 would become 1."""
    return pd.read_csv(path, dtype={"layer": str}, index_col="layer").dropna(axis="columns", how="all")


def with_own_ids(table: pd.DataFrame) -> pd.DataFrame:
    """The command's ids are text. Whole numbers become numbers again, so that they join to a table's index."""
    if "id" in table and all(re.fullmatch(r"0|-?[1-9][0-9]*", own) for own in table["id"]):
        return table.assign(id=[int(own) for own in table["id"]])
    return table


class Result(dict[str, Any]):
    """What the command prints with --json. In a notebook it shows its report."""

    def __init__(self, printed: dict[str, Any]) -> None:
        super().__init__(printed)
        self._report = self.get("report") and Path(self["report"]).resolve()

    def __repr__(self) -> str:
        return "\n".join([*self.get("findings", []), f"{type(self).__name__} with the keys {', '.join(self)}"])

    def _repr_html_(self) -> str | None:
        return framed(self._report)


class Interventions(Result):
    @property
    def findings(self) -> list[str]:
        return list(self["findings"])

    @property
    def effects(self) -> pd.DataFrame:
        """A row for each layer and intervention or shift."""
        return table_by_layer(self["csv"])


class Explanations(Result):
    @property
    def shap(self) -> pd.DataFrame:
        """A row for each text and player, with its Shapley value as `shap`."""
        rows = ({"id": text["id"], **player} for text in self["explanations"] for player in text["players"])
        return with_own_ids(pd.DataFrame(rows))


class Run(os.PathLike[str]):
    """A run's folder. In a notebook it shows its report."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).resolve()
        if not (self.path / "run.json").exists():
            raise UserError(f"{self.path} is no run. Name the folder that sweep has made.")

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Run({str(self.path)!r})"

    def _repr_html_(self) -> str | None:
        return framed(self.path / "report.html")

    def _json(self, name: str) -> Any:
        return json.loads((self.path / name).read_text(encoding="utf-8"))

    @property
    def layers(self) -> list[str]:
        return list(self._json("run.json")["stages"]["extract"]["facts"]["layers"])

    @property
    def analysis(self) -> pd.DataFrame:
        """Each layer's measures and tests."""
        return table_by_layer(self.path / "analysis.csv")

    @property
    def summary(self) -> pd.DataFrame:
        """The diagrams' measures, with a row for each layer and complex."""
        return table_by_layer(self.path / "summary.csv")

    @property
    def claims(self) -> list[dict[str, Any]]:
        """What is shown, each with its `test`, `layers`, `p` and `sentence`."""
        saved = self._json("analysis.json")
        if "claims" not in saved:
            raise UserError(f"An earlier release analysed {self.path}. Call analyze on it, with force=True.")
        return list(saved["claims"])

    @property
    def texts(self) -> pd.DataFrame:
        """The texts that were sampled, by their ids, in the order of `states`."""
        with h5py.File(self.path / "states.h5") as file:
            table = pd.DataFrame({name: file[name].asstr()[()] for name in ("id", "text", "label")})
        return with_own_ids(table).set_index("id")

    @property
    def states(self) -> Array:
        """[layers, texts, width], in the order of `layers`, without the head."""
        with h5py.File(self.path / "states.h5") as file:
            return np.asarray(file["states"])

    def diagrams(self, layer: str | int, complex: str = "rips") -> list[Array]:
        """A [bars, 2] array of births and deaths for each dimension."""
        name = f"{layer}".zfill(2)
        if name not in self.layers or complex not in ("rips", "alpha"):
            raise UserError(f"Name one of the layers {', '.join(self.layers)}, and the complex rips or alpha.")
        with h5py.File(self.path / "diagrams.h5") as file:
            group = file[f"{name}/{complex}"]
            return [np.asarray(group[f"h{dimension}"]) for dimension in range(3) if f"h{dimension}" in group]
