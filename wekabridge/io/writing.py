"""Any table to any format, atomically."""

import gzip
import os
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from wekabridge.data import Dataset
from wekabridge.data.dataset import as_dataset
from wekabridge.errors import DataError
from wekabridge.io import formats
from wekabridge.io.atomic import replacing

# These formats store every number as a double.
_DOUBLES_ONLY = ("arff", "xrff", "libsvm", "matlab")
_EXACT_INTEGERS = 2**53


def write(data: Any, path: str | os.PathLike[str]) -> None:
    """Write a Dataset, DataFrame, NumPy array, SciPy sparse matrix or liac-arff dict to a file.

    The extension picks the format: .arff, .xrff, .libsvm, .mat, .parquet, .xlsx, .csv or .tsv. Add .gz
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
    dataset = replace(as_dataset(data))  # Checked again, in case its frame was swapped for another.
    if formats.format_of(path) in _DOUBLES_ONLY:
        _require_exact_integers(dataset)
    writer = formats.handler("write", path)
    with replacing(path) as temporary:
        if path.suffix.lower() != ".gz":
            writer(dataset, temporary)
            return
        with tempfile.TemporaryDirectory(dir=temporary.parent, prefix=".") as folder:
            plain = Path(folder, path.stem)
            writer(dataset, plain)
            # Without a name and a time in the gzip header, the same table gives the same bytes.
            with (
                plain.open("rb") as content,
                temporary.open("wb") as file,
                gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed,
            ):
                shutil.copyfileobj(content, packed)


def _require_exact_integers(data: Dataset) -> None:
    for name, column in data.frame.items():
        if column.dtype.kind in "iu":
            integers = column.dropna().to_numpy()
            for value in integers[abs(integers.astype(float)) >= _EXACT_INTEGERS].tolist():
                if float(value) != value:
                    raise DataError(
                        f"Column {name!r} holds {value}, which has more digits than Weka's numbers keep. "
                        "Convert it with .astype('string') to keep them, or .astype(float) to round."
                    )
