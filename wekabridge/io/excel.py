"""Excel workbooks."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from wekabridge.data import Dataset


def read_excel(path: Path, *, types: Mapping[str, str] | None = None, target: str | None = None) -> Dataset:
    return Dataset(pd.read_excel(path), target or "")


def write_excel(data: Dataset, path: Path) -> None:
    data.frame.to_excel(path, index=False)
