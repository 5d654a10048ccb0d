"""Weka's binary serialised instances. As with models, only Weka's own classes may be in the file."""

from pathlib import Path

from wekabridge.bridge import converters
from wekabridge.data import Dataset
from wekabridge.io import source


def read_bsi(path: Path) -> Dataset:
    return converters.load("Bsi", source.whole_content(path))
