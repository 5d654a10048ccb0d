"""CSV and TSV files."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from wekabridge.data import Dataset


def read_csv(
    path: Path, *, encoding: str = "utf-8", types: Mapping[str, str] | None = None, target: str | None = None
) -> Dataset:
    return Dataset(pd.read_csv(path, encoding=encoding, float_precision="round_trip"), target or "")


def write_csv(data: Dataset, path: Path) -> None:
    data.frame.to_csv(path, index=False)
