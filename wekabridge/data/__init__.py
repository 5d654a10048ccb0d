"""Tables as users hold them (`Dataset`), and as Weka describes (`Schema`) and stores them (`Table`)."""

from wekabridge.data.classes import holds_quantities, matched_labels
from wekabridge.data.columns import Bools, Floats, Ints, Kind, label_text, require_columns
from wekabridge.data.dataset import Dataset
from wekabridge.data.frames import as_frame, as_labels, is_sparse, with_class
from wekabridge.data.schema import Attribute, Schema, Table

__all__ = [
    "Attribute", "Bools", "Dataset", "Floats", "Ints", "Kind", "Schema", "Table",
    "as_frame", "as_labels", "holds_quantities", "is_sparse", "label_text", "matched_labels", "require_columns",
    "with_class",
]  # fmt: skip
