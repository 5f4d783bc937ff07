"""Hands texts and arrays to the command line as files."""

import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._process import UserError

# Arrays are converted this many numbers at a time, so that no whole copy is made.
CHUNK = 2**20


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def texts_file(texts: Any, folder: str) -> str | os.PathLike[str]:
    """Takes a path, a DataFrame, a Hugging Face dataset, a dictionary of columns, or a list of strings or records."""
    if is_path(texts):
        return os.fspath(texts)  # type: ignore[no-any-return]
    if hasattr(texts, "features") and hasattr(texts, "to_pandas"):
        frame = texts.to_pandas()
        for name, feature in texts.features.items():
            # A ClassLabel's cells are the numbers of its names, and -1 for none.
            if hasattr(feature, "int2str"):
                frame[name] = frame[name].map(dict(enumerate(feature.names)))
    elif isinstance(texts, Mapping) and any(hasattr(split, "features") for split in texts.values()):
        raise UserError(
            f"The dataset has the splits {', '.join(texts)}. Pass one, as in dataset[{next(iter(texts))!r}]."
        )
    elif len(getattr(texts, "shape", ())) > 1 and not isinstance(texts, pd.DataFrame):
        raise UserError("An array is no table of texts. Pass it as states=.")
    elif isinstance(texts, pd.Series):
        frame = texts.to_frame("text")
    elif isinstance(texts, pd.DataFrame | Mapping):
        frame = pd.DataFrame(texts)
    else:
        frame = pd.DataFrame([row if isinstance(row, Mapping) else {"text": row} for row in texts], dtype=object)
    if frame.columns.has_duplicates:
        raise UserError(f"Two columns are named {frame.columns[frame.columns.duplicated()][0]!r}. Rename one.")
    index = frame.index
    frame = frame.reset_index([name for name in index.names if name is not None and name not in frame.columns] or [])
    # With the index as ids, results join back to the table.
    if index.nlevels == 1 and index.is_unique and "id" not in [str(name).lower() for name in frame.columns]:
        frame = frame.assign(id=index.astype(str).to_numpy())
    path = Path(folder, "texts.jsonl")
    with path.open("w", encoding="utf-8") as file:
        # The json module keeps every digit of a number, where pandas rounds.
        for row in frame.astype(object).where(frame.notna(), None).to_dict("records"):
            print(json.dumps({str(name): cell for name, cell in row.items()}, default=plain), file=file)
    return path


def plain(cell: object) -> object:
    return cell.tolist() if hasattr(cell, "tolist") else str(cell)


def as_numpy(array: Any, dtype: str) -> "np.ndarray[Any, Any]":
    if hasattr(array, "detach"):
        array = array.detach().cpu()
        # NumPy has no bfloat16.
        array = (array.double() if dtype == "<f8" else array.float()).numpy()
    return np.ascontiguousarray(array, dtype=dtype)


def points_file(points: Any, folder: str) -> str | os.PathLike[str]:
    """A DataFrame keeps its headings, by which the command tells ids and labels from coordinates."""
    if is_path(points):
        return os.fspath(points)  # type: ignore[no-any-return]
    if isinstance(points, pd.DataFrame) and all(isinstance(name, str) for name in points.columns):
        points.to_csv(Path(folder, "points.csv"), index=False)
        return Path(folder, "points.csv")
    try:
        array = as_numpy(points, "<f8")
    except (TypeError, ValueError) as error:
        raise UserError(f"The points are no table of numbers ({error}). Give a dense array.") from None
    if array.ndim != 2:
        raise UserError(
            f"The points have the shape {array.shape}. Give [points, coordinates] or a square of distances."
        )
    np.save(Path(folder, "points.npy"), array)
    return Path(folder, "points.npy")


def states_file(states: Any, folder: str) -> str | os.PathLike[str]:
    """Takes a path, [layers, texts, width], or a list or dictionary of [texts, width], as arrays or tensors."""
    if is_path(states):
        return os.fspath(states)  # type: ignore[no-any-return]
    if isinstance(states, Mapping):
        tables = {f"layer_{name}" if str(name).isdigit() else str(name): own for name, own in states.items()}
    elif hasattr(states, "shape"):
        tables = {"states": states}
    else:
        tables = {f"layer_{layer}": own for layer, own in enumerate(states)}
    tables = {name: own if hasattr(own, "shape") else np.asarray(own) for name, own in tables.items()}
    header, end = {}, 0
    for name, table in tables.items():
        start, end = end, end + 4 * math.prod(table.shape)
        header[name] = {"dtype": "F32", "shape": list(table.shape), "data_offsets": [start, end]}
    encoded = json.dumps(header).encode()
    encoded += b" " * (-len(encoded) % 8)
    path = Path(folder, "states.safetensors")
    with path.open("wb") as file:
        file.write(len(encoded).to_bytes(8, "little") + encoded)
        for table in tables.values():
            for rows in table if len(table.shape) > 2 else [table]:
                step = max(1, CHUNK // max(1, math.prod(rows.shape[1:])))
                for first in range(0, len(rows), step):
                    file.write(as_numpy(rows[first : first + step], "<f4").data)
    return path
