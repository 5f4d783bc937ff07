"""Hands texts and arrays to the command line as files."""

import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ._options import ID_COLUMNS
from ._process import UserError

# Arrays are converted this many numbers at a time, so that no whole copy is made.
CHUNK = 2**20


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


def has_ids(names: Iterable[object]) -> bool:
    return any(re.sub(r"[\s_-]+", "_", str(name).strip().lower()) in ID_COLUMNS for name in names)


def dataset_file(dataset: Any, folder: str) -> Path:
    """Parquet keeps a ClassLabel's names and their order, which the command reads."""
    import pyarrow.parquet

    table = dataset.with_format("arrow")[:]
    if not has_ids(table.column_names):
        table = table.append_column("id", [np.arange(len(table))])
    pyarrow.parquet.write_table(table, Path(folder, "texts.parquet"))
    return Path(folder, "texts.parquet")


def texts_file(texts: Any, folder: str) -> str | os.PathLike[str]:
    """Takes a path, a DataFrame, a Hugging Face dataset, a dictionary of columns, or a list of strings or records."""
    if is_path(texts):
        return os.fspath(texts)  # type: ignore[no-any-return]
    if hasattr(texts, "features") and hasattr(texts, "flatten_indices"):
        return dataset_file(texts, folder)
    if isinstance(texts, Mapping) and any(hasattr(split, "features") for split in texts.values()):
        raise UserError(
            f"The dataset has the splits {', '.join(texts)}. Pass one, as in dataset[{next(iter(texts))!r}]."
        )
    if len(getattr(texts, "shape", ())) > 1 and not isinstance(texts, pd.DataFrame):
        raise UserError("An array is no table of texts. Pass it as states=.")
    if isinstance(texts, pd.Series):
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
    if not has_ids(frame.columns):
        if index.names == [None] and not index.is_unique:
            twice = index[index.duplicated()][0]
            raise UserError(f"The index gives the ids, and has {twice} twice. Call reset_index(drop=True) first.")
        frame = frame.assign(id=index.astype(str) if index.nlevels == 1 and index.is_unique else range(len(frame)))
    cells = {str(name): own.astype(object).where(own.notna(), None).tolist() for name, own in frame.items()}
    # No command reads a column of embeddings, which would be slow to write.
    cells = {name: own for name, own in cells.items() if not (own and getattr(own[0], "ndim", 0))}
    # The json module keeps every digit of a number, where pandas rounds.
    encode = json.JSONEncoder(default=plain).encode
    path = Path(folder, "texts.jsonl")
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"{encode(dict(zip(cells, row, strict=True)))}\n" for row in zip(*cells.values(), strict=True))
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


def states_file(states: Any, folder: str, layer_axis: object = None) -> str | os.PathLike[str]:
    """Takes a path, [layers, texts, width], or a list or dictionary of [texts, width], as arrays or tensors."""
    if is_path(states):
        return os.fspath(states)  # type: ignore[no-any-return]
    if isinstance(states, Mapping):
        tables = {f"layer_{name}" if str(name).isdigit() else str(name): own for name, own in states.items()}
    elif hasattr(states, "shape") and (len(states.shape) != 3 or layer_axis == 1):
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
