"""The tables of a run."""

import numpy as np
import pandas as pd

from wekabridge.evaluation import metrics
from wekabridge.report.papers import Comparison
from wekabridge.report.record import Evaluation, Record, RunOrPath, Spread, record_of
from wekabridge.report.table import Table
from wekabridge.selection.aggregation import borda_table

PAPER = "paper-"
CLASS_FIGURES = {
    "ir_precision": "precision",
    "ir_recall": "recall",
    "f_measure": "F1",
    "area_under_roc": "AUC",
}


def tables(run: RunOrPath) -> dict[str, pd.DataFrame]:
    """A run's tables by name, as in its tables/ folder. Rates are fractions, and nothing is rounded.

    `run` is a run folder's path, or what `open_run` gave. Tables that don't apply to it are left out.
    """
    return {name: table.frame for name, table in tables_of(record_of(run)).items()}


def tables_of(record: Record) -> dict[str, Table]:
    found = paper_tables(record) | {"result": result_table(record)}
    if record.rankings:
        found["rankings"] = _rankings(record)
    if len(record.rankings) > 1 and len(found["rankings"].frame) > 1:
        found["agreement"] = _agreement(record)
    if record.stages:
        stages = [{"stage": name, "size": len(kept), "features": kept} for name, kept in record.stages.items()]
        found["stages"] = Table.of("What each stage kept", stages)
    if record.search:
        subsets = [subset.model_dump() for subset in record.search.best_by_size]
        found["sizes"] = Table.of("The best subset at each size", subsets)
    found |= {"confusion": _confusion(record.test), "classes": _classes(record.test)}
    if record.spreads:
        found["spread"] = spread_table(record)
        found |= {name.replace(" ", "-"): _runs(name, spread) for name, spread in record.spreads.items()}
        found["frequency"] = Table.of("How often each feature was chosen", frequencies(record).reset_index())
    if record.preprocessing:
        found["preprocessing"] = _preprocessing(record)
    return found


def paper_tables(record: Record) -> dict[str, Table]:
    papers = record.study.tables if record.study else []
    return {PAPER + paper.name: Comparison.of(paper).table() for paper in papers}


def result_table(record: Record) -> Table:
    rows = [
        {
            "subset": name,
            "features": len(evaluation.features),
            "accuracy": evaluation.accuracy,
            "weighted F1": float(metrics.weighted_f1(np.array(evaluation.confusion, dtype=float))),
            "MCC": np.nan if evaluation.mcc is None else evaluation.mcc,
            "train seconds": evaluation.train_seconds,
            "test seconds": evaluation.test_seconds,
        }
        for name, evaluation in (("selected", record.test), ("all", record.baseline))
    ]
    return Table.of(f"Tested in Weka on {record.rows.test:,} rows that the selection never saw", rows)


def spread_table(record: Record) -> Table:
    rows = [
        {
            "over": f"{len(spread.runs)} {name}",
            "mean accuracy": spread.accuracy.mean,
            "deviation": spread.accuracy.std,
            "lowest": spread.accuracy.min,
            "highest": spread.accuracy.max,
            "stability": np.nan if spread.stability is None else spread.stability,
        }
        for name, spread in record.spreads.items()
    ]
    note = "Stability is Nogueira's index: 1 if all runs chose alike, and near 0 for random subsets."
    return Table.of("The spread", rows, note=note)


def ranks(record: Record) -> pd.DataFrame:
    """Each feature's rank in each ranking, and its `borda` points; best first."""
    rankings = {}
    for name, scores in record.rankings.items():
        # Only the order counts, and an infinite score was saved as null.
        rankings[name] = pd.Series(-np.arange(len(scores)), index=list(scores))
        rankings[name].attrs["columns"] = [feature for feature in record.features if feature in scores]
    return borda_table(rankings)


def frequencies(record: Record) -> pd.DataFrame:
    """The share of repeats and of outer folds that chose each feature; most chosen first."""
    shares = pd.DataFrame({name: spread.frequency for name, spread in record.spreads.items()})
    order = shares.sum(axis="columns").sort_values(ascending=False, kind="stable").index
    return shares.loc[order].rename_axis("feature")


def _rankings(record: Record) -> Table:
    table = ranks(record)
    points = table.pop("borda")
    table.columns = pd.Index([f"{name} rank" for name in table.columns])
    formats = dict.fromkeys(table.columns, "{:,}".format)
    if len(record.rankings) > 1:
        title, note = "Borda's count", "A feature gets a point for each feature below it in each ranking."
        table["Borda points"] = points
    else:
        title, note = "The ranking", ""
        table["score"] = pd.Series(*record.rankings.values(), dtype=float)
    table["selected"] = np.where(table.index.isin(record.selected), "yes", "no")
    return Table.of(title, table.rename_axis("feature").reset_index(), formats, note)


def _agreement(record: Record) -> Table:
    alike = ranks(record).drop(columns="borda").corr()
    formats = dict.fromkeys(alike.columns, "{:.2f}".format)
    note = "Spearman's correlation: 1 is the same order, and 0 is no relation."
    return Table.of("How far the rankings agree", alike.rename_axis("ranking").reset_index(), formats, note)


def _confusion(test: Evaluation) -> Table:
    counts = pd.DataFrame(test.confusion, test.labels, [f"as {label}" for label in test.labels])
    formats = dict.fromkeys(counts.columns, "{:,}".format)
    return Table.of("Confusion matrix", counts.rename_axis("actual").reset_index(), formats)


def _classes(test: Evaluation) -> Table:
    figures = pd.DataFrame(list(test.per_class.values()), dtype=float).reindex(columns=list(CLASS_FIGURES))
    sizes = pd.DataFrame({"class": test.labels, "rows": np.sum(test.confusion, axis=1)})
    return Table.of("Each class", sizes.join(figures.rename(columns=CLASS_FIGURES)))


def _runs(name: str, spread: Spread) -> Table:
    rows = [
        {
            "run": at,
            "seed": run.seed,
            "accuracy": run.accuracy,
            "size": len(run.selected),
            "features": run.selected,
        }
        for at, run in enumerate(spread.runs, start=1)
    ]
    return Table.of(name.capitalize(), rows, {"run": str, "seed": str})


def _preprocessing(record: Record) -> Table:
    rows = [
        {"step": step, "rows": it.rows, "share of rows": it.rows / max(it.total_rows, 1), "cells": it.cells}
        for step, it in record.preprocessing.items()
    ]
    return Table.of("What each step changed in the training rows", rows)
