"""Any table to any format, atomically."""

import gzip
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset, columns
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError
from wekabridge.io import formats
from wekabridge.io.atomic import replacing

# These formats store every number as a double.
_DOUBLES_ONLY = ("arff", "xrff", "libsvm", "matlab")


def write(data: Any, path: str | os.PathLike[str]) -> None:
    """Write `data`: a Dataset, frame, array, sparse matrix, liac-arff dict or python-weka-wrapper3 Instances.

    The extension of `path` picks the format: .arff, .xrff, .libsvm, .mat, .parquet, .xlsx, .csv or .tsv. Add .gz
    to gzip it. An existing file is replaced only once the new one is complete.

    >>> import tempfile, pandas as pd
    >>> plots = pd.DataFrame({"depth": [1e-8, None], "soil": ["wet clay", "?"]})
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(plots, f"{folder}/plots.arff")
    ...     Path(folder, "plots.arff").read_text().splitlines()[-2:]
    ["0.00000001,'wet clay'", "?,'?'"]
    """
    path = Path(path)
    formats.require_known(path)
    if hasattr(data, "jobject") and hasattr(data, "num_instances"):
        from wekabridge.bridge.instances import dataset_of_instances

        data = dataset_of_instances(data)
    dataset = replace(as_dataset(data))  # Checked again, in case its frame was swapped for another.
    with replacing(path) as temporary:
        write_as(dataset, path, temporary)


def write_as(data: Dataset, path: Path, temporary: Path) -> None:
    """Write to `temporary`, in the format that `path` stands for."""
    if formats.format_of(path) in _DOUBLES_ONLY:
        _require_exact_integers(data)
    writer = formats.handler("write", formats.format_of(path))
    if path.suffix.lower() != ".gz":
        writer(data, temporary)
        return
    with tempfile.TemporaryDirectory(dir=temporary.parent, prefix=".") as folder:
        plain = Path(folder, path.stem)
        writer(data, plain)
        # Without a name and a time in the gzip header, the same table gives the same bytes.
        with (
            plain.open("rb") as content,
            temporary.open("wb") as file,
            gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
        ):
            shutil.copyfileobj(content, packed)


def _require_exact_integers(data: Dataset) -> None:
    for name, dtype in data.frame.dtypes.items():
        rounded = columns.rounded_integers(data.frame[name]) if dtype.kind in "iuO" else []
        if rounded and columns.kind_of(data.frame[name]) == "numeric":
            raise DataError(
                f"Column {name!r} holds {rounded[0]}, which has more digits than Weka's numbers keep. "
                "Convert it with .astype('string') to keep them, or .astype(float) to round."
            )
