import gc

import pytest

import wekabridge as wb
from tests.twins.tables import random_masks
from wekabridge.bridge import backend
from wekabridge.bridge.jvm import java_call
from wekabridge.datasets import synthetic_flows


@java_call
def megabytes_in_use():
    gc.collect()
    runtime = backend.java_class("java.lang.Runtime").getRuntime()
    runtime.gc()
    return (runtime.totalMemory() - runtime.freeMemory()) / 2**20


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_long_search_leaves_nothing_in_the_jvm(n_jobs):
    data = synthetic_flows(2000, seed=0)
    scorer = wb.SubsetScorer("ZeroR", data.X, data.y, folds=2, n_jobs=n_jobs)
    scorer(random_masks(20, 18))
    before = megabytes_in_use()
    scorer(random_masks(100, 18, seed=1))  # Over 50 MB of rows cross the bridge.
    assert megabytes_in_use() < before + 10
