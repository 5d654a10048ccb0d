"""A run shows the test value of the metric that its search used."""

import pytest

import wekabridge as wb
from wekabridge.datasets import synthetic_flows


def hits(actual, predicted):
    return (actual == predicted).sum()


def searched(metric, **settings):
    selector = wb.WrapperSelector(wb.search.GA(population=4, generations=1), metric=metric, folds=2, **settings)
    run = wb.select(synthetic_flows(120), selector, "NaiveBayes")
    return run.record.test, wb.report.tables(run)["result"].iloc[0]


def test_each_part_of_a_mix_is_shown_for_the_named_class():
    test, row = searched({"detection_rate": 1, "auc": 1, "cost": 1}, positive="normal", costs=[[0, 2], [2, 0]])
    at = test.labels.index("normal")
    assert row["detection rate"] == pytest.approx(test.confusion[at][at] / sum(test.confusion[at]))
    assert row["AUC"] == pytest.approx(test.roc[0].auc, abs=0.01)
    assert row["average cost"] == pytest.approx(2 * (1 - test.accuracy))


def test_a_function_is_shown_by_its_name():
    test, row = searched(hits)
    assert row["hits (own metric)"] == test.confusion[0][0] + test.confusion[1][1]
