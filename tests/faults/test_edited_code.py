"""Saved results are not used after the user's own code has changed."""

import os
import subprocess
import sys

import pytest

import wekabridge as wb
from wekabridge.datasets import synthetic_flows
from wekabridge.errors import RunError

CELL = """
import numpy as np
from sklearn.feature_selection import SelectKBest
WIDTH = 1
calls = 0
def helper(X):
    return -np.arange(X.shape[1]) * (1 if "a" in {"a", "b", "c"} else 0)
class Mine(SelectKBest):
    def fit(self, X, y):
        global calls
        calls += 1
        self.k, self.score_func = WIDTH + 0, lambda X, y: helper(X)
        return super().fit(X, y)
"""


def defined(cell):
    exec(cell, names := {"__name__": "__main__"})
    return names["Mine"]()


@pytest.mark.parametrize("edit", [("WIDTH = 1", "WIDTH = 2"), ("+ 0", "+ 1"), ("-np.arange", "np.arange")])
def test_an_edit_changes_the_digest_and_a_comment_does_not(edit):
    from wekabridge.own_code import code_digest

    assert code_digest(defined(CELL)) == code_digest(defined("# Mine\n" + CELL)) != ""
    assert code_digest(defined(CELL)) != code_digest(defined(CELL.replace(*edit)))


def test_the_digest_is_the_same_in_every_process():
    program = "from wekabridge.own_code import code_digest; print(code_digest(lambda x: x in {'a', 'b', 'c', 'd'}))"
    runs = [{**os.environ, "PYTHONHASHSEED": seed} for seed in "12"]
    first, second = (subprocess.check_output([sys.executable, "-c", program], env=env) for env in runs)
    assert first == second
    assert first.strip()


def test_a_study_computes_an_edited_selector_again(tmp_path):
    from sklearn.naive_bayes import GaussianNB

    def features(selector, **options):
        tables, learners = {"flows": synthetic_flows(90)}, {"bayes": GaussianNB()}
        return wb.compare(tables, {"mine": selector}, learners, 1, tmp_path, **options).scores["features"].tolist()

    assert features(defined(CELL)) == [1]
    edited = defined(CELL.replace("+ 0", "+ 4"))
    with pytest.raises(RunError, match="resume=True"):
        features(edited)
    assert features(edited, resume=True) == [5]


def test_a_run_is_resumed_only_with_the_same_code(tmp_path):
    from sklearn.naive_bayes import GaussianNB

    def selected(selector):
        return wb.select(synthetic_flows(90), selector, GaussianNB(), out=tmp_path, resume=True).selected

    mine = defined(CELL)
    assert selected(mine) == selected(mine)
    with pytest.raises(RunError, match="your own code"):
        selected(defined(CELL.replace("+ 0", "+ 4")))


def test_a_checkpoint_refuses_another_function(tmp_path):
    search, file = wb.search.GA(population=4, generations=2), tmp_path / "search.txt"
    wb.search.run_search(search, lambda masks: masks.sum(axis=1), 5, seed=0, checkpoint=file)
    with pytest.raises(RunError, match="holds scores from other"):
        wb.search.run_search(search, lambda masks: -masks.sum(axis=1), 5, seed=0, checkpoint=file)
