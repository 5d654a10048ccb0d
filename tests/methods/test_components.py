"""Names with settings, and the user's own classes."""

import sys

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline

import wekabridge as wb
from wekabridge.selection import component
from wekabridge.selection.search import GA, Search


class Endless(Search):
    def propose(self, space, rng):
        while True:
            yield rng.random(space.n_features) < 0.5


def test_settings_are_literals_or_text():
    assert component(" GA population=20  crossover-kind=block", "search") == GA(20, crossover_kind="block")
    assert component("goa tournament=none", "search").tournament is None
    method = component("hybfs keep=['a b', 'c'] learner=IBk -K 3 search__population=8 top=4", "method")
    assert (method.keep, method.learner, method.search.population, method.top) == (["a b", "c"], "IBk -K 3", 8, 4)


def test_a_value_is_never_evaluated(tmp_path):
    code = f"open({str(tmp_path / 'made')!r},'w')"
    assert component(f"wrapper learner={code}", "method").learner == code
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goaa", "Did you mean 'goa'"),
        ("", "no search ''"),
        ("ga 20", "key=value"),
        ("ga size=20", "'size'.*population, generations"),
        ("ga population=many", "population is 'many'"),
        ("nowhere:Search", "No module named 'nowhere'"),
        ("math:pi", "is a float"),
    ],
)
def test_mistakes_are_named(text, message):
    with pytest.raises(wb.SettingError, match=message):
        component(text, "search")


def test_a_module_in_the_current_folder_loads_only_where_imports_are_allowed(tmp_path, monkeypatch):
    (tmp_path / "own_search.py").write_text("import wekabridge as wb\nsmall = wb.search.GA(population=4)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    with pytest.raises(wb.SettingError, match="no search"):
        component("wrapper search=own_search:small", "method", imports=False)
    assert "own_search" not in sys.modules
    assert component("own_search:small generations=2", "search") == GA(population=4, generations=2)
    assert component("sklearn.feature_selection:SelectKBest k=3", "method").k == 3


def test_a_search_needs_only_propose():
    selector = wb.WrapperSelector(Endless(), max_evaluations=12)
    fitted = clone(selector).fit(*load_iris(return_X_y=True))
    assert (fitted.search_result_.evaluations, repr(fitted.search_)) == (12, "Endless()")


def test_a_searchs_settings_can_be_tuned():
    search = GA(population=4, generations=1)
    model = Pipeline([("select", wb.WrapperSelector(search, folds=2)), ("learn", wb.IBk())])
    grid = GridSearchCV(model, {"select__search__population": [2, 6]}, cv=2).fit(*load_iris(return_X_y=True))
    assert grid.best_estimator_["select"].search_.population == grid.best_params_["select__search__population"]
    assert search.population == 4
    assert np.isfinite(grid.cv_results_["mean_test_score"]).all()
