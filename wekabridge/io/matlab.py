"""MATLAB's .mat (version 5 to 7), which GNU Octave loads too."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from scipy.io.matlab._mio5 import varmats_from_mat  # Public only since SciPy 1.15.

from wekabridge.data import Attribute, Dataset, Schema, Table, as_frame, as_labels
from wekabridge.errors import DataError
from wekabridge.io import formats, matlab_text, source
from wekabridge.io.class_column import naming_its_class

LEGEND = (
    "X holds the features and y the class. names, types and labels describe the columns of X and then y. "
    "A nominal or string cell k in column j stands for labels{j}{k}. A date is milliseconds since 1970 "
    "in UTC. NaN is missing."
)
_MAX_VARIABLE_BYTES = 2**31
_CODED = ("nominal", "string")
_USUAL_NAMES = (
    ("x", "features", "fea", "feat", "data", "meas"),
    ("y", "label", "labels", "gnd", "species", "target"),
)


def write_matlab(data: Dataset, path: Path) -> None:
    formats.require_no_bags(data, "a .mat file")
    position = list(data.frame.columns).index(data.target)
    table = data.with_class_last().to_table(sparse=True)
    attributes, values = table.schema.attributes, table.values
    if values.size * 8 >= _MAX_VARIABLE_BYTES:
        raise DataError("The table takes 2 GiB or more, the limit for a .mat variable. Use Parquet or CSV.")
    values = _shifted(values, table.schema, +1)
    y: Any = values[:, [-1]]
    numbers = {
        "X": values[:, :-1],
        "y": y.toarray() if table.is_sparse else y,
        "weights": data.weights[:, None],
        "class_column": float(position + 1),
        "attribute_weights": np.array([float(a.weight) for a in attributes]),
    }
    texts: dict[str, Any] = {
        "names": table.schema.names,
        "types": [a.kind for a in attributes],
        "labels": [table.pools.get(at, list(a.labels)) for at, a in enumerate(attributes)],
        "date_formats": [a.date_format or "" for a in attributes],
        "relation": data.relation,
        "about": LEGEND,
    }
    with path.open("wb") as file:
        scipy.io.savemat(file, numbers)
        file.writelines(matlab_text.variable(name, value) for name, value in texts.items())


def read_matlab(path: Path, *, variables: Sequence[str] | None = None) -> Dataset:
    """`variables` names the feature matrix and the class vector, or one matrix that holds both."""
    found = _load(path)
    if variables is None and {"X", "y", "names", "types", "labels"} <= found.keys():
        return _described(found)
    names = [variables] if isinstance(variables, str) else variables or _usual_variables(found)
    if len(names) not in (1, 2) or not set(names) <= found.keys():
        shapes = ", ".join(f"{name} ({' by '.join(map(str, value.shape))})" for name, value in found.items())
        raise DataError(
            f"Can't tell the features and the class among the variables: {shapes or 'there are none'}. "
            "Save them as X and y, or name them with variables=('features', 'class')."
        )
    matrix = found[names[0]]
    if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
        raise DataError(f"The variable {names[0]} is not a matrix of real numbers. Save tables with writetable.")
    source.check_width(path, matrix.shape[1])
    frame = as_frame(matrix.astype(float))
    if len(names) == 2:
        frame[names[1]] = _class_column(names[1], found[names[1]], len(frame))
    return Dataset(frame, relation=formats.relation_of(path))


def _load(path: Path) -> dict[str, Any]:
    """The variables that SciPy can read. MATLAB's objects, such as strings and tables, are not among them."""
    found: dict[str, Any] = {}
    has_objects, cells = False, 0
    with source.open_binary(path) as stream:
        try:
            is_version_4 = scipy.io.matlab.matfile_version(stream)[0] == 0
            for name, part in [("all", stream)] if is_version_4 else varmats_from_mat(stream):
                if not name:  # Where MATLAB keeps its objects' contents.
                    has_objects = True
                    continue
                try:
                    cells += sum(math.prod(shape) for _, shape, kind in scipy.io.whosmat(part) if kind != "sparse")
                except TypeError:  # An object has no shape.
                    continue
                source.check_size(path, cells, path.stat().st_size)
                source.check_cells(path, cells)
                part.seek(0)
                found |= scipy.io.loadmat(part)
        except DataError:
            raise
        except Exception as error:  # SciPy's reader fails in many ways.
            raise DataError(
                f"The file is damaged, or not a .mat of version 5 to 7 ({error}). Save it with save(name, '-v7')."
            ) from None
    found = {name: value for name, value in found.items() if not name.startswith("__")}
    if has_objects and len(found) < 2:
        raise DataError(
            "The file holds MATLAB objects, such as a table or a categorical array, which only MATLAB can read. "
            "Save a table with writetable(T, 'T.csv'), or save plain matrices as X and y."
        )
    return found


def _described(found: dict[str, Any]) -> Dataset:
    """A file that write_matlab made, and that MATLAB may have changed since."""
    names, kinds = _texts(found["names"]), _texts(found["types"])
    labels = [_texts(cell) for cell in found["labels"].ravel()]
    X, y = found["X"], found["y"].reshape(-1, 1)
    if not (len(names) == len(kinds) == len(labels) == X.shape[1] + 1 and X.shape[0] == len(y)):
        raise DataError(f"X is {X.shape[0]} by {X.shape[1]}, which does not fit y, names, types and labels.")
    patterns = _texts(found["date_formats"]) if "date_formats" in found else [""] * len(names)
    weights = found.get("attribute_weights", np.ones(len(names))).ravel().tolist()
    attributes = [
        Attribute(name, kind, tuple(own) if kind == "nominal" else (), date_format or None, float(weight))  # type: ignore[arg-type]
        for name, kind, own, date_format, weight in zip(names, kinds, labels, patterns, weights, strict=False)
    ]
    joined = scipy.sparse.hstack([X, y], format="csr") if scipy.sparse.issparse(X) else np.hstack([X, y])
    schema = Schema(tuple(attributes))
    values = _shifted(joined.astype(float), schema, -1, limits=list(map(len, labels)))
    pools: dict[int, list[Any]] = {at: labels[at] for at, kind in enumerate(kinds) if kind == "string"}
    table = Table(schema, values, pools, found["weights"].ravel() if "weights" in found else None)
    data = Dataset.from_table(table, "".join(found.get("relation", "data")))
    order = names[:-1]
    order.insert(int(np.ravel(found.get("class_column", len(names)))[0]) - 1, names[-1])
    return naming_its_class(replace(data, frame=data.frame[order], declares_types=False))


def _shifted(values: Any, schema: Schema, step: int, limits: Sequence[int] = ()) -> Any:
    """The values with `step` added to each code, since MATLAB counts from 1. `limits` are checked first."""
    sparse = scipy.sparse.issparse(values)
    coded = [at for at, attribute in enumerate(schema) if attribute.kind in _CODED]
    codes = values[:, coded].toarray() if sparse else values[:, coded]
    for column, at in zip(codes.T, coded, strict=True) if limits else ():
        if (unfit := ~np.isin(column, np.arange(1, limits[at] + 1)) & ~np.isnan(column)).any():
            raise DataError(
                f"Row {unfit.argmax() + 1} of column {schema.names[at]!r} holds {column[unfit.argmax()]:g}, "
                f"but its codes run from 1 to {limits[at]}."
            )
    shift = np.zeros((1, len(schema)))
    shift[0, coded] = step
    if sparse:
        return values + scipy.sparse.kron(np.ones((values.shape[0], 1)), shift, format="csr")
    values[:, coded] = codes + step
    return values


def _usual_variables(found: dict[str, Any]) -> list[str]:
    if len(found) == 1:
        return list(found)
    matches = [[name for name in found if name.lower() in usual] for usual in _USUAL_NAMES]
    return [names[0] for names in matches] if all(len(names) == 1 for names in matches) else []


def _class_column(name: str, value: Any, n_rows: int) -> pd.Series[Any]:
    cells = value.toarray() if scipy.sparse.issparse(value) else value
    if cells.size != n_rows or cells.dtype.kind not in "biufUO":
        raise DataError(f"The class {name} should be {n_rows} numbers or texts, but its shape is {value.shape}.")
    if cells.dtype.kind == "U":  # The rows of a char matrix are padded to one length.
        return as_labels([text.rstrip() for text in cells.ravel()])
    return as_labels(_texts(cells)) if cells.dtype.kind == "O" else pd.Series(cells.ravel().astype(float))


def _texts(cell: Any) -> list[str]:
    return ["".join(map(str, np.ravel(item))) for item in cell.ravel()]
