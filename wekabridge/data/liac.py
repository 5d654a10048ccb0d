"""The dicts of the liac-arff package, in each of the layouts that it gives to `data`."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.schema import Attribute, Schema, Table
from wekabridge.errors import DataError


def frame_of_liac(content: Mapping[str, Any]) -> pd.DataFrame:
    schema = Schema(tuple(_attribute(*declared) for declared in content["attributes"]))
    rows = content["data"]
    if hasattr(rows, "tocsr"):
        return Table(schema, rows.tocsr()).to_frame()
    if isinstance(rows, tuple) and len(rows) == 3 and _is_coordinates(*rows):
        return _sparse(schema, *rows, n_rows=max(rows[1], default=-1) + 1)
    rows = list(rows)
    if rows and isinstance(rows[0], Mapping):
        cells = [(value, at, column) for at, row in enumerate(rows) for column, value in row.items()]
        return _sparse(schema, *(zip(*cells, strict=True) if cells else ((), (), ())), n_rows=len(rows))
    for at, row in enumerate(rows):
        if len(row) != len(schema):
            raise DataError(f"Row {at + 1} has {len(row)} values, but there are {len(schema)} attributes.")
    frame = pd.DataFrame(list(map(list, rows)), columns=schema.names, dtype=object)
    return _encoded(schema, frame).to_frame()


def _attribute(name: str, declared: Any) -> Attribute:
    if not isinstance(declared, str):
        return Attribute(name, "nominal", tuple(map(str, declared)))
    if declared.upper() not in ("NUMERIC", "REAL", "INTEGER", "STRING"):
        raise DataError(f"Attribute {name!r} has the type {declared!r}, which liac-arff does not have.")
    return Attribute(name, "string" if declared.upper() == "STRING" else "numeric")


def _is_coordinates(cells: Any, rows: Any, columns: Any) -> bool:
    return isinstance(cells, list) and all(type(index) is int for index in (*rows, *columns))


def _encoded(schema: Schema, frame: pd.DataFrame) -> Table:
    table = schema.encode(frame)
    for position, attribute in enumerate(schema):
        if attribute.name in table.unseen:
            # With encode_nominal=True, liac-arff gives positions in place of labels.
            column = frame[attribute.name]
            if not all(type(cell) is int and 0 <= cell < len(attribute.labels) for cell in column.dropna()):
                cell = column[column.notna() & np.isnan(table.values[:, position])].iloc[0]
                raise DataError(f"Attribute {attribute.name!r} holds {cell!r}, which is not among its labels.")
            table.values[:, position] = column.to_numpy(dtype=float, na_value=np.nan)
    return table


def _sparse(schema: Schema, cells: Any, rows: Any, columns: Any, *, n_rows: int) -> pd.DataFrame:
    from scipy.sparse import csr_array

    given = pd.Series(cells, dtype=object)
    stored = np.empty(len(given))
    pools: dict[int, list[Any]] = {at: [""] for at, attribute in enumerate(schema) if attribute.kind == "string"}
    for position, at in given.groupby(np.array(columns, dtype=int)).indices.items():
        attribute = schema.attributes[position]  # type: ignore[call-overload]
        table = _encoded(Schema((attribute,)), given.iloc[at].to_frame(attribute.name))
        stored[at] = table.values[:, 0] + (position in pools)  # A left-out string is the empty one.
        pools.get(position, []).extend(table.pools.get(0, []))  # type: ignore[call-overload]
    return Table(schema, csr_array((stored, (rows, columns)), shape=(n_rows, len(schema))), pools).to_frame()
