"""Variations on a real run's result, for shapes that would take long to compute."""

import copy
import json

import numpy as np

import wekabridge as wb
from wekabridge.studies.figures import DEFINITIONS, RATE

AWKWARD = [
    "<script>", "</text><script>alert(1)</script>", r"$\frac{$", "_hidden", "=1+1", "[bold]x[/]",
    "流量 प्रवाह", r"a&b%c#d{e}\input|~^", "{{ 7 * 7 }}",
]  # fmt: skip
CLASSES = ["_quiet", "$x^$", "<b>攻撃</b>"]


def saved(folder, result):
    folder.mkdir(exist_ok=True)
    (folder / "result.json").write_text(json.dumps(result), encoding="utf-8")
    return wb.open_run(folder)


def as_study(result):
    """The figures are invented, and test only how they are shown."""
    cells = [
        ("GOA", "accuracy", "published", [0.995]),
        ("GOA", "false alarm rate", "published", [0.005]),
        ("GOA", "features", "published", [16]),
        ("GOA", "accuracy", "as described", [0.996, 0.998]),
        ("GOA", "false alarm rate", "as described", [0.001, 0.001]),
        ("GOA", "accuracy", "held out", [0.96, 0.98]),
        ("GOA", "false alarm rate", "held out", [0.02, 0.04]),
        ("GOA", "features", "held out", [11, 14]),
        ("GA", "accuracy", "held out", [0.5, 0.5]),
    ]
    figures = ["features", "accuracy", "false alarm rate", *(f"rate {at}" for at in range(9))]
    table = {
        "name": "searches",
        "title": "Each search",
        "note": "The same budget.",
        "rows": ["GOA", "GA"],
        "figures": figures,
        "definitions": {name: DEFINITIONS.get(name, RATE).to_dict() for name in figures},
        "sources": ["published", "as described", "held out"],
        "cells": [dict(zip(("row", "figure", "source", "values"), cell, strict=True)) for cell in cells],
    }
    study = {
        "citation": "A made-up paper",
        "protocols": {"as described": "The search sees the test rows.", "held out": "It doesn't."},
        "seeds": [0, 7],
        "tables": [table],
        "curves": [{"name": "kNN", "source": "held out", **result["test"]["roc"][0]}],
    }
    return copy.deepcopy(result) | {"kind": "reproduce", "study": study, "notes": ["Drew 5 rows."]}


def resized(result, features, classes):
    result, random = copy.deepcopy(result), np.random.default_rng(0)
    names = [f"feature {at}" for at in range(features)]
    labels = [f"class {at}" for at in range(classes)]
    selected = names[: max(1, features // 2)]
    for part, used in (("test", selected), ("baseline", names)):
        result[part] |= {
            "features": used,
            "labels": labels,
            "confusion": (random.integers(0, 3, (classes, classes)) + 900 * np.eye(classes, dtype=int)).tolist(),
            "per_class": dict.fromkeys(labels, next(iter(result[part]["per_class"].values()))),
        }
    result["search"]["best_by_size"] = [
        {"size": size, "score": random.random(), "features": names[:size]}
        for size in range(1, features + 1, 1 + features // 100)
    ]
    result["repeats"]["frequency"] = dict.fromkeys(names, 0.5)
    return result | {
        "features": dict.fromkeys(names, "numeric"),
        "selected": selected,
        "stages": {"top": names, "search": selected},
        "rankings": {name: dict.fromkeys(random.permutation(names).tolist(), 1.0) for name in ("a", "b")},
        "outer_folds": None,
    }
