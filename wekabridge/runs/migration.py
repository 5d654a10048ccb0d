"""Records and requests of earlier formats, read into today's."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from wekabridge.runs.record import Input
from wekabridge.runs.uncertainty import compare_unpaired, scores_of

# Format 1 told a figure's form and direction by its name.
_FORMS = {"MCC": "decimal", "AUC": "decimal", "seconds": "seconds", "training seconds": "seconds"}
_FORMS |= dict.fromkeys(("features", "TP", "TN", "FP", "FN"), "count")
_DIRECTIONS: dict[str, bool | None] = {
    **dict.fromkeys(("false alarm rate", "false discovery rate", "error rate", "FP", "FN"), False),
    **dict.fromkeys(("features", "seconds", "training seconds", "share of rows", "TP", "TN")),
}


def from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 2 only adds keys. Those runs kept no value inside its training range, so `ranges` is empty."""
    new = old | {
        "format_version": 2,
        "columns": [*old["features"], old["target"]],
        "ranges": {},
        "test": _evaluation(old["test"]),
        "baseline": _evaluation(old["baseline"]),
        "comparison": compare_unpaired(*(np.array(old[part]["confusion"]) for part in ("test", "baseline"))),
    }
    if "study" in old:
        new["evaluations"] = list(map(_evaluation, old["evaluations"]))
        new["study"] = old["study"] | {"tables": list(map(_paper_table, old["study"]["tables"]))}
    return new


def request_from_format_1(old: dict[str, Any], new: dict[str, Any], inputs: Sequence[Input]) -> dict[str, Any]:
    """The `new` request, but for whatever the `old` one asked otherwise.

    Format 1 held only the options that were typed, and a search's name, which its archive checks in full.
    """
    typed = {key: value for key, value in old.items() if key in new and value is not None and key != "search"}
    typed |= {key: None for key in ("search_rows", "train_rows") if old.get(key) == 0 and new.get(key) != 0}
    sums = [each.sha256 if old.get("command") == "reproduce" else [each.role, each.sha256] for each in inputs]
    return new | typed | {"data": new["data"] if old["data"] == sums else old["data"]}


def _evaluation(old: dict[str, Any]) -> dict[str, Any]:
    engine = "weka" if "weka" in old else "scikit-learn"
    return scores_of(np.array(old["confusion"])).to_dict() | {"engine": engine} | old


def _paper_table(old: dict[str, Any]) -> dict[str, Any]:
    definitions = {
        name: {"form": _FORMS.get(name, "rate"), "greater_is_better": _DIRECTIONS.get(name, True)}
        for name in old["figures"]
    }
    return old | {"definitions": definitions}
