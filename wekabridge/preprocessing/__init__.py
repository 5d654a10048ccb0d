"""scikit-learn transformers that take and give DataFrames, keep names, and report what they touched."""

from wekabridge.preprocessing.base import ColumnStep, Touched
from wekabridge.preprocessing.duplicates import drop_duplicates, repeated_rows
from wekabridge.preprocessing.infinity import without_infinity
from wekabridge.preprocessing.steps import Discretizer, Imputer, IQRCapper, MinMaxScaler, NominalCoder
from wekabridge.preprocessing.storage import from_json, to_json

__all__ = [
    "ColumnStep",
    "Discretizer",
    "IQRCapper",
    "Imputer",
    "MinMaxScaler",
    "NominalCoder",
    "Touched",
    "drop_duplicates",
    "from_json",
    "repeated_rows",
    "to_json",
    "without_infinity",
]
