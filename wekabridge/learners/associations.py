"""Association rules as a DataFrame."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from wekabridge.bridge import associations
from wekabridge.bridge.transfer import to_java
from wekabridge.data import Dataset, Schema, as_frame
from wekabridge.learners.parameters import scheme_with

_COLUMNS = [
    "premise", "consequence", "premise_count", "count", "support",
    "confidence", "lift", "leverage", "conviction",
]  # fmt: skip


def association_rules(
    data: Dataset | pd.DataFrame, scheme: str = "Apriori", options: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Mine rules from nominal columns, best first.

    `premise` and `consequence` are dicts from column to label; `count` is the number of rows that match
    both, and `support` their share. The metrics are Weka's. The scheme is given as to `WekaClassifier`.

    Examples
    --------
    >>> baskets = pd.DataFrame({"tea": [True, True, True, False], "milk": [True, True, False, False]})
    >>> association_rules(baskets, "FPGrowth")[["premise", "consequence", "count", "confidence"]]
                premise      consequence  count  confidence
    0  {'milk': 'True'}  {'tea': 'True'}      2         1.0
    """
    frame = data.frame if isinstance(data, Dataset) else as_frame(data)
    rows = to_java(Schema.of(frame).encode(frame))
    rules = associations.mine(scheme_with(scheme, options), rows)
    return pd.DataFrame(rules) if rules else pd.DataFrame(columns=_COLUMNS)
