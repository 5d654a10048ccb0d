"""Parquet, with Weka's header kept in the file's metadata. It needs the `parquet` extra."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from wekabridge.data import Dataset, Schema, columns
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError, SettingError
from wekabridge.io import formats, source
from wekabridge.io.class_column import naming_its_class
from wekabridge.io.combine import relabelled

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ImportError as missing:
    raise SettingError(f"Parquet needs pyarrow ({missing}). Run: pip install 'wekabridge[parquet]'") from None

_HEADER_KEY = b"wekabridge"
_WEIGHT_COLUMN = "wekabridge:weight"


def read_parquet(path: Path) -> Dataset:
    with source.open_binary(path) as stream:
        try:
            file = pq.ParquetFile(stream)
            _check_limits(path, file.metadata)
            table = file.read()
            header = json.loads((table.schema.metadata or {}).get(_HEADER_KEY, "{}"))
            frame = table.to_pandas(split_blocks=True, self_destruct=True, date_as_object=False)
        except (pa.ArrowException, OSError, json.JSONDecodeError) as error:
            raise DataError(f"The file is damaged, or it is not Parquet: {error}") from None
    weights = frame.pop(_WEIGHT_COLUMN).to_numpy() if _WEIGHT_COLUMN in frame else []
    data = as_dataset(frame)
    # Another program may have changed the columns and passed the metadata on, so they have the last word.
    declared = {a.name: a for a in Schema.from_dict(header)} if header else {}
    for name, column in data.frame.items():
        if columns.kind_of(column) == "nominal" and column.dtype.kind != "b":
            kept = declared[str(name)].labels if name in declared else ()
            data.frame[name] = relabelled(column, tuple(dict.fromkeys([*kept, *columns.labels_of(column)])))
    data = replace(
        data,
        target=header["target"] if header.get("target") in data.frame else "",
        weights=weights,  # type: ignore[arg-type]
        relation=header.get("relation", formats.relation_of(path)),
        attribute_weights={name: a.weight for name, a in declared.items() if a.weight != 1},
        date_formats={name: a.date_format for name, a in declared.items() if a.date_format},
    )
    return naming_its_class(data) if header else data


def write_parquet(data: Dataset, path: Path) -> None:
    formats.require_no_bags(data, "Parquet")
    schema, frame = data.schema, data.frame.copy(deep=False)
    for attribute in schema:
        column = frame[attribute.name]
        if attribute.kind == "nominal" and column.dtype.kind != "b":
            frame[attribute.name] = relabelled(column, attribute.labels)
        elif attribute.kind == "string":
            frame[attribute.name] = column.astype("string")
        elif isinstance(column.dtype, pd.SparseDtype):
            frame[attribute.name] = column.to_numpy()
    if (data.weights != 1).any():
        frame[_WEIGHT_COLUMN] = data.weights
    table = pa.Table.from_pandas(frame, preserve_index=False)
    header = json.dumps({"relation": data.relation, "target": data.target, **schema.to_dict()})
    pq.write_table(table.replace_schema_metadata({**table.schema.metadata, _HEADER_KEY: header}), path)


def _check_limits(path: Path, metadata: pq.FileMetaData) -> None:
    source.check_width(path, metadata.num_columns)
    source.check_cells(path, metadata.num_rows * metadata.num_columns)
    stored = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    source.check_size(path, stored, path.stat().st_size)
