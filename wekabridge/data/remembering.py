"""What a Dataset has beside its frame, carried in the frame's `attrs`.

It is one JSON text, which pandas need not copy at each step, and which `to_parquet` can store.
"""

import json
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import Floats
from wekabridge.errors import DataError

_KEY = "wekabridge"


def remembering(frame: pd.DataFrame, weights: Floats, facts: dict[str, Any]) -> pd.DataFrame:
    """The frame, remembering these fields of its Dataset and any weights other than 1."""
    if (weights != 1).any():
        told_by = [name for name, dtype in frame.dtypes.items() if dtype != np.dtype(object)]  # Bags have no hash.
        facts = facts | {"rows": [told_by, _row_hashes(frame, told_by).tolist(), weights.tolist()]}
    frame = frame.copy(deep=False)
    frame.attrs = {**frame.attrs, _KEY: json.dumps(facts)}
    return frame


def remembered(frame: pd.DataFrame) -> dict[str, Any]:
    """The fields of the Dataset that a frame came from, as far as they still apply. Weights follow their rows."""
    facts: dict[str, Any] = json.loads(frame.attrs.get(_KEY, "{}"))
    if facts.get("target") not in frame:
        facts.pop("target", None)
    if "rows" in facts:
        told_by, hashes, weights = facts.pop("rows")
        weight_of = dict(zip(hashes, weights, strict=True))
        present = _row_hashes(frame, told_by).tolist() if set(told_by) <= set(frame.columns) else [None]
        if not weight_of.keys() >= set(present):
            raise DataError(
                "The frame's rows had weights, but its cells or its index have changed, so they can't be matched. "
                "Give Dataset(frame, weights=...), or Dataset(frame) for rows without weights."
            )
        facts["weights"] = [weight_of[row] for row in present]
    return facts


def _row_hashes(frame: pd.DataFrame, columns: list[Any]) -> Any:
    return pd.util.hash_pandas_object(frame[columns], index=True)
