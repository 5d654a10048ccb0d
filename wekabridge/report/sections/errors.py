"""Where the model goes wrong: its confusion matrix, its ROC curves, and its figures for each class."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from wekabridge.report import plots
from wekabridge.report.blocks import FULL, HALF, Block, Plot, Row
from wekabridge.report.table import ReportTable
from wekabridge.runs import Record

TITLE = "Confusion and ROC"
MOST_CLASSES_IN_HALF = 5
RATES = {"ir_precision": "precision", "ir_recall": "recall", "f_measure": "F1"}


def blocks(record: Record) -> Iterator[Block]:
    test, classes = record.test, len(record.test.labels)
    is_wide = classes > MOST_CLASSES_IN_HALF
    counts = pd.DataFrame(test.confusion, test.labels, [f"as {label}" for label in test.labels])
    matrix = Plot(
        "Confusion matrix",
        partial(plots.plot_confusion, record),
        (FULL, plots.rows_height(min(classes, 30)) + 1.2) if is_wide else (HALF, 3.4),
        "Test rows, with the selected features. Blue is right and orange wrong; the shade is the share of the class.",
        ReportTable.of("confusion", "Confusion matrix", counts.rename_axis("actual").reset_index()),
    )
    curves = []
    if test.roc:
        sides = f"With {test.roc[0].label} as the positive class."
        caption = "The largest classes, each against the rest, with the selected features." if classes > 2 else sides
        curves.append(Plot("ROC", partial(plots.plot_roc, record), (HALF, 3.4), caption))
    names = RATES | {"area_under_roc": "AUC"}
    figures = pd.DataFrame(list(test.per_class.values()), dtype=float).reindex(columns=list(names))
    rows = pd.DataFrame({"class": test.labels, "rows": np.sum(test.confusion, axis=1)}).join(
        figures.rename(columns=names)
    )
    by_class = ReportTable.of("classes", "Each class", rows, dict.fromkeys(RATES.values(), "rate"))
    yield from (matrix, Row([*curves, by_class])) if is_wide else (Row([matrix, *curves]), by_class)
